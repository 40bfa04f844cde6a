// The rules of long goals: items, drafts, replies, an emptied context, and tasks that a restore undoes.
package goal_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "pi-goal/goal"
	"pi-goal/goal/ruling"
	"pi-goal/goal/suites"
	"pi-goal/goal/task"
	"pi-goal/goal/timeline"
	"pi-goal/internal/hashes"
	"pi-goal/internal/testrun"
)

func TestAPassMaySkipOnlyAnItem(t *testing.T) {
	s := begin(t, func(c *Contract) { c.Require, c.Items = []string{"Be quick"}, []Item{{Text: "Phone the bank"}} })
	audited := func(answers ...ruling.Met) Audited {
		ruled := new(ruling.Ruling)
		for i, met := range answers {
			ruled.Points = append(ruled.Points, ruling.Point{ID: s.Requirements()[i].ID, Met: met})
		}
		return Audited{RulingResult: RulingResult{Ruling: ruled}}
	}
	s.refuses(audited(ruling.Yes, ruling.Yes), "without a ruling on every requirement")
	s.refuses(audited(ruling.Skip, ruling.Yes, ruling.Yes), "skips R1")
	s.refuses(audited(ruling.Yes, ruling.Skip, ruling.Yes), "skips R2")
	s.then(audited(ruling.Yes, ruling.Yes, ruling.Skip))
	assert.Equal(t, Complete, s.State)
}

func drafting(c *Contract) { c.Draft = true }

func TestADraftTakesNothingButAProposal(t *testing.T) {
	s := begin(t, drafting)
	for _, work := range []Event{Offered{}, Requested{}, passOn("a"), TestedBefore{}, Planned{Tasks: []task.Spec{{ID: "a", Check: "x"}}}, Claimed{ID: "a"}} {
		s.refuses(work, "is a draft")
	}
	assert.False(t, s.AuditDue(s.now))
	s.refuses(Accepted{}, "no proposal yet")
	s.refuses(Proposed{Note: "Only a question"}, "needs `require`")
	s.refuses(Proposed{Require: strings.Fields("a b c d e f g h i j k")}, "at most 10")
	for _, hiding := range []string{"rm x\rmake test", "make \x1b[8mx", "make\u202etest", "make\u200b test", " "} {
		s.refuses(Proposed{Commands: []string{hiding}}, "cannot be shown")
	}
	begin(t, nil).refuses(Proposed{Require: []string{"a"}}, "only for a goal that the user has set with --draft")
}

func TestOnlyTheLatestProposalIsAccepted(t *testing.T) {
	s := begin(t, func(c *Contract) { c.Draft, c.Checks = true, []string{"make"} })
	s.then(Proposed{Require: []string{"first"}}, Proposed{Require: []string{"second"}, Commands: []string{"make", "make lint"}})
	assert.Equal(t, StopBlocked, reasonOf(s.end("start")))
	assert.Empty(t, s.Require)
	s.then(Accepted{})
	assert.Equal(t, []string{"second"}, s.Require)
	assert.Equal(t, []string{"make", "make lint"}, s.Checks)
	s.refuses(Accepted{}, "no draft")
}

func TestAProposalEndsWithItsObjective(t *testing.T) {
	s := begin(t, drafting)
	s.then(Proposed{Require: []string{"first"}})
	s.edit(func(c *Contract) { c.MaxRounds = 3 })
	require.NoError(t, Check(s.Goal, Accepted{}))
	s.edit(func(c *Contract) { c.Objective = "Something else" })
	s.refuses(Accepted{}, "no proposal yet")
}

