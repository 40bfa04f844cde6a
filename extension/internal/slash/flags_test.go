// Each row of the table of flags is complete, and the manual, the help and completion agree with it.
package slash

import (
	"os"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEachFlagIsCompleteAndInTheManual(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/reference.md")
	require.NoError(t, err)
	for i, f := range flags {
		assert.Same(t, &flags[i], findFlag(f.name), "%s has two rows", f.name)
		assert.NotNil(t, f.takes, f.name)
		assert.NotEmpty(t, f.verbs, f.name)
		assert.NotEmpty(t, f.help, f.name)
		isDescribed := regexp.MustCompile("`" + f.name + "[` ]").Match(manual)
		assert.True(t, isDescribed, "describe %s in docs/reference.md", f.name)
	}
}

func TestTheHelpNamesOnlyFlagsThatExist(t *testing.T) {
	const ofReport, ofDiff = "--to", "--stat"
	for _, name := range regexp.MustCompile(`--[a-z-]+`).FindAllString(Usage(), -1) {
		assert.True(t, name == ofReport || name == ofDiff || findFlag(name) != nil, name)
	}
}

func TestCompletionOffersAFlagWhereTheParserReadsOne(t *testing.T) {
	beforeFlag := regexp.MustCompile("(?i)" + BeforeFlag())
	for before, isFlag := range map[string]bool{
		"":                               true,
		"edit ":                          true,
		"Resume --cost=$5 ":              true,
		`accept --ignore 'a b' --fresh `: true,
		`edit --check "make test" `:      true,
		"Fix the ":                       false,
		`--check "make test" Fix the `:   false,
		"-- ":                            false,
	} {
		command, err := Parse(before + "--auto")
		assert.Equal(t, isFlag, err == nil && command.Has("--auto"), "parsing after %q", before)
		assert.Equal(t, isFlag, beforeFlag.MatchString(before), "completion after %q", before)
	}
}

func TestEachCompletionFitsEightyColumns(t *testing.T) {
	const room = 44 // what Pi leaves for a description
	for _, word := range append(Verbs(), Flags()...) {
		assert.LessOrEqual(t, len(word.Description), room, word.Name)
	}
}
