package secret_test

import (
	"flag"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"pi-goal/internal/secret"
	"pi-goal/internal/testenv"
)

// BenchmarkMask reports how the time grows with ten times the text, where 10 is linear, and with a hundred times the secrets.
func BenchmarkMask(b *testing.B) {
	code, err := os.ReadFile("../workspace/scan.go")
	require.NoError(b, err)
	shared := strings.Repeat("a", 200)
	withValues := func(count int) *secret.Masker {
		keys := testenv.NewKeys(1)
		var values []secret.Value
		for range count / 2 {
			values = append(values, secret.Value{File: ".env", Text: keys.Password()}, secret.Value{File: ".env", Text: shared + keys.Password()})
		}
		return secret.New("", values)
	}
	few, many := withValues(10), withValues(1000)
	for name, unit := range map[string]string{
		"code":           string(code),
		"near values":    "a",
		"near tokens":    "eyJ-sk-",
		"near URLs":      "://a:b",
		"near key files": "PRIVATE KEY-----" + strings.Repeat("A", 40),
		"near names":     "token=" + strings.Repeat("a1", 8) + ".",
		"escapes":        `\\\"%41#95;`,
		"keys":           testenv.NewKeys(2).GitHub() + " ",
	} {
		b.Run(name, func(b *testing.B) {
			const size = 400_000
			long := strings.Repeat(unit, 10*size/len(unit))
			var short, longer, withMany time.Duration
			for b.Loop() {
				short += timeToMask(few, long[:size])
				longer += timeToMask(few, long)
				withMany += timeToMask(many, long[:size])
			}
			b.ReportMetric(float64(longer)/float64(short), "x/10xText")
			b.ReportMetric(float64(withMany)/float64(short), "x/100xSecrets")
			b.ReportMetric(float64(b.N*len(long))/1e6/longer.Seconds(), "MB/s")
		})
	}
}

func timeToMask(masker *secret.Masker, text string) time.Duration {
	began := time.Now()
	masker.Mask(text)
	return time.Since(began)
}

var history = flag.String("history", "", "a repository whose last 200 commits TestMasksInHistory reads")

// TestMasksInHistory lists each distinct line of a repository's recent patches in which a shape is masked, for a reader to judge.
func TestMasksInHistory(t *testing.T) {
	if *history == "" {
		t.Skip("give -history DIR")
	}
	patches, err := exec.CommandContext(t.Context(), "git", "-C", *history, "log", "--patch", "--no-merges", "-200", "HEAD").Output()
	require.NoError(t, err)
	lines := strings.Split(string(patches), "\n")
	seen := map[string]bool{}
	for i, masked := range strings.Split(secret.New("", nil).Mask(string(patches)), "\n") {
		if line := lines[i]; masked != line && !seen[line[1:]] {
			seen[line[1:]] = true
			at := max(strings.Index(masked, "[secret")-60, 0)
			t.Logf("%.160s", line[at:])
		}
	}
	t.Log(len(seen), "distinct lines masked, of", len(lines))
}