func TestWhichMessageIsARound(t *testing.T) {
	files := hashes.FileState{Fingerprint: "a"}
	asked := func() *story {
		s := begin(t, nil)
		s.then(HandedOver{Note: "Which?"})
		s.end("a")
		return s
	}
	causeOfMessage := func(s *story) Cause { return s.OpenedByMessage("This one", files).Cause }

	s := asked()
	s.then(Started{Cause: ByChat}, Ended{})
	assert.Equal(t, ByAnswer, causeOfMessage(s), "another extension's chat has closed the question")

	s.then(s.OpenedByMessage("Why?", files))
	assert.Equal(t, Ended{}, s.endRound(new(Loop), "a"))
	s.stoppedWith(StopBlocked, "Which?")

	s.then(s.OpenedByMessage("This one", files))
	assert.Equal(t, StopUnmet, reasonOf(s.endRound(new(Loop), "b")))
	assert.Equal(t, []Exchange{{"Which?", "Why?"}, {"Which?", "This one"}}, s.Worker.Exchanges)
	assert.Equal(t, ByChat, causeOfMessage(s))
	s.refuses(Started{Cause: ByAnswer}, "asked nothing")

	s = asked()
	s.do(Resume{Contract: s.Contract, Hint: "That one"})
	s.stop()
	assert.Equal(t, []Exchange{{"Which?", "That one"}}, s.Worker.Exchanges)
	assert.Equal(t, ByChat, causeOfMessage(s))
}

func TestRepliesWithTheSameWordsKeepTheirOwnQuestions(t *testing.T) {
	questions := QuestionsBefore([]string{"Hello", "yes", "and so on", "yes"}, []Exchange{{"A?", "yes\n"}, {"B?", "yes"}, {"C?", "not sent yet"}})
	assert.Equal(t, []string{"", "A?", "", "B?"}, questions)
}

func TestWhenTheContextIsEmptied(t *testing.T) {
	s := begin(t, func(c *Contract) { c.FreshContext = true })
	for size, action := range map[ContextSize]ContextAction{
		{40_000, 1_000_000}: KeepContext, {40_001, 1_000_000}: EmptyContext, {8000, 16_000}: KeepContext, {8001, 16_000}: EmptyContext,
		{}: KeepContext, {40_001, 0}: EmptyContext,
	} {
		var loop Loop
		loop.TaskDone("a")
		assert.Equal(t, KeepContext, loop.ObserveContext(begin(t, nil).Goal, size))
		assert.Equal(t, action, loop.ObserveContext(s.Goal, size), size)
	}
	for started, empties := range map[Started]bool{
		{Cause: ByRound}: true, {Cause: ByResume}: true,
		{Cause: ByRound, Wait: 3}: false, {Cause: ByRetry}: false, {Cause: ByCall}: false, {Cause: ByAnswer}: false,
	} {
		assert.Equal(t, empties, s.StartsFresh(started), started)
	}
}

func TestAFullContextAsksForATaskOnce(t *testing.T) {
	s := begin(t, func(c *Contract) { c.FreshContext = true })
	var loop Loop
	at := func(tokens int) ContextAction { return loop.ObserveContext(s.Goal, ContextSize{Tokens: tokens}) }

	loop.TaskDone("a")
	assert.Equal(t, KeepContext, at(30_000))
	assert.Equal(t, AskForTask, at(70_000), "the worker has gone on since the last task")
	assert.Equal(t, KeepContext, at(80_000))
	loop.TaskDone("b")
	assert.Equal(t, KeepContext, at(0))
	assert.Equal(t, EmptyContext, at(90_000), "the task counts until a size is known")

	loop.Compacted()
	assert.Equal(t, KeepContext, at(65_000), "the new context is full from its start")
	loop.TaskDone("c")
	assert.Equal(t, KeepContext, at(129_999))
	assert.Equal(t, AskForTask, at(130_000))
}

