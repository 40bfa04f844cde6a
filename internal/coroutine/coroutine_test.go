// A coroutine runs until it waits. Whoever wakes it continues only once it has ended or waits again.
package coroutine_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-goal/internal/coroutine"
)

func TestOneCoroutineWakesAnother(t *testing.T) {
	var s coroutine.Scheduler
	var steps []string
	var wakeFirst, wakeSecond func()
	s.Go(func() {
		steps = append(steps, "first waits")
		s.Wait(func(wake func()) { wakeFirst = wake })
		steps = append(steps, "first waits again")
		s.Wait(func(wake func()) { wakeFirst = wake })
		steps = append(steps, "first ends")
	})
	s.Go(func() {
		wakeFirst()
		steps = append(steps, "second waits")
		s.Wait(func(wake func()) { wakeSecond = wake })
		steps = append(steps, "second ends")
	})
	wakeSecond()
	wakeFirst()
	assert.Equal(t, []string{"first waits", "first waits again", "second waits", "second ends", "first ends"}, steps)
}
