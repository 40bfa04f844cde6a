// These tests run real Pi with the real plugin against a scripted model. They are for what only Pi can show.
// A story about the plugin alone belongs in transcripts.
package e2e_test

import (
	"testing"

	"pi-goal/e2e/pi"
	. "pi-goal/e2e/story"
)

func TestMain(m *testing.M) { pi.RunTests(m.Run) }

func tell(t *testing.T) *Story {
	t.Helper()
	t.Parallel()
	return New(t, t.TempDir())
}
