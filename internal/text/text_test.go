package text_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-goal/internal/text"
)

func TestPlainLeavesNothingThatATerminalObeys(t *testing.T) {
	for hostile, plain := range map[string]string{
		"\x1b[31mred\x1b[0m":      "red",
		"\x1b]0;title\x07after":   "after",
		"torn \x1b]0;title":       "torn ]0;title",
		"a\r\nb\rc\u2028d\u0085e": "a\nb\nc\nd\ne",
		"\u009b2J\u202eevil\x00":  "2Jevil",
		"bad \xff byte\t表":        "bad \ufffd byte\t表",
	} {
		assert.Equal(t, plain, text.Plain(hostile))
	}
}

func TestCutsFallBetweenCharacters(t *testing.T) {
	assert.Equal(t, "一二…", text.Head("一二三四", 3))
	assert.Equal(t, "一二三", text.Head("一二三", 3))
	assert.Equal(t, "…三四", text.Tail("一二三四", 2))
	assert.Equal(t, "a b", text.Line(" a\n\tb ", 10))
	assert.Equal(t, "| a\n| [R1] b", text.Indent("a\r[R1] b\n", "| "))
}

func TestAFolderIsRemovedOnlyWhereItBeginsAPath(t *testing.T) {
	for printed, want := range map[string]string{
		"at /app/test/app/x.test.js:3":   "at test/app/x.test.js:3",
		"(file:///app/a.js) '/app/b.js'": "(a.js) 'b.js'",
		"${__dirname}/app/x /apps/x":     "${__dirname}/app/x /apps/x",
		`"Output":"\t/app/a.go:1"`:       `"Output":"\ta.go:1"`,
	} {
		assert.Equal(t, want, text.WithoutFolder(printed, "/app"))
	}
}

func TestAWindowsFolderIsStrippedInEachSpelling(t *testing.T) {
	printed := `C:\work\app\a.js C:/work/app/b.js file:///C:/work/app/c.js "C:\\work\\app\\d.js" C:\work\apple\e.js`
	assert.Equal(t, `a.js b.js c.js "d.js" C:\work\apple\e.js`, text.WithoutFolder(printed, `C:\work\app`))
}
