// A test must not fail in the copy, or reach the real project from it, for a reason of the copy's own.
package scratch_test

import (
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-goal/internal/testenv"
	"pi-goal/internal/workspace"
	"pi-goal/internal/workspace/scratch"
)

func TestGitReadsASplitIndexInTheCopy(t *testing.T) {
	p := testenv.NewProject(t, testenv.Repository+"git update-index --split-index; git worktree add -q ../linked; git -C ../linked update-index --split-index")
	assert.Equal(t, ".gitignore\na.txt\n", inCopy(p, open(p, "../linked")).Sh("git ls-files"))

	w := open(p, ".")
	assert.Equal(t, ".gitignore\na.txt\n", inCopy(p, w).Sh("git ls-files"))
	p.Sh("echo x > b; git add b; git update-index --split-index")
	assert.Equal(t, ".gitignore\na.txt\nb\n", inCopy(p, w).Sh("git ls-files"), "the shared part has a new name by now")
}

func TestCMakeTestsTheCopyHoweverItWasConfigured(t *testing.T) {
	if _, err := exec.LookPath("cmake"); err != nil {
		t.Skip("cmake is not installed")
	}
	for name, c := range map[string]struct{ configure, build string }{
		"through a link to the project":  {"ln -s project ../link; cd ../link/app; cmake -B build .", "app/build"},
		"through a link above it":        {"ln -s . ../up; cd ../up/project; cmake -B build app", "build"},
		"through a link to a part of it": {"ln -s project/app ../link; cd ../link; cmake -B build .", "app/build"},
		"among the source, not ignored":  {"mv app/* .; cmake .", "."},
	} {
		t.Run(name, func(t *testing.T) {
			p := testenv.NewProject(t, testenv.Repository+"echo build >> .gitignore")
			p.Write("app/CMakeLists.txt", "cmake_minimum_required(VERSION 3.10)\nproject(x NONE)\nenable_testing()\n"+
				"add_test(NAME reads COMMAND sh ${CMAKE_SOURCE_DIR}/t.sh)\n", "app/t.sh", "echo the real file\n")
			p.Sh(c.configure)
			before := p.Sh(contents)

			old := []byte("echo the replaced file\n")
			copied := inCopy(p, open(p, "."),
				scratch.Replacement{Path: "app/t.sh", Mode: workspace.ModeFile, Content: old},
				scratch.Replacement{Path: "t.sh", Mode: workspace.ModeFile, Content: old})
			assert.Contains(t, copied.Sh("cd "+c.build+"; cmake --build .; ctest -V"), "the replaced file")
			assert.Equal(t, before, p.Sh(contents))
		})
	}
}

func TestAnEnvironmentThatNamesTheProjectThroughALinkNamesTheCopy(t *testing.T) {
	p := testenv.NewProject(t, testenv.Repository+`echo .venv >> .gitignore; ln -s project ../link; cd ../link; mkdir .venv; echo "$PWD/src" > .venv/a.pth`)
	link := filepath.Join(p.Dir, "../link")
	t.Setenv("VIRTUAL_ENV", link+"/.venv")
	w := open(p, ".")
	copied, err := w.PrepareCopy(t.Context(), p.Scan(w), nil, time.Now())
	require.NoError(t, err)

	assert.Equal(t, copied.Root+"/src\n", p.At(copied.Root).Sh("cat .venv/a.pth"))
	assert.Equal(t, "/bin:"+copied.Root+"/.venv/bin:"+link+"ed", copied.Relocate("/bin:"+link+"/.venv/bin:"+link+"ed"))
}

func TestGitFindsTheCopyCleanWhereItConvertsFiles(t *testing.T) {
	p := testenv.NewProject(t, testenv.Repository+`ln -s a.txt link; git add link; git commit -qm link
		git config core.autocrlf true; git config core.symlinks false; rm a.txt link; git checkout -q .`)
	assert.Empty(t, inCopy(p, open(p, ".")).Sh("git status --short"))
}