func TestOnlyAWorkerThatMayWorkIsAskedForATask(t *testing.T) {
	full := ContextSize{Tokens: 100_000}
	for cause, action := range map[Cause]ContextAction{ByRound: AskForTask, ByAnswer: AskForTask, ByChat: KeepContext, ByAudit: KeepContext, ByCall: KeepContext} {
		s := begin(t, func(c *Contract) { c.FreshContext = true })
		s.Run = cause
		assert.Equal(t, action, new(Loop).ObserveContext(s.Goal, full), cause)
	}
	draft := begin(t, func(c *Contract) { c.FreshContext, c.Draft = true, true })
	assert.Equal(t, KeepContext, new(Loop).ObserveContext(draft.Goal, full))
	blocked := begin(t, func(c *Contract) { c.FreshContext = true })
	blocked.Worker.Handover = "Which one?"
	assert.Equal(t, KeepContext, new(Loop).ObserveContext(blocked.Goal, full))
	assert.Equal(t, KeepContext, new(Loop).ObserveContext(nil, full))
}

func (s *story) finishWithFiles(id string) {
	event := verified(id, 0)
	event.Files = &timeline.Files{Kept: hashes.Kept("with " + id)}
	s.then(event)
}

// restoreAll restores a checkpoint as the plugin does, and undoes every task that was done since.
func (s *story) restoreAll(id string) {
	target, err := s.Checkpoint(id)
	require.NoError(s.t, err)
	var undone []string
	for _, task := range s.DoneSince(target) {
		undone = append(undone, task.ID)
	}
	s.then(Checkpointed{Kept: "before"}, Restored{To: id, Tasks: undone}, Restored{To: id, Done: true})
}

func TestTasksFollowTheFilesBackAndForth(t *testing.T) {
	s := begin(t, nil)
	s.plan(planned("a"), planned("b"), planned("c"))
	for _, id := range []string{"b", "a", "c"} {
		s.finishWithFiles(id)
	}
	for _, step := range []struct{ restore, done string }{{"task a", "a b"}, {"start", ""}, {"1", "a b c"}, {"task b", "b"}, {"task c", "a b c"}, {"3", ""}} {
		s.restoreAll(step.restore)
		assert.Equal(t, step.done, strings.Join(task.IDs(s.Tasks.InState(task.Done)), " "), step.restore)
	}

	// Files that met an old check say nothing of a new one.
	s.plan(task.Patch{ID: "a", Check: "stricter"})
	s.restoreAll("task c")
	assert.Equal(t, []string{"b", "c"}, task.IDs(s.Tasks.InState(task.Done)))
}

func TestARestoreOfSomeFilesFinishesNoTask(t *testing.T) {
	s := begin(t, nil)
	s.plan(planned("a"))
	s.finishWithFiles("a")
	s.restoreAll("start")
	s.then(Restored{To: "task a", Paths: []string{"x"}}, Restored{To: "task a", Done: true})
	assert.Equal(t, task.Ready, s.states()["a"])
	s.refuses(Restored{To: "start", Tasks: []string{"a"}}, "not done")
}

func TestProseIsADiaryOnlyWhereItCannotBeTheWork(t *testing.T) {
	red := testrun.Run{Command: "npm test", Status: testrun.Failed, Exit: 1}
	byEvaluator := failOn("")
	byEvaluator.Proof.Suites = []suites.Result{{Suite: red.Command, Run: red, OldRed: tests("an old test")}}
	byCheck := Audited{Evidence: []testrun.Run{red}, Faults: faults("It is red.")}
	for _, c := range []struct {
		file  string
		audit Audited
		stop  Reason
	}{
		{"attempts.md", byCheck, StopStalled},
		{"progress.txt", byEvaluator, StopStalled},
		{"docs/guide.md", byEvaluator, StopMaxRounds},
		{"progress.txt", failOn(""), StopMaxRounds},
	} {
		s := begin(t, nil)
		for round := "1"; s.Stop == nil; round += "1" {
			s.then(Checkpointed{Kept: hashes.Kept(round), FileState: hashes.FileState{Fingerprint: hashes.Fingerprint(round)}, Grew: strings.Fields(c.file)}, c.audit)
			s.end(hashes.Fingerprint(round))
		}
		assert.Equal(t, c.stop, s.Stop.Reason, c.file)
	}
}
