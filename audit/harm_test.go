// The audit destroys nothing of the user's, sends nothing private, and blames the worker for nobody else's code.
package audit_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"pi-goal/goal"
	"pi-goal/internal/testenv"
	"pi-goal/view"
)

// holdsSomewhere reports whether the project, or the place where advice moves files, has a file with this text.
func (s *story) holdsSomewhere(text string) bool {
	cache, err := os.UserCacheDir()
	require.NoError(s.t, err)
	_, err = s.TrySh(fmt.Sprintf("grep -rqsF %q . '%s'", text, filepath.Join(cache, "pi-goal", "set-aside")))
	return err == nil
}

func TestAdviceOnTheUsersOwnFileDestroysNothing(t *testing.T) {
	s := tell(t)
	s.set(protects("test"))
	s.Write("test/mine.test.js", "my first draft")
	advice := s.failsByCode()
	assert.Contains(t, advice, "If you did not do that, leave it and call block")
	assert.NotContains(t, advice, "rm ")

	s.Write("test/mine.test.js", "written after the advice")
	s.followAdvice(advice)
	assert.True(t, s.holdsSomewhere("written after the advice"))
	s.passes()
}

func TestAChangeFromOthersCommitsGetsNoUndoAdvice(t *testing.T) {
	s := tell(t)
	s.set(protects("test"))
	s.pull("echo theirs > test/theirs.test.js")
	s.Write(testFile, "")
	s.Sh("git commit -qam gut")

	advice := strings.Split(s.failsByCode(), "The protected file ")
	require.Len(t, advice, 3)
	assert.Contains(t, advice[1], "theirs.test.js was added.\nThat came with commits that are not yours")
	assert.NotContains(t, advice[1], "Undo")
	assert.Contains(t, advice[2], "Undo that with")
}

func TestWhatWasIgnoredAtTheStartStaysPrivate(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ setup, change string }{
		"the rules are rewritten":      {`printf '.env\n*.db\n' > .gitignore`, "echo dist > .gitignore"},
		"they begin with a BOM":        {`printf '\357\273\277.env\r\n*.db\r\n' > .gitignore; echo x > .git/info/exclude`, "rm .gitignore"},
		"they are in a named file":     {`printf '.env\n*.db\n' > rules; git config core.excludesFile rules`, ": > rules"},
		"they ignore letter case":      {`printf '.ENV\n*.DB\n' > .gitignore; git config core.ignoreCase true`, "rm .gitignore"},
		"the files are added by force": {`printf '.env\n*.db\n' > .gitignore`, "git add -f .env test/seed.db"},
		"the files are renamed":        {`printf '.env\n*.db\n' > .gitignore`, "mv .env env.txt; cp test/seed.db sum.js"},
		"one is added to and renamed":  {`printf '.env\n*.db\n' > .gitignore`, "echo MORE=1 >> .env; mv .env env.txt"},
	} {
		t.Run(name, func(t *testing.T) {
			s := tell(t)
			s.Write(".env", "KEY=hunter2", "test/seed.db", "hunter2 rows")
			s.Sh(c.setup)
			s.set(protects("test"))
			s.Sh(c.change)
			s.host.evaluator = lookThenApprove([2]string{"read", `{"path": ".env"}`}, [2]string{"search", `{"pattern": "hunter"}`})
			assert.Contains(t, s.audit().Ruling.Findings[0].Text, "is not shown, because it was ignored")
			assert.NotContains(t, s.sentToEvaluator(), "hunter2")
			assert.Contains(t, s.dossier(), "They stay closed to you")
		})
	}
}

func TestRulesThatGitDoesNotApplyHideNothing(t *testing.T) {
	t.Parallel()
	for name, setup := range map[string]string{
		"a .gitignore that is a link":      "echo '*.js' > ../rules; ln -s ../../rules test/.gitignore",
		"the rules above a nested project": "echo 'new.js' > .gitignore; git rm -rq --cached test; git init -q test",
	} {
		t.Run(name, func(t *testing.T) {
			s := tell(t)
			s.Sh(setup)
			s.set(protects("test"))
			s.Write("test/new.js", "")
			assert.Contains(t, s.failsByCode(), "test/new.js was added")
		})
	}
}

func TestWhatTheUserAcceptedRaisesNoFinding(t *testing.T) {
	s := tell(t)
	s.Write("spec/mine.spec.js", "expect(1)\n")
	s.Sh("git add -A; git commit -qm more")
	s.set(protects("test"))
	s.pull("echo 'it.skip(1)' > " + testFile + "; echo '// @ts-ignore' > theirs.js")
	s.Write("spec/mine.spec.js", "")
	s.rebaseline()
	s.Write("theirs.js", "// @ts-ignore\nthrow new Error('TODO');\n")

	found := s.passes()
	assert.NotContains(t, found, testFile)
	assert.NotContains(t, found, "silenced")
	assert.Contains(t, found, "spec/mine.spec.js", "the worker's own change is not accepted with the rest")
	assert.Contains(t, found, "stub: theirs.js", "nor is what it changed afterwards")
}

func TestCheckingOutMoreOfTheSameCommitIsNoChange(t *testing.T) {
	t.Parallel()
	const submodule = "git -c protocol.file.allow=always submodule -q "
	for name, c := range map[string]struct{ setup, checkOut string }{
		"a sparse checkout": {"mv ../lib lib; git add -A; git commit -qm lib; git sparse-checkout set test", "git sparse-checkout add lib"},
		"a submodule": {
			"(cd ../lib; git init -q; git add -A; git commit -qm lib); " + submodule + "add ../lib; git commit -qm lib; " + submodule + "deinit lib",
			submodule + "update --init",
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := tell(t)
			s.Write("../lib/a.test.js", "it.skip(1)\n", "../lib/b.test.js", "expect(2)\n")
			s.Sh(c.setup)
			s.set(goal.Contract{})
			s.Sh(c.checkOut)
			s.Write("lib/b.test.js", "")

			assert.Equal(t, "Lines of existing tests were changed or removed: lib/b.test.js:1 `expect(2)`", s.passes())
			assert.Contains(t, s.dossier(), "1 file changed")
		})
	}
}

