package extension

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"pi-goal/goal/timeline"
	"pi-goal/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// BenchmarkKeepTask reports what keeping its files adds to a done under --fresh, as a multiple of git status.
func BenchmarkKeepTask(b *testing.B) {
	for name, project := range map[string]func(*testing.B) testenv.Project{
		"50,000 files": func(b *testing.B) testenv.Project { b.Helper(); return testenv.NewLargeProject(b) },
		"a few files":  func(b *testing.B) testenv.Project { b.Helper(); return testenv.NewProject(b, testenv.Repository) },
	} {
		b.Run(name, func(b *testing.B) {
			p := project(b)
			files := openFiles(p.Dir, "")
			base, err := files.Keep(b.Context(), nil)
			require.NoError(b, err)
			tracker := fileTracker{files: files, baseline: base.ID, lastKept: timeline.Checkpoint{Files: timeline.Files{Kept: base.ID}}}
			var ours, gits time.Duration
			for task := 0; b.Loop(); task++ {
				p.Sh(fmt.Sprintf("echo %d | tee a.txt > new%[1]d.txt", task))
				began := time.Now()
				p.Sh("git --no-optional-locks status --porcelain")
				gits += time.Since(began)
				// A done scans the files whether or not it keeps them.
				now, err := files.Scan(b.Context())
				require.NoError(b, err)
				began = time.Now()
				tracker.changesTo(b.Context(), now)
				tracker.lastKept.Files = *tracker.keepTask(b.Context(), now)
				ours += time.Since(began)
			}
			b.ReportMetric(float64(ours)/float64(gits), "x-git-status")
		})
	}
}
