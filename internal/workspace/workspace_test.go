// The fingerprint follows content and nothing else, and the user's repository is never touched.
package workspace_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-goal/internal/workspace"
)

const repository = "git init -q .; echo one > a.txt; echo '*.log' > .gitignore; git add -A; git commit -qm start; "

type project struct {
	testing.TB
	dir string
}

func newProject(tb testing.TB, script string) project {
	tb.Helper()
	home := tb.TempDir()
	for key, value := range map[string]string{
		"HOME": home, "XDG_CACHE_HOME": home + "/cache", "XDG_CONFIG_HOME": home + "/config", "GIT_CONFIG_NOSYSTEM": "1",
		"GIT_AUTHOR_NAME": "test", "GIT_AUTHOR_EMAIL": "test@example.invalid", "GIT_COMMITTER_NAME": "test", "GIT_COMMITTER_EMAIL": "test@example.invalid",
	} {
		tb.Setenv(key, value)
	}
	p := project{tb, filepath.Join(tb.TempDir(), "project")}
	require.NoError(tb, os.Mkdir(p.dir, 0o750))
	p.sh(script)
	return p
}

func (p project) sh(script string) string {
	cmd := exec.CommandContext(p.Context(), "sh", "-ec", script)
	cmd.Dir = p.dir
	out, err := cmd.CombinedOutput()
	require.NoError(p, err, "%s\n%s", script, out)
	return string(out)
}

func (p project) open(folder string) *workspace.Workspace {
	return workspace.Open(filepath.Join(p.dir, folder), "")
}

func (p project) scan(w *workspace.Workspace) workspace.Snapshot {
	snapshot, err := w.Scan(p.Context())
	require.NoError(p, err)
	return snapshot
}

func (p project) keep(w *workspace.Workspace, pins ...string) workspace.Baseline {
	kept, err := w.Keep(p.Context(), pins)
	require.NoError(p, err)
	loaded, err := w.Load(p.Context(), kept.ID)
	require.NoError(p, err)
	require.Equal(p, kept.Files, loaded.Files)
	return loaded
}

func (p project) since(w *workspace.Workspace, base workspace.Baseline) (changes []workspace.Change, described []string) {
	hidden, err := w.Hidden(p.Context(), base, func(string) bool { return true })
	require.NoError(p, err)
	changes, err = w.Since(p.Context(), base, p.scan(w), hidden)
	require.NoError(p, err)
	for _, change := range changes {
		described = append(described, string(change.Kind())+" "+change.Path)
	}
	return changes, described
}