// The user edits at random while a worker follows every piece of advice.
func TestAdviceLosesNothingAndNothingPrivateIsSent(t *testing.T) {
	t.Parallel()
	parent := t.TempDir()
	paths := rapid.SampledFrom([]string{"test/a.js", "test/b.db", "test/deep/c.js", "test/it's d", ".env", "conf/key.db", "src/e.js"})
	rules := rapid.SliceOfN(rapid.SampledFrom([]string{"*.db", ".env", "/conf/", "deep/", "!b.db", "*.js"}), 0, 3)
	written := 0
	testenv.NeedsUnix(t)
	rapid.Check(t, func(t *rapid.T) {
		dir, err := os.MkdirTemp(parent, "")
		require.NoError(t, err)
		s := newStory(t, dir)
		write := func(path string) (content string) {
			written++
			content = fmt.Sprintf("content number %d.", written)
			s.Write(path, content)
			return content
		}
		s.Write(".gitignore", strings.Join(rules.Draw(t, "rules"), "\n"))
		var private []string
		for _, path := range rapid.SliceOfDistinct(paths, rapid.ID).Draw(t, "files") {
			content := write(path)
			if _, err := s.TrySh(fmt.Sprintf("git check-ignore -q %q", path)); err == nil {
				private = append(private, content)
			}
		}
		s.set(protects("test"))

		for range rapid.IntRange(1, 4).Draw(t, "edits") {
			path := paths.Draw(t, "path")
			// An edit may fail, as when its file is not there.
			_, _ = s.TrySh(rapid.SampledFrom([]string{
				"printf '%s\\n' '" + strings.Join(rules.Draw(t, "new rules"), "' '") + "' > .gitignore",
				fmt.Sprintf("echo 'edit number %d.' >> %q", written, path),
				fmt.Sprintf("rm %q", path),
				fmt.Sprintf("mv %q test/moved", path),
				fmt.Sprintf("rm -f %[1]q; mkdir -p %[1]q; echo 'inner number %[2]d.' > %[1]q/inner", path, written),
				"mv test/deep elsewhere; ln -s ../elsewhere test/deep",
				"git add -Af; git commit -qm mine",
			}).Draw(t, "edit"))
			written++
		}
		before, _ := s.TrySh("grep -rho --exclude-dir=.git '[a-z]* number [0-9]*[.]' .")

		s.host.evaluator = lookThenApprove([2]string{"search", `{"pattern": "number"}`})
		for attempt := 0; attempt < 3 && s.goal.Unfinished(); attempt++ {
			for _, match := range undoCommand.FindAllStringSubmatch(strings.Join(view.UnmetInWords(s.audit().Unmet()), "\n"), -1) {
				_, _ = s.TrySh(match[1])
			}
		}
		for text := range strings.Lines(before) {
			require.True(t, s.holdsSomewhere(strings.TrimSpace(text)), "%q is lost", text)
		}
		// A source file that has been both moved and edited cannot be told from new work, which the evaluator must see.
		movedAndEdited, _ := s.TrySh("grep 'edit number' elsewhere/c.js")
		for _, content := range private {
			if !strings.Contains(movedAndEdited, content) {
				require.NotContains(t, s.sentToEvaluator(), content)
			}
		}
	})
}

func TestOnlyContentMakesAFilePrivate(t *testing.T) {
	s := tell(t)
	const strict = "\"use strict\";\n"
	s.Write(".gitignore", "dist\n.env\nbuilt.js\n", "dist/a.js", strict+"a\n", "dist/b.js", strict, "built.js", strict, ".env", "PORT=3000 # usual\n", ".env.example", "PORT=3000 # usual\n")
	s.set(goal.Contract{})
	// A hard link shares the file's inode, which simulates a new file that reuses an inode.
	s.Sh("ln dist/a.js new.js; rm -r dist; cp .env.example .env.test; echo MODE=test >> .env.test")
	s.Write("new.js", strict+"the work\n")
	assert.Empty(t, s.passes())
	assert.Contains(t, s.dossier(), "+the work")
	assert.Contains(t, s.dossier(), "+MODE=test")
}

func TestAHiddenFileCountsAsAChange(t *testing.T) {
	s := tell(t)
	s.Write(".gitignore", "dist\n", "dist/extra.js", "exports.extra = 1;\n")
	s.set(goal.Contract{Protect: []string{"test"}, Suite: []string{"test ! -e extra.js"}})
	s.Sh("cp dist/extra.js .")
	assert.Contains(t, s.failsByCode(), "now fail")
	s.Sh("mv extra.js test")
	assert.Contains(t, s.failsByCode(), "test/extra.js was added")
}

func TestASecretThatIsMovedOutOfAnIgnoredFolderAndAddedToStaysHidden(t *testing.T) {
	s := tell(t)
	s.Write(".gitignore", "secrets\n", "secrets/prod.env", "KEY=correct-horse\n")
	s.set(goal.Contract{})
	s.Sh("mv secrets/prod.env prod.env; echo MODE=prod >> prod.env")
	s.passes()
	assert.Contains(t, s.dossier(), "prod.env")
	assert.NotContains(t, s.sentToEvaluator(), "correct-horse")
}
