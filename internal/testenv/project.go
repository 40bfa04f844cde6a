package testenv

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"pi-goal/internal/workspace"
)

// Repository is a script that makes a project with one commit. It ignores *.log.
const Repository = "git init -q .; echo one > a.txt; echo '*.log' > .gitignore; git add -A; git commit -qm start; "

// Submodule is a script that commits the submodule lib, which holds the file a. It must follow [Repository].
const Submodule = `git init -q ../lib; echo 1 > ../lib/a; git -C ../lib add a; git -C ../lib commit -qm a
	git -c protocol.file.allow=always submodule add -q ../lib lib; git commit -qm lib; `

// DistrustingGit is a script that writes ../bin/git, a git that takes every repository for another user's.
const DistrustingGit = `mkdir ../bin; printf '#!/bin/sh\nGIT_TEST_ASSUME_DIFFERENT_OWNER=1 exec "%s" "$@"\n' "$(command -v git)" > ../bin/git; chmod +x ../bin/git; `

// A Project is a scratch folder for a test that has a home and a cache of its own. The test must not be parallel.
type Project struct {
	Folder
	testing.TB
}

// NewProject runs a script in an empty project. The package's TestMain must call [Main].
func NewProject(tb testing.TB, script string) Project {
	tb.Helper()
	useNewHome(tb)
	p := Project{NewFolder(tb, tb.TempDir()), tb}
	if script != "" {
		p.Sh(script)
	}
	return p
}

// NewLargeProject commits 500 folders of 100 files, each named by its number.
func NewLargeProject(b *testing.B) Project {
	b.Helper()
	p := NewProject(b, `for d in $(seq 500); do mkdir $d; for f in $(seq 100); do echo $d $f > $d/$f; done; done`)
	// Git and a scan both read a file again while it is too new for its timestamps to be trusted.
	time.Sleep(2100 * time.Millisecond)
	// A commit of this size would start git's garbage collection in the background, beside what is timed.
	p.Sh("git init -q .; git add -A; git -c gc.auto=0 commit -qm start")
	return p
}

// NeedsDiskThatIgnoresCase skips the test unless the project is on such a disk, as is usual on macOS and Windows.
func (p Project) NeedsDiskThatIgnoresCase() {
	if _, err := os.Stat(filepath.Join(filepath.Dir(p.Dir), strings.ToUpper(filepath.Base(p.Dir)))); err != nil {
		p.Skip("this disk minds letter case; make imitations runs this test on one that does not")
	}
}

// At returns the same test's project in another folder.
func (p Project) At(dir string) Project {
	p.Dir = dir
	return p
}

// Open returns the workspace of one of the project's folders.
func (p Project) Open(folder string) *workspace.Workspace {
	return workspace.Open(filepath.Join(p.Dir, folder), "")
}

// Scan returns the files of a workspace, or of a store's.
func (p Project) Scan(files interface {
	Scan(context.Context) (workspace.Snapshot, error)
}) workspace.Snapshot {
	snapshot, err := files.Scan(p.Context())
	require.NoError(p, err)
	return snapshot
}