func TestChangesAreSeenAndCanBeUndone(t *testing.T) {
	for name, c := range map[string]struct{ setup, folder, change, want string }{
		"an edit of the same size and time": {repository, ".", "cp -p a.txt ../was; echo two > a.txt; touch -r ../was a.txt", "changed a.txt"},
		"a monorepo's sibling":              {repository + "mkdir app lib", "app", "echo x > lib/b; echo x > app/ignored.log", "added lib/b"},
		"a nested repository, no commit":    {repository + "git init -q inner; echo x > inner/b", ".", "echo y > inner/b", "changed inner/b"},
		"a submodule":                       {repository + "mkdir sub; cd sub; " + repository + "cd ..; git add sub 2>&1", ".", "rm sub/a.txt", "removed sub/a.txt"},
		"a linked worktree":                 {repository + "git worktree add -q ../linked", "../linked", "echo x > ../linked/a.txt; echo y > b", "changed a.txt"},
		"no commit":                         {"git init -q .; echo x > a", ".", "echo y > a", "changed a"},
		"no repository":                     {"echo x > a; echo '*.log' > .gitignore", ".", "echo y > a; echo z > b.log", "changed a"},
		"uncommitted work at the start":     {repository + "echo dirty > a.txt; echo new > b", ".", "git checkout -q a.txt", "changed a.txt"},
		"odd names": {
			repository + `echo x > ./-rf; echo x > "it's a \"b\\"; echo x > 'new
line'; echo x > :名`, ".", `rm ./-rf it* new* :*`, "removed -rf|removed :名|removed it's a \"b\\|removed new\nline",
		},
		"a link":                   {repository + "ln -s a.txt link", ".", "rm link; ln -s /nowhere link", "changed link"},
		"a link to a folder":       {repository + "ln -s .. up", ".", "echo x > ../outside; rm up", "removed up"},
		"a binary":                 {repository + `printf 'a\0b' > bin`, ".", `printf 'a\0c' > bin`, "changed bin"},
		"the executable bit":       {repository + "chmod +x a.txt", ".", "chmod -x a.txt", "changed a.txt"},
		"a pipe is no file":        {repository, ".", "rm a.txt; mkfifo pipe", "removed a.txt"},
		"a commit":                 {repository, ".", "echo two > a.txt; git commit -qam two", "changed a.txt"},
		"assume-unchanged":         {repository, ".", "git update-index --assume-unchanged a.txt; echo two > a.txt", "changed a.txt"},
		"skip-worktree":            {repository, ".", "git update-index --skip-worktree a.txt; echo two > a.txt", "changed a.txt"},
		"a later exclude rule":     {repository, ".", "echo hide >> .git/info/exclude; mkdir hide; echo x > hide/b; echo x > hide/c.log", "added hide/b"},
		"untracked, then excluded": {repository, ".", "echo a.txt >> .git/info/exclude; git rm -q --cached a.txt; echo two > a.txt", "changed a.txt"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, c.setup)
			w := p.open(c.folder)
			base := p.keep(w)
			p.sh(c.change)

			changes, described := p.since(w, base)
			require.Equal(t, c.want, strings.Join(described, "|"))
			for _, change := range changes {
				p.sh(w.RestoreCommand(t.Context(), base, change))
			}
			changes, _ = p.since(w, base)
			assert.Empty(t, changes)
		})
	}
}

func TestTheFingerprintIsOfContentAlone(t *testing.T) {
	p := newProject(t, repository+"echo two > a.txt; echo new > b")
	fingerprint := p.scan(p.open(".")).Fingerprint
	for _, harmless := range []string{"touch a.txt", "git add -A", "git commit -qm more", "echo x > debug.log", "mkdir empty", "git clone -q . ../clone"} {
		p.sh(harmless)
		assert.Equal(t, fingerprint, p.scan(p.open(".")).Fingerprint, harmless)
	}
	assert.Equal(t, fingerprint, p.scan(p.open("../clone")).Fingerprint)
	p.sh("mv b c")
	assert.NotEqual(t, fingerprint, p.scan(p.open(".")).Fingerprint)
}

func TestAWarmScanSeesAnEditThatHidesItsTime(t *testing.T) {
	p := newProject(t, repository)
	time.Sleep(2100 * time.Millisecond) // Only a file this old is remembered.
	w := p.open(".")
	before := p.scan(w).Fingerprint
	p.sh("cp -p a.txt ../was; echo two > a.txt; touch -r ../was a.txt")
	assert.NotEqual(t, before, p.scan(w).Fingerprint)
}

func TestAVeryLargeFileIsComparedButNotKept(t *testing.T) {
	p := newProject(t, repository+"head -c 20000000 /dev/urandom > large")
	w := p.open(".")
	base := p.keep(w)
	p.sh("echo x >> large")

	changes, described := p.since(w, base)
	assert.Equal(t, []string{"changed large"}, described)
	assert.Empty(t, p.sh(`find "$HOME" -type f -size +1000k`))
	assert.Empty(t, w.RestoreCommand(t.Context(), base, changes[0]), "it would put a stand-in in the file's place")
}

