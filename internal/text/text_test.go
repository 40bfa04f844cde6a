package text_test

import (
	"strings"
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

func TestAWindowsFolderIsMovedInEachSpelling(t *testing.T) {
	script := `C:\work\app\a C:/work/app/b "C:\\work\\app\\c" /c/work/app/d C:\work\apple`
	assert.Equal(t, `D:\copy\a D:/copy/b "D:\\copy\\c" /d/copy/d C:\work\apple`, text.MoveFolder(script, `C:\work\app`, `D:\copy`))
}

func TestGitBashGetsAPathWithColons(t *testing.T) {
	folders := []string{`D:\copy\.venv\Scripts`, "", `C:\Program Files\nodejs\`}
	assert.Equal(t, "/mingw64/bin:/usr/bin:/d/copy/.venv/Scripts:/c/Program Files/nodejs/", text.GitBashPath(folders))
}

func TestAnExcerptKeepsAFailureThatATableFollows(t *testing.T) {
	before := strings.Repeat("ok  throws a TypeError in src/error.js\n", 50)
	table := strings.Repeat("src/errors.js | 100 | 100\n", 80) + "Total 97%"
	for _, failure := range []string{"FAIL sum", "[FAILED] sum", "not ok 3 - sum", "  ✗ sum", "TypeError: sum is not a function", "sum.c:3: error: no", "Assertion failed", "AssertionError [ERR_ASSERTION]: 5"} {
		excerpt := text.Excerpt(before+failure+"\nwant 5\n"+table, 400)
		assert.True(t, strings.HasPrefix(excerpt, failure+"\nwant 5\n"), excerpt)
		assert.True(t, strings.HasSuffix(excerpt, "Total 97%"), excerpt)
		assert.Equal(t, excerpt, text.Excerpt(excerpt, 400))
		assert.Contains(t, text.Excerpt(excerpt, 100), failure, "a second cut keeps it too")
	}
	assert.Equal(t, "…Total 97%", text.Excerpt(before+table, 9), "no line reports a failure")
	assert.Equal(t, "…s\nFAIL sum", text.Excerpt(before+"FAIL sum", 10), "the end has the failure")
}
