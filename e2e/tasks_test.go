// Tasks and their files, and goals that are on another branch or in another session.
package e2e_test

import (
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"

	. "pi-goal/e2e/scripted"
)

func (s *story) threeTasks() {
	s.worker(Do(plan(fileTask("c", "a"), fileTask("a"), fileTask("b"))), finish("a"), finish("b"), finish("c"))
	s.send(checked + "Fix it")
	s.tasksAre("c:done a:done b:done")
}

func TestARestoreOpensTheTasksThatItUndoes(t *testing.T) {
	s := tell(t)
	s.threeTasks()
	assert.JSONEq(t, `["start","1"]`, s.get("checkpoints.#.id"))
	s.open("-c")
	diff := s.send("/goal diff task b")
	s.has(diff, "a.txt", "b.txt")
	s.lacks(diff, "c.txt")

	// A chat takes a checkpoint, which must not pass the user's edit off as the worker's.
	s.files("src/sum.js", fixed)
	s.send("Hello")
	s.signalPlugin(syscall.SIGKILL)
	s.send("/goal")
	assert.Regexp(t, `^.*your own.*: src/sum.js.\nThis deletes 2 files: b.txt, c.txt.\n.*\nThis opens 2 tasks again: b, c.`, s.restore("task a"))
	s.tasksAre("c:ready a:done b:ready")
	assert.Equal(t, "?? a.txt", s.sh("git status --short"))
	s.has(s.told(), "To undo this: /goal restore 3")

	s.lacks(s.restore("3"), "your own")
	s.tasksAre("c:done a:done b:done")

	s.restore("start b.txt")
	s.tasksAre("c:done a:done b:ready")
	assert.Equal(t, "a.txt\nc.txt", s.sh("ls *.txt"))
	s.has(s.send("/goal tasks"), "✓ a: Write a (done)\n    check   test -f a.txt (last exited 0)\n✓ c: Write c")

	s.worker(finish("b"), Do(audit))
	s.send("/goal resume")
	s.has(last(s.requests(Worker)).Body, "open again, because their work was undone: b")
	s.isComplete()
}

func TestATaskWhoseFileWasWrittenEarlyIsOpenedToo(t *testing.T) {
	s := tell(t)
	s.worker(Do(plan(fileTask("a"), fileTask("b")), Write("b.txt", "")), finish("a"), Do(Write("README", ""), Goal("done", "id", "b")))
	s.send(checked + "Fix it")
	s.has(s.send("/goal restore start package.json"), "what you named is as it was")
	s.restore("start b.txt")
	s.tasksAre("a:ready b:ready")
}

func TestARestoreOfWhatDoesNotExistIsAnObjective(t *testing.T) {
	s := tell(t)
	s.threeTasks()
	s.quit()
	for _, objective := range []string{"restore 404 page", "restore 1 page", "restore task queue", "diff task lists", "restore task a ordering"} {
		_, stderr, _ := s.headless("-c", "-p", "/goal "+objective)
		s.has(stderr, "about replacing it")
	}
	s.sh("rm c.txt b.txt")
	_, _, code := s.headless("-c", "-p", "/goal restore task c ./c.txt")
	assert.Equal(t, 0, code)
	assert.Equal(t, "a.txt\nc.txt", s.sh("ls *.txt"))
}

func TestAGoalThatTreeHasLeftCanBeUndone(t *testing.T) {
	s := tell(t)
	s.twoTasks()
	s.send("/go " + s.objectiveEntry())
	s.eventually("the goal is named", func() bool { return s.panel() != "" })
	s.has(s.panel(), "Fix it", "/goal restore start")

	s.files("mine.txt", "")
	s.has(s.send("/goal restore start"), "could not be undone")
	s.sh("rm mine.txt")
	s.has(s.send("/goal restore task a"), "could not be undone")
	s.restore("start")
	assert.Empty(t, s.sh("git status --short"))
	s.restore("1")
	assert.Equal(t, "a.txt\nb.txt", s.sh("ls *.txt"))

	s.send("Hello")
	assert.Empty(t, s.panel())
	s.open("-c")
	s.has(s.send("/goal"), "Another branch has a goal", "Fix it", "/tree")
}

func TestAnotherSessionsUnfinishedGoalIsNamed(t *testing.T) {
	s := tell(t)
	s.Args = append(s.Args, "--session-dir", s.Dir+"/sessions")
	s.send(checked + "The unfinished one")
	file := s.sessionFile()
	s.open()
	s.worker(Do(fix))
	s.send(checked + "The finished one")
	s.open()
	s.has(s.send("/goal"), "no goal on this branch", "The unfinished one", "pi --session '"+file+"'")
}

func TestADiaryIsNoProgress(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ check, script, reason, rounds string }{
		"a diary":                {check, "echo Tried again >> progress.txt; git add -A; git commit -qm more", "stalled", "4"},
		"a diary beside work":    {check, "echo Tried again >> progress.txt; echo >> src/sum.js", "max_rounds", "5"},
		"prose that is the work": {"grep -q End book.md", "echo A chapter >> book.md", "max_rounds", "5"},
	} {
		t.Run(name, func(t *testing.T) {
			s := tell(t)
			s.server.Play(Worker, func(r Request) Reply {
				if r.Number%2 == 0 {
					return Reply{Calls: []Call{Bash(c.script)}}
				}
				return Reply{Text: "Done."}
			})
			s.send(`/goal --auto --rounds 5 --suite none --check "` + c.check + `" Fix it, and keep notes in progress.txt`)
			s.stopped(c.reason)
			assert.Equal(t, c.rounds, s.get("rounds"))
		})
	}
}
