package audit_test

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"pi-goal/goal"
)

// BenchmarkAuditOfOneLineEdits audits a one-line edit to each of many files of Go's own source.
func BenchmarkAuditOfOneLineEdits(b *testing.B) {
	for _, c := range []struct {
		folder string
		files  int
	}{{"net/http", 71}, {".", 710}, {".", 5000}} {
		b.Run(fmt.Sprint(c.files), func(b *testing.B) {
			s := newStory(b, b.TempDir())
			sources := goSource(b, filepath.Join(strings.TrimSpace(s.Sh("go env GOROOT")), "src", c.folder), c.files)
			for path, content := range sources {
				s.Write(path, content)
			}
			s.set(goal.Contract{})
			for path, content := range sources {
				middle := strings.LastIndex(content[:len(content)/2], "\n") + 1
				s.Write(path, content[:middle]+"var edited = 1\n"+content[middle:])
			}
			for b.Loop() {
				event, err := s.auditor().Audit(context.Background())
				require.NoError(b, err)
				require.NotNil(b, event.Ruling)
			}
		})
	}
}

// BenchmarkAuditAfterStart audits honest work with a new test, in a project with one old failing test. It reports the
// audit's time, which holds that of making the copy, as a multiple of one plain run of the suite.
func BenchmarkAuditAfterStart(b *testing.B) {
	var plain, audited time.Duration
	for b.Loop() {
		s := newStory(b, b.TempDir())
		s.Write("package.json", testScript("node --test"), "sum.js", library, oldRedFile, oldRed)
		s.Write(testFile, testsOf("is slow", "require('crypto').pbkdf2Sync('a', 'b', 1e7, 32, 'sha256')"))
		s.set(auto)
		s.start()
		s.Write("sum.js", summing, "test/new.test.js", testsOf("sums", "sum(2, 3) === 5"))

		began := time.Now()
		s.Sh("! npm test")
		plain += time.Since(began)
		began = time.Now()
		s.passes()
		audited += time.Since(began)
		s.copy.RemoveCopy()
	}
	b.ReportMetric(float64(audited)/float64(plain), "audit/run")
}

func goSource(b *testing.B, dir string, count int) map[string]string {
	b.Helper()
	sources := map[string]string{}
	require.NoError(b, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || len(sources) == count || entry.IsDir() || filepath.Ext(path) != ".go" {
			return err
		}
		content, err := os.ReadFile(path)
		sources[strings.TrimPrefix(path, dir)] = string(content)
		return err
	}))
	require.Len(b, sources, count)
	return sources
}
