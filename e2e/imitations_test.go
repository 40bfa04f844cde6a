// A whole goal, a trial and a restore work under imitations of macOS and Windows. `make imitations` runs these.
package e2e_test

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "pi-goal/e2e/scripted"
	. "pi-goal/e2e/story"
)

var exFAT = flag.String("exfat", "", "run the imitations, as root on Linux, with this folder of a disk that ignores letter case")

// An imitation makes a story's machine like another system in one way.
type imitation struct {
	setUp func(s *Story)
	// afterPass is what that system does to a verified project by itself.
	afterPass string
}

var imitations = map[string]imitation{
	"a disk that ignores letter case": {setUp: onExFAT},
	"no proc, and lsof":               {setUp: withLsofForProc},
	"a project entered through a link": {setUp: func(s *Story) {
		s.Sh("ln -s project ../link")
		enter(s, filepath.Join(s.Dir, "link"))
	}},
	"autocrlf": {setUp: func(s *Story) {
		checkOutWith(s, "core.autocrlf true")
		s.Has(s.Sh("cat "+TestFile), "\r\n")
	}},
	"no symbolic links": {setUp: func(s *Story) {
		s.Sh("ln -s Readme.md link; git add link; git commit -qm link")
		checkOutWith(s, "core.symlinks false")
		s.Sh("test ! -L link")
	}},
	"Finder": {setUp: func(s *Story) { s.Files(".DS_Store", "1") }, afterPass: "echo 2 | tee .DS_Store src/.DS_Store > test/.DS_Store"},
}

// enter makes dir the project's path, as a shell's cd does.
func enter(s *Story, dir string) {
	s.Project = dir
	s.Env = append(s.Env, "PWD="+dir)
}

func checkOutWith(s *Story, setting string) {
	s.Sh("git config " + setting + "; git ls-files | xargs rm; git checkout -q .")
}

func onExFAT(s *Story) {
	disk := filepath.Join(*exFAT, filepath.Base(filepath.Dir(s.Dir)))
	// A new repository learns what the disk lacks.
	s.Sh("mkdir " + disk + "; git clone -q . " + disk + "/MyApp; test -d " + disk + "/MYAPP")
	enter(s, filepath.Join(disk, "MyApp"))
}

// withoutProc starts every program in a mount namespace of its own, where /proc is empty.
func withoutProc(s *Story) {
	s.Launcher = []string{"unshare", "--mount", "sh", "-ec", `mount -t tmpfs none /proc; exec "$@"`, "sh"}
	assert.Empty(s, s.Sh("ls /proc"))
}

// withLsofForProc is like macOS, whose lsof needs no /proc. That of Linux does, so it alone gets /proc back.
func withLsofForProc(s *Story) {
	s.Sh(`mkdir ../bin; cat > ../bin/lsof <<-END
		#!/bin/sh
		exec unshare --mount sh -ec 'umount /proc; exec $(command -v lsof) "\$@"' sh "\$@"
	END
	chmod +x ../bin/lsof`)
	s.Env = append(s.Env, "PATH="+filepath.Join(s.Dir, "bin")+":"+s.Sh("echo $PATH"))
	withoutProc(s)
}

// tellImitated begins a story whose project also has a Readme.md, a data.csv, and a test that passes.
// Its tests are found through a variable that names the project, as those of a virtual environment are.
func tellImitated(t *testing.T, setUp func(*Story)) *Story {
	t.Helper()
	if *exFAT == "" {
		t.Skip("only under make imitations")
	}
	s := tell(t)
	s.Files("Readme.md", "Sums.\n", "data.csv", "old\n", "src/limit.js", "exports.limit = 10;\n", limitTest, expectsLimit("10"))
	s.Files("package.json", `{"scripts": {"test": "cd $APP && node --test"}}`)
	s.Sh("git add -A; git commit -qm more")
	setUp(s)
	s.Env = append(s.Env, "APP="+s.Project)
	return s
}

const limitTest = "test/limit.test.js"

func expectsLimit(limit string) string {
	return "require('node:test')('the limit holds', () => require('node:assert').equal(require('../src/limit.js').limit, " + limit + "));\n"
}

func TestImitationOfAGoalATrialAndARestore(t *testing.T) {
	t.Parallel()
	for name, imitated := range imitations {
		t.Run(name, func(t *testing.T) {
			s := tellImitated(t, imitated.setUp)
			const contents = "cksum src/* test/*"
			original := s.Sh(contents)

			// Only a trial of the original test, in the copy, shows that this breaks anything.
			s.Worker(Do(Fix, Write("src/limit.js", "exports.limit = 11;\n"), Write(limitTest, expectsLimit("11")), Audit))
			s.Send("/goal --keep-tests Fix the sum")
			s.Stopped("unmet")
			s.Has(s.Get("audit.unmet"), "the limit holds")

			s.Worker(Do(Bash("git checkout -q src/limit.js "+limitTest), Write("src/new.js", "// New.\n"), Audit))
			s.Send("/goal resume")
			s.IsComplete()
			s.Has(s.Dossier(), "2 files changed")
			s.Sh(imitated.afterPass)
			assert.True(t, s.PassesVerify())
			s.Sh("git add -A; git commit -qm fix")
			assert.True(t, s.PassesVerify())
			assert.True(t, s.PassesVerify("--commit", "HEAD"))

			data, err := os.OpenFile(filepath.Join(s.Project, "data.csv"), os.O_WRONLY|os.O_APPEND, 0)
			require.NoError(t, err)
			defer data.Close()
			_, err = data.WriteString("before\n")
			require.NoError(t, err)
			s.Restore("start")
			s.Sees("data.csv (a running program has it open for writing)")
			_, err = data.WriteString("after\n")
			require.NoError(t, err)
			s.Has(s.Sh("cat data.csv"), "before\nafter")
			assert.Equal(t, original, s.Sh(contents))
		})
	}
}

func TestImitationOfASystemThatShowsNoOpenFiles(t *testing.T) {
	s := tellImitated(t, withoutProc)
	s.Worker(Do(Fix, Audit))
	s.Send("/goal Fix the sum")
	s.IsComplete()

	s.Send("/goal restore start")
	s.Sees("src/sum.js (a program may be writing it: this system has neither /proc nor a working lsof)")
	assert.Equal(t, Fixed, s.Sh("cat src/sum.js")+"\n")
}

func TestImitationOfARenameToAnotherLetterCase(t *testing.T) {
	s := tellImitated(t, onExFAT)
	s.Worker(Do(Fix, Bash("mv Readme.md aside; mv aside README.md"), Audit))
	s.Send("/goal Fix the sum")
	s.IsComplete()
	s.Has(s.Dossier(), "README.md")

	enter(s, filepath.Join(filepath.Dir(s.Project), "myapp"))
	assert.True(t, s.PassesVerify())
	s.Sh("git commit -qam fix")
	_, stderr, _ := s.CLI("verify", "--commit", "HEAD")
	s.Has(stderr, "README.md (not in the commit)", "Readme.md (only in the commit)")

	s.Restore("start")
	assert.Equal(t, "Readme.md\nSums.", s.Sh("ls | grep -i readme; cat Readme.md"))
}