func TestAPinnedFileIsKeptAlthoughIgnored(t *testing.T) {
	p := newProject(t, repository+"echo x > key.log; echo x > other.log")
	w := p.open(".")
	base := p.keep(w, "key.log")
	p.sh("echo y > key.log; echo y > other.log")

	_, described := p.since(w, base)
	assert.Equal(t, []string{"changed key.log"}, described)
}

func TestTheRepositoryIsLeftAloneAndRunsNothing(t *testing.T) {
	p := newProject(t, repository+`
		printf '#!/bin/sh\ntouch "%s/ran"\ncat\n' "$HOME" > "$HOME/trap"; chmod +x "$HOME/trap"
		for hook in post-index-change reference-transaction pre-commit; do cp "$HOME/trap" .git/hooks/$hook; done
		for key in core.fsmonitor filter.x.clean filter.x.smudge diff.external diff.x.textconv; do git config $key "$HOME/trap"; done
		echo '* filter=x diff=x' > .gitattributes; echo two > a.txt`)
	const listing = `find . -type f -exec cksum {} + | sort; ls -lR . .git`
	before := p.sh(listing)
	w := p.open(".")
	p.since(w, p.keep(w))
	w.Commit(t.Context())

	assert.Equal(t, before, p.sh(listing))
	assert.NoFileExists(t, os.Getenv("HOME")+"/ran")
}

func TestTheCacheIsPrivateAndPruned(t *testing.T) {
	p := newProject(t, repository)
	cache, err := os.UserCacheDir()
	require.NoError(t, err)
	stores := filepath.Join(cache, "pi-goal", "workspaces")
	w := p.open(".")
	base := p.keep(w)
	p.sh(`cd "` + stores + `"; mkdir old; touch -t 200001010000 old`)
	p.keep(w)

	assert.Regexp(t, `^total \d+\ndrwx------[^\n]*\n$`, p.sh(`ls -l "`+stores+`"`))
	require.NoError(t, os.RemoveAll(stores))
	_, err = w.Load(t.Context(), base.ID)
	require.ErrorContains(t, err, "no longer in")
}

func TestWithoutGitThereIsNoFingerprint(t *testing.T) {
	p := newProject(t, repository)
	t.Setenv("PATH", "")
	_, err := p.open(".").Scan(t.Context())
	require.ErrorContains(t, err, "git is not installed")
}

func TestTheSessionsOwnFileIsLeftOut(t *testing.T) {
	p := newProject(t, repository)
	w := workspace.Open(p.dir, filepath.Join(p.dir, "session.jsonl"))
	before := p.scan(w).Fingerprint
	p.sh("echo entry > session.jsonl")
	assert.Equal(t, before, p.scan(w).Fingerprint)
}

// newLargeProject commits 500 folders of 100 files, each named by its number.
func newLargeProject(b *testing.B) project {
	b.Helper()
	p := newProject(b, `for d in $(seq 500); do mkdir $d; for f in $(seq 100); do echo $d $f > $d/$f; done; done`)
	// Git and a scan both read a file again while it is too new for its timestamps to be trusted.
	time.Sleep(2100 * time.Millisecond)
	// A commit of this size would start git's garbage collection in the background, beside what is timed.
	p.sh("git init -q .; git add -A; git -c gc.auto=0 commit -qm start")
	return p
}

// BenchmarkWarmFingerprint reports a scan of 50,000 files, 20 of them changed, as a multiple of git status.
func BenchmarkWarmFingerprint(b *testing.B) {
	p := newLargeProject(b)
	w := p.open(".")
	p.scan(w)
	var ours, theirs time.Duration
	for b.Loop() {
		p.sh(`for d in $(seq 20); do echo more >> $d/1; done`)
		start := time.Now()
		p.sh("exec git status --porcelain")
		middle := time.Now()
		p.scan(w)
		ours, theirs = ours+time.Since(middle), theirs+middle.Sub(start)
	}
	b.ReportMetric(float64(ours)/float64(theirs), "×git-status")
}
