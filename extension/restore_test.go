// Nothing but the user's own stop cuts a restore short, and no run sees half of one.
package extension

import (
	"context"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-goal/internal/hashes"
	"pi-goal/internal/workspace"
	"pi-goal/internal/workspace/store"
	"pi-goal/session"
)

func (f simFiles) PlanRestore(ctx context.Context, _ hashes.Kept) (store.RestorePlan, error) {
	before, err := f.Keep(ctx, nil)
	return store.RestorePlan{Before: before, Changes: []workspace.Change{{Path: "a"}}}, err
}

func (simFiles) Restore(ctx context.Context, _ store.RestorePlan) ([]string, error) {
	return nil, ctx.Err()
}

// A restoreStory chooses the order of the plugin's slow steps, on a verified goal whose files have changed.
type restoreStory struct {
	*simulation
	answered []string // the requests, in the order of their answers
	answers  map[string]orders
}

func newRestoreStory(t *testing.T) *restoreStory {
	t.Helper()
	s := simulationUntil(t, "--check make Fix it", func(s *simulation) bool { return s.plugin.branch.Goal.PassedInRun() })
	s.abort()
	s.finish()
	s.files++
	s.stored = func(session.Data) {}
	return &restoreStory{simulation: s, answers: map[string]orders{}}
}

func (s *restoreStory) begin(name, method string, params any) {
	s.send(method, params, func(o orders) {
		s.answered = append(s.answered, name)
		s.answers[name] = o
	})
}

func (s *restoreStory) types(text string) {
	s.begin(text, "command/run", commandParams{facts: s.facts(), Text: text, Idle: true, ToolAvailable: true})
}

func (s *restoreStory) wakeWorker() {
	s.begin("wake", "run/start", startParams{facts: s.facts(), ByExtension: true})
}

// finishStep lets one of the slow steps under way end. They are numbered from the oldest.
func (s *restoreStory) finishStep(number int) {
	step := s.spawned[number]
	s.spawned = slices.Delete(s.spawned, number, number+1)
	step()
	for len(s.posted) > 0 {
		next := s.posted[0]
		s.posted = s.posted[1:]
		next()
	}
}

func (s *restoreStory) finishAllSteps() {
	for len(s.spawned) > 0 {
		s.finishStep(0)
	}
}

func TestAWakeUpWaitsForTheWholeRestore(t *testing.T) {
	s := newRestoreStory(t)
	s.types("restore start")
	s.wakeWorker()
	s.finishStep(0)
	s.types("clear")
	s.finishAllSteps()
	assert.Equal(t, []string{"clear", "restore start", "wake"}, s.answered)
	assert.Contains(t, s.answers["clear"].Refusal, "A restore is under way")
	assert.Contains(t, s.answers["restore start"].Text, "Restored")
}

func TestACommandThatHasWaitedDoesNotCutARestore(t *testing.T) {
	s := newRestoreStory(t)
	s.types("audit")
	// Its first look at the files is the job, during which no restore begins.
	s.finishStep(0)
	s.types("restore start")
	s.finishStep(1)
	s.finishAllSteps()
	assert.Contains(t, s.answers["audit"].Refusal, "A restore is under way")
	assert.Contains(t, s.answers["restore start"].Text, "Restored")
}

func TestARunThatEndsWhileItWaitsIsNeverOpened(t *testing.T) {
	s := newRestoreStory(t)
	s.types("restore start")
	s.wakeWorker()
	s.begin("settled", "run/settled", settledParams{facts: s.facts(), Aborted: true})
	s.finishAllSteps()
	assert.Contains(t, s.answered, "wake")
	assert.Nil(t, s.plugin.run)
}
