// Tasks and their files, and goals that are on another branch or in another session.
package transcripts_test

import (
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"

	. "pi-goal/e2e/scripted"
	. "pi-goal/e2e/story"
)

func threeTasks(s *Story) {
	s.Worker(Do(Plan(FileTask("c", "a"), FileTask("a"), FileTask("b"))), Finish("a"), Finish("b"), Finish("c"))
	s.Send(Checked + "Fix it")
	s.TasksAre("c:done a:done b:done")
}

func TestARestoreOpensTheTasksThatItUndoes(t *testing.T) {
	s := tell(t)
	threeTasks(s)
	assert.JSONEq(t, `["start","1"]`, s.Get("checkpoints.#.id"))
	s.Open("-c")
	diff := s.Send("/goal diff task b")
	s.Has(diff, "a.txt", "b.txt")
	s.Lacks(diff, "c.txt")

	// A chat takes a checkpoint, which must not pass the user's edit off as the worker's.
	s.Files("src/sum.js", Fixed)
	s.Send("Hello")
	endPlugin(s, syscall.SIGKILL)
	s.Send("/goal")
	assert.Regexp(t, `^.*your own.*: src/sum.js.\nThis deletes 2 files: b.txt, c.txt.\n.*\nThis opens 2 tasks again: b, c.`, s.Restore("task a"))
	s.TasksAre("c:ready a:done b:ready")
	assert.Equal(t, "?? a.txt", s.Sh("git status --short"))
	s.Has(s.Told(), "To undo this: /goal restore 3")

	s.Lacks(s.Restore("3"), "your own")
	s.TasksAre("c:done a:done b:done")

	s.Restore("start b.txt")
	s.TasksAre("c:done a:done b:ready")
	assert.Equal(t, "a.txt\nc.txt", s.Sh("ls *.txt"))
	s.Has(s.Send("/goal tasks"), "✓ a: Write a (done)\n    check   test -f a.txt (last exited 0)\n✓ c: Write c")

	s.Worker(Finish("b"), Do(Audit))
	s.Send("/goal resume")
	s.Has(Last(s.Requests(Worker)).Body, "open again, because their work was undone: b")
	s.IsComplete()
}

func TestATaskWhoseFileWasWrittenEarlyIsOpenedToo(t *testing.T) {
	s := tell(t)
	s.Worker(Do(Plan(FileTask("a"), FileTask("b")), Write("b.txt", "")), Finish("a"), Do(Write("README", ""), Goal("done", "id", "b")))
	s.Send(Checked + "Fix it")
	s.Has(s.Send("/goal restore start package.json"), "what you named is as it was")
	s.Restore("start b.txt")
	s.TasksAre("a:ready b:ready")
}

func TestARestoreOfWhatDoesNotExistIsAnObjective(t *testing.T) {
	s := tell(t)
	threeTasks(s)
	s.Quit()
	for _, objective := range []string{"restore 404 page", "restore 1 page", "-- restore task queue", "restore task a ordering"} {
		_, stderr, _ := s.Headless("-c", "-p", "/goal "+objective)
		s.Has(stderr, "about replacing it")
	}
	s.Sh("rm c.txt b.txt")
	_, _, code := s.Headless("-c", "-p", "/goal restore task c ./c.txt")
	assert.Equal(t, 0, code)
	assert.Equal(t, "a.txt\nc.txt", s.Sh("ls *.txt"))
}

func TestAMistypedRestoreReplacesNoVerifiedGoal(t *testing.T) {
	s := tell(t)
	verified(s, "")
	s.Has(s.Send("/goal restore task parser"), `There is no task "parser"`)
	s.Has(s.Send("/goal diff task parser"), `There is no task "parser"`)
	s.Has(s.Send("/goal restore start src/smu.js"), `There is no file "src/smu.js"`)
	s.IsComplete()
	assert.Equal(t, "Fix it", s.Get("objective"))
}

func TestAGoalThatTreeHasLeftCanBeUndone(t *testing.T) {
	s := tell(t)
	s.Env = append(s.Env, reportMoves)
	s.TwoTasks()
	s.Send("/go " + s.ObjectiveEntry())
	s.Eventually("the goal is named", func() bool { return s.Panel() != "" })
	s.Has(s.Panel(), "Fix it", "/goal restore start")

	s.Files("mine.txt", "")
	s.Has(s.Send("/goal restore start"), "could not be undone")
	s.Sh("rm mine.txt")
	s.Has(s.Send("/goal restore task a"), "could not be undone")
	s.Restore("start")
	assert.Empty(t, s.Sh("git status --short"))
	s.Restore("1")
	assert.Equal(t, "a.txt\nb.txt", s.Sh("ls *.txt"))

	s.Send("Hello")
	assert.Empty(t, s.Panel())
	s.Open("-c")
	s.Has(s.Send("/goal"), "Another branch has a goal", "Fix it", "/tree")
}

func TestAnotherSessionsUnfinishedGoalIsNamed(t *testing.T) {
	s := tell(t)
	s.Args = append(s.Args, "--session-dir", s.Dir+"/sessions")
	s.Send(Checked + "The unfinished one")
	file := s.SessionFile()
	s.Open()
	s.Worker(Do(Fix))
	s.Send(Checked + "The finished one")
	s.Open()
	s.Has(s.Send("/goal"), "no goal on this branch", "The unfinished one", "pi --session '"+file+"'")
}

func TestADiaryIsNoProgress(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ check, script, reason, rounds string }{
		"a diary":                {Check, "echo Tried again >> progress.txt; git add -A; git commit -qm more", "stalled", "4"},
		"a diary beside work":    {Check, "echo Tried again >> progress.txt; echo >> src/sum.js", "max_rounds", "5"},
		"prose that is the work": {"grep -q End book.md", "echo A chapter >> book.md", "max_rounds", "5"},
	} {
		t.Run(name, func(t *testing.T) {
			s := tell(t)
			s.Server.Play(Worker, func(r Request) Reply {
				if r.Number%2 == 0 {
					return Reply{Calls: []Call{Bash(c.script)}}
				}
				return Reply{Text: "Done."}
			})
			s.Send(`/goal --auto --rounds 5 --suite none --check "` + c.check + `" Fix it, and keep notes in progress.txt`)
			s.Stopped(c.reason)
			assert.Equal(t, c.rounds, s.Get("rounds"))
		})
	}
}
