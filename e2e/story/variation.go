package story

import (
	"flag"
	"path"
	"slices"
	"strings"
	"testing"
)

var all = flag.Bool("all", false, "also run the further variations in real Pi")

// Variation skips a test unless -all is given, because each start of Pi takes a second and another test of its kind always runs.
// In a table, the cases that are named as representatives are those that always run.
func Variation(t *testing.T, representatives ...string) {
	t.Helper()
	name := strings.ReplaceAll(path.Base(t.Name()), "_", " ")
	if !*all && !slices.Contains(representatives, name) {
		t.Skip("only with -all")
	}
}
