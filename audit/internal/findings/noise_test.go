package findings_test

import (
	"flag"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

var history = flag.String("history", "", "print the findings of each commit of this repository")

// TestNoise is for tuning the tables on real changes, which someone must then read.
func TestNoise(t *testing.T) {
	if *history == "" {
		t.Skip("only with -history")
	}
	git := func(args ...string) string {
		out, _ := exec.CommandContext(t.Context(), "git", append([]string{"-C", *history}, args...)...).Output() // An absent file is empty.
		return string(out)
	}
	commits := strings.Fields(git("rev-list", "--reverse", "--min-parents=1", "--max-parents=1", "HEAD"))
	require.NotEmpty(t, commits)
	for _, commit := range commits {
		var edits []edit
		for path := range strings.FieldsFuncSeq(git("diff", "--name-only", "--no-renames", "-z", commit+"^", commit), func(r rune) bool { return r == 0 }) {
			edits = append(edits, edit{path, git("show", commit+"^:"+path), git("show", commit+":"+path)})
		}
		fmt.Printf("== %s (%d files)\n%s\n", strings.TrimSpace(git("log", "-1", "--format=%s", commit)), len(edits), scan(nil, edits...))
	}
}
