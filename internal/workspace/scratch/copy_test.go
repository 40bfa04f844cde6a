// The copy is like the workspace before every trial, and nothing done in it reaches the original.
package scratch_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-goal/internal/testenv"
	"pi-goal/internal/workspace"
	"pi-goal/internal/workspace/scratch"
)

const contents = `find . -name .git -prune -o -type f -exec cksum {} + | sort; find . -name .git -prune -o -print | sort`

func TestMain(m *testing.M) { testenv.Main(m) }

// A copier is a workspace with its scratch copy.
type copier struct {
	*workspace.Workspace
	*scratch.Scratch
}

func open(p testenv.Project, folder string) copier {
	files := p.Open(folder)
	return copier{files, scratch.Of(files.Folder)}
}

// inCopy prepares the copy, and returns it as a project to run scripts in.
func inCopy(p testenv.Project, w copier, replacements ...scratch.Replacement) testenv.Project {
	copied, err := w.PrepareCopy(p.Context(), p.Scan(w), replacements, time.Now())
	require.NoError(p, err)
	return p.At(copied.Root)
}

func TestTheCopyIsBroughtUpToDateFromEitherSide(t *testing.T) {
	p := testenv.NewProject(t, testenv.Repository+"mkdir -p dir/deep gone; echo x | tee kept.log dir/deep/b dir/c gone/d > run; chmod +x run; ln -s a.txt link")
	time.Sleep(2100 * time.Millisecond) // Only files this old are taken on trust.
	w := open(p, ".")
	inCopy(p, w).Sh("./run 2>/dev/null || test -x run; echo y > kept.log; touch dir/deep/new; rm dir/c; mkdir dir/c; chmod 500 dir/deep")
	p.Sh("echo two > a.txt; rm -r gone; echo z > gone")

	replaced := inCopy(p, w,
		scratch.Replacement{Path: "dir/deep/b"},
		scratch.Replacement{Path: "gone/d", Mode: 0o100644, Content: []byte("old\n")},
		scratch.Replacement{Path: "gone"},
	)
	assert.Equal(t, "old\ntwo\nx\n", replaced.Sh("cat gone/d link kept.log; test ! -e dir/deep"))
	assert.Equal(t, p.Sh(contents), inCopy(p, w).Sh(contents))
	inCopy(p, w, scratch.Replacement{Path: "run"})
	inCopy(p, w).Sh("test -x run")

	w.RemoveCopy()
	assert.NoDirExists(t, replaced.Dir)
}

func TestNothingInTheCopyLeadsBack(t *testing.T) {
	p := testenv.NewProject(t, testenv.Repository+`
		git remote add origin ../remote; git worktree add -q ../linked; cd ../linked
		mkdir -p ../beside .venv/bin pkg/__pycache__; echo x | tee ../beside/f pkg/__pycache__/a.pyc > pkg/f
		ln -s ../beside target; ln -s "$PWD/pkg" absolute; ln -s ../linked/pkg around; ln -s .. up; ln -s ../new dangling
		echo "$PWD/pkg" > .venv/a.pth; echo "$PWD-other" > .venv/other`)
	everything := "cd ..; find . -type f -exec cksum {} + | sort; find . | sort"
	before := p.Sh(everything)

	copied := inCopy(p, open(p, "../linked"))
	copied.Sh(`for dir in target absolute around up "$(cat .venv/a.pth)"; do echo changed > "$dir/f" || true; done 2>/dev/null
		echo changed > dangling; git add -A; git commit -qm trial; git branch more; git gc -q --prune=now`)

	assert.Equal(t, before, p.Sh(everything))
	assert.Equal(t, "changed\n"+filepath.Dir(p.Dir)+"/linked-other\n", copied.Sh("cat pkg/f .venv/other; git remote; test ! -e pkg/__pycache__"))
}

func TestOnlyAnEnvironmentOrABuildIsPointedAtTheCopy(t *testing.T) {
	p := testenv.NewProject(t, testenv.Repository+`
		printf 'build\nlib\n' >> .gitignore; mkdir build lib env
		echo "$PWD/x" | tee own.py lib/compiled.js env/pyvenv.cfg > env/a.pth
		{ seq 100000; echo "$PWD/x"; } > build/build.ninja`)
	copied := inCopy(p, open(p, "."), scratch.Replacement{Path: "old.py", Mode: 0o100644, Content: []byte(p.Dir + "/x\n")})
	assert.Equal(t, strings.Repeat(p.Dir+"/x\n", 3), copied.Sh("cat own.py old.py lib/compiled.js"))
	assert.Equal(t, strings.Repeat(copied.Dir+"/x\n", 2), copied.Sh("cat env/a.pth; tail -1 build/build.ninja"))
}

func TestSourceInTheCopyIsNewerThanWhatWasBuilt(t *testing.T) {
	p := testenv.NewProject(t, testenv.Repository+"touch -t 200001010000 a.txt; echo x > built.log; touch -t 201001010000 built.log; echo x > new.log")
	w := open(p, ".")
	copied, err := w.PrepareCopy(t.Context(), p.Scan(w), nil, time.Now().Add(-time.Hour))
	require.NoError(t, err)
	p.At(copied.Root).Sh("test a.txt -nt built.log")
	assert.Equal(t, []string{"new.log"}, copied.NewerIgnored)
}

func TestCopiesArePrivateAndThoseOfDeadPluginsAreRemoved(t *testing.T) {
	p := testenv.NewProject(t, testenv.Repository+`sh -c 'mkdir -p "$XDG_CACHE_HOME/pi-goal/copies/$$-1/project"'`)
	inCopy(p, open(p, "."))
	assert.Regexp(t, fmt.Sprintf(`^total \d+\ndrwx------[^\n]* %d-\d+\n$`, os.Getpid()), p.Sh(`ls -l "$XDG_CACHE_HOME/pi-goal/copies"`))
}

func TestCopyingEndsWhenItIsCancelled(t *testing.T) {
	p := testenv.NewProject(t, testenv.Repository)
	w := open(p, ".")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := w.PrepareCopy(ctx, p.Scan(w), nil, time.Now())
	require.ErrorIs(t, err, context.Canceled)
	assert.Equal(t, p.Sh(contents), inCopy(p, w).Sh(contents))
}

// BenchmarkCopy reports the first copy of a project with 20,000 installed files, and getting it ready again, as multiples of cp -a.
func BenchmarkCopy(b *testing.B) {
	p := testenv.NewProject(b, testenv.Repository+"echo node_modules >> .gitignore")
	for i := range 20_000 {
		path := filepath.Join(p.Dir, "node_modules", fmt.Sprint("package", i/40), fmt.Sprint("lib", i/10%4), fmt.Sprint(i, ".js"))
		require.NoError(b, os.MkdirAll(filepath.Dir(path), 0o750))
		require.NoError(b, os.WriteFile(path, make([]byte, i%8*1000), 0o600))
	}
	p.Sh("sleep 2")
	w := open(p, ".")
	timed := func(work func()) time.Duration {
		p.Sh("sync")
		start := time.Now()
		work()
		return time.Since(start)
	}
	var plain, first, later time.Duration
	for round := 0; b.Loop(); round++ {
		plain += timed(func() { p.Sh(fmt.Sprint("cp -a . ../plain", round)) })
		w = open(p, ".")
		first += timed(func() { inCopy(p, w) })
		p.Sh("echo more >> a.txt")
		later += timed(func() { inCopy(p, w, scratch.Replacement{Path: "a.txt"}) })
	}
	b.ReportMetric(float64(first)/float64(plain), "first/cp")
	b.ReportMetric(float64(later)/float64(plain), "later/cp")
}
