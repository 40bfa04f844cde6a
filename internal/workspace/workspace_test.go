// The fingerprint follows content and nothing else.
package workspace_test

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-goal/internal/testenv"
	"pi-goal/internal/workspace"
)

func TestMain(m *testing.M) { testenv.Main(m) }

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

func TestTheSessionsOwnFileIsLeftOut(t *testing.T) {
	p := testenv.NewProject(t, testenv.Repository)
	w := workspace.Open(p.Dir, filepath.Join(p.Dir, "session.jsonl"))
	before := p.Scan(w).Fingerprint
	p.Sh("echo entry > session.jsonl")
	assert.Equal(t, before, p.Scan(w).Fingerprint)
}

func TestAPathThroughALinkLiesInTheWorkspace(t *testing.T) {
	p := testenv.NewProject(t, "mkdir src; ln -s . ../above; ln -s project/src ../part; ln -s ../.. src/out")
	w := p.Open(".")
	for typed, want := range map[string]string{
		"above/project/src/new.js": "src/new.js",
		"above/project/src/*.js":   "src/*.js",
		"part/a.js":                "src/a.js",
		"above/project/src/out":    "src/out",
		"above/other":              "../above/other",
	} {
		assert.Equal(t, want, workspace.FromRoot(w, filepath.Join(p.Dir, "..", typed)))
	}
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
