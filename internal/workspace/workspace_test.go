// The fingerprint follows content and nothing else.
package workspace_test

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-goal/internal/testenv"
	"pi-goal/internal/workspace"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// Scripts that follow [testenv.Repository].
const (
	// large writes a file that is one byte too large to be kept.
	large = "head -c 8388609 /dev/zero > large; "
	// sparse commits far/b, and leaves it out of the checkout.
	sparse = "mkdir far; echo 1 > far/b; git add -A; git commit -qm far; git sparse-checkout set near; "
)

func survey(p testenv.Project, w *workspace.Workspace) workspace.Baseline {
	base, err := w.Survey(p.Context())
	require.NoError(p, err)
	return base
}

func pathsOf(files workspace.Files) string {
	var paths []string
	for _, file := range files {
		paths = append(paths, file.Path)
	}
	return strings.Join(paths, " ")
}

func describe(changes []workspace.Change) string {
	var descriptions []string
	for _, change := range changes {
		description := string(change.Kind()) + " " + change.Path
		if change.Private {
			description += " (private)"
		}
		descriptions = append(descriptions, description)
	}
	return strings.Join(descriptions, ", ")
}

func TestTheFingerprintIsOfContentAlone(t *testing.T) {
	p := testenv.NewProject(t, testenv.Repository+"echo two > a.txt; echo new > b")
	fingerprint := p.Scan(p.Open(".")).Fingerprint
	for _, harmless := range []string{"touch a.txt", "git add -A", "git commit -qm more", "echo x > debug.log", "mkdir empty", "git clone -q . ../clone"} {
		p.Sh(harmless)
		assert.Equal(t, fingerprint, p.Scan(p.Open(".")).Fingerprint, harmless)
	}
	assert.Equal(t, fingerprint, p.Scan(p.Open("../clone")).Fingerprint)
	p.Sh("mv b c")
	assert.NotEqual(t, fingerprint, p.Scan(p.Open(".")).Fingerprint)
}

func TestAWarmScanSeesAnEditThatHidesItsTime(t *testing.T) {
	p := testenv.NewProject(t, testenv.Repository)
	time.Sleep(2100 * time.Millisecond) // Only a file this old is remembered.
	w := p.Open(".")
	before := p.Scan(w).Fingerprint
	p.Sh("cp -p a.txt ../was; echo two > a.txt; touch -r ../was a.txt")
	assert.NotEqual(t, before, p.Scan(w).Fingerprint)
}

func TestWithoutGitThereIsNoFingerprint(t *testing.T) {
	p := testenv.NewProject(t, testenv.Repository)
	t.Setenv("PATH", "")
	_, err := p.Open(".").Scan(t.Context())
	require.ErrorContains(t, err, "git is not installed")
}

func TestAPlainFolderCannotBeListedWithoutACache(t *testing.T) {
	p := testenv.NewProject(t, "touch a")
	t.Chdir(t.TempDir())
	t.Setenv("HOME", "")
	t.Setenv("XDG_CACHE_HOME", "")
	_, err := p.Open(".").Scan(t.Context())
	require.ErrorContains(t, err, "pi-goal's folder in your cache cannot be used")
}

func TestTheSessionsOwnFileIsLeftOut(t *testing.T) {
	p := testenv.NewProject(t, testenv.Repository+"mkdir sessions; ln -s sessions link")
	w := workspace.Open(p.Dir, filepath.Join(p.Dir, "link/session.jsonl"))
	before := p.Scan(w).Fingerprint
	p.Sh("echo entry > sessions/session.jsonl")
	assert.Equal(t, before, p.Scan(w).Fingerprint)
}

// BenchmarkWarmFingerprint reports a scan of 50,000 files, 20 of them changed, as a multiple of git status.
func BenchmarkWarmFingerprint(b *testing.B) {
	p := testenv.NewLargeProject(b)
	w := p.Open(".")
	p.Scan(w)
	var ours, theirs time.Duration
	for b.Loop() {
		p.Sh(`for d in $(seq 20); do echo more >> $d/1; done`)
		start := time.Now()
		p.Sh("exec git status --porcelain")
		middle := time.Now()
		p.Scan(w)
		ours, theirs = ours+time.Since(middle), theirs+middle.Sub(start)
	}
	b.ReportMetric(float64(ours)/float64(theirs), "×git-status")
}
