// These tests run the real plugin under a simulated host, against a scripted model. Beside its own assertions,
// each story must give the transcript that testdata holds for it. This file is the runner.
package transcripts_test

import (
	"context"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-goal/e2e/pi"
	. "pi-goal/e2e/story"
)

var (
	rewrite = flag.Bool("rewrite", false, "write the transcripts in testdata again")
	inPi    = flag.Bool("pi", false, "tell the stories in real Pi, with their assertions but without transcripts")
)

// A story may add these variables to its environment.
const (
	// showInstructions makes the transcript hold the models' fixed instructions whole.
	showInstructions = "SHOW_INSTRUCTIONS=1"
	// reportMoves has the host say that a branch was reached with /tree. The plugin then looks
	// at the files in the background, so the story must wait for what that shows.
	reportMoves = "REPORT_MOVES=1"
)

func TestMain(m *testing.M) { pi.RunTests(m.Run) }

// simulators builds the simulated host and npm, and returns their folder.
var simulators = sync.OnceValues(func() (string, error) {
	dir := filepath.Join(pi.Root(), "build", "simulated")
	build := exec.CommandContext(context.Background(), "go", "build", "-trimpath", "-buildvcs=false", "-o", dir+"/", "./host", "./npm")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, out)
	}
	return dir, listSource()
})

// listSource reads each folder of the source. These tests import none of the plugin,
// and Go would reuse their result after a change to it if they had not looked at its files.
func listSource() error {
	return filepath.WalkDir(pi.Root(), func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && slices.Contains([]string{".git", "node_modules", "build", "dist"}, entry.Name()) && entry.IsDir() {
			return filepath.SkipDir
		}
		return err
	})
}

func tell(t *testing.T) *Story {
	t.Helper()
	t.Parallel()
	simulated, err := simulators()
	require.NoError(t, err)
	if *inPi {
		return New(t, t.TempDir())
	}
	// With fixed dates, commits have the same IDs in every run. Programs that live so briefly need collect little garbage.
	s := New(t, folderOfFixedLength(t), "GIT_AUTHOR_DATE=2020-01-01T00:00Z", "GIT_COMMITTER_DATE=2020-01-01T00:00Z", "GOGC=400")
	s.Host = filepath.Join(simulated, "host")
	s.Transcript = filepath.Join(s.Dir, "transcript")
	s.Env = append(s.Env, "TRANSCRIPT="+s.Transcript, "PATH="+strings.Join([]string{simulated, pi.Tool(""), os.Getenv("PATH")}, ":"))
	t.Cleanup(func() {
		s.Quit()
		// Other systems keep the cache elsewhere, and their tools print other words.
		if runtime.GOOS == "linux" {
			compareTranscript(s)
		}
	})
	return s
}

// endPlugin signals the plugin and waits until another runs, so that what follows is recorded in one order.
func endPlugin(s *Story, signal syscall.Signal) {
	ended := s.SignalPlugin(signal)
	s.Eventually("another plugin runs", func() bool {
		plugins := s.Client().Plugins(s.Ctx)
		return len(plugins) == 1 && plugins[0] != ended
	})
	s.Call("get_state", nil) // The simulated host answers once that plugin is ready.
}

// folderOfFixedLength makes a temporary folder. The plugin wraps and shortens texts that hold
// its path, so the path is as long on every machine.
func folderOfFixedLength(t *testing.T) string {
	t.Helper()
	const length = 90
	parent, err := os.MkdirTemp("", "") // The test's own folder has the test's name in it.
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, os.RemoveAll(parent)) })
	parent, err = filepath.EvalSymlinks(parent)
	require.NoError(t, err)
	require.Less(t, len(parent), length, "TMPDIR is too long")
	dir := filepath.Join(parent, strings.Repeat("x", length-len(parent)))
	require.NoError(t, os.Mkdir(dir, 0o750))
	return dir
}

var (
	wordStart = regexp.MustCompile(`[A-Z][a-z]+`)
	notInName = regexp.MustCompile(`[^a-z0-9/]+`)
)

// transcriptOf returns the file for a test: TestAPass/in_round_1 has a-pass/in-round-1.txt.
func transcriptOf(test string) string {
	words := strings.ToLower(wordStart.ReplaceAllString(strings.TrimPrefix(test, "Test"), " $0 "))
	var path []string
	for part := range strings.SplitSeq(notInName.ReplaceAllString(words, "-"), "/") {
		path = append(path, strings.Trim(part, "-"))
	}
	return filepath.Join("testdata", filepath.Join(path...)+".txt")
}

func compareTranscript(s *Story) {
	recorded, err := os.ReadFile(s.Transcript)
	require.NoError(s, err)
	got := normalize(string(recorded), s.Dir)
	if !slices.Contains(s.Env, showInstructions) {
		got = withoutBoilerplate(got)
	}
	got = shorten(got)
	file := transcriptOf(s.Name())
	if *rewrite {
		require.NoError(s, pi.WriteFiles(".", map[string]string{file: got}))
		return
	}
	want, _ := os.ReadFile(file) // A story without a transcript fails below.
	if got != string(want) {
		s.Errorf("%s differs. If the change is meant, run go test ./transcripts -rewrite.\n%s", file, diff.Diff(file, want, "now", []byte(got)))
	}
}
