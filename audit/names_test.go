// How the paths and patterns that a user types are read.
package audit

import (
	"testing"

	"pi-goal/internal/workspace"
	"pi-goal/internal/workspace/store"

	"github.com/stretchr/testify/assert"
)

func TestWhichNamedFilesAreSpecifications(t *testing.T) {
	w := store.Of(workspace.Open(t.TempDir(), ""))
	for objective, want := range map[string][]string{
		"Implement @spec.md.":                    {"spec.md"},
		"Follow docs/plan.md, then fix src/a.js": {"docs/plan.md"},
		"按照spec.md实现":                            {"spec.md"},
		`Do as @"my spec.txt" says`:              {"my spec.txt"},
		"Update the README.md":                   nil,
		"Add an example to docs/use.md":          nil,
	} {
		var specs []string
		for _, m := range mentions(w, objective) {
			if m.isSpec {
				specs = append(specs, m.path)
			}
		}
		assert.Subset(t, specs, want, objective)
		assert.Equal(t, want == nil, specs == nil, objective)
	}
}

func TestWhatAGlobCovers(t *testing.T) {
	w := store.Of(workspace.Open(t.TempDir(), ""))
	for typed, files := range map[string][2]string{ // one that it covers, and one that it does not
		"test": {"test/deep/a.js", "tests/a.js"}, "./test/": {"test/a.js", "src/test"}, "@test": {"test/a", "a"},
		"**/*_test.go": {"a_test.go", "a.go"}, "*.snap": {"a.snap", "x/a.snap"}, "app/[id]": {"app/[id]/a.ts", "app/x/a.ts"},
		"{a,b}/*": {"b/c/d", "c/d"}, w.Root() + "/test": {"test/a", "a"},
	} {
		g := globsOf(w, []string{typed})[0]
		assert.Equal(t, [2]bool{true, false}, [2]bool{g.covers(files[0]), g.covers(files[1])}, typed)
	}
}
