// Session files are read as they really arrive.
package session_test

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime/debug"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-goal/goal"
	"pi-goal/goal/task"
	"pi-goal/session"
	"pi-goal/view/report"
	"pi-goal/view/screen"
)

const header = `{"type":"session","version":3,"id":"s","cwd":"/project"}`

func entry(id, parent, rest string) string {
	return fmt.Sprintf(`{"id":%q,"parentId":%q,"timestamp":"2030-01-01T00:00:00.000Z",%s}`, id, parent, rest)
}

func ours(seq int, kind, event string) string {
	return fmt.Sprintf(`"type":"custom","customType":"pi-goal","data":{"v":1,"seq":%d,"type":%q,"event":%s}`, seq, kind, event)
}

const usage = `"usage":{"input":10,"cacheWrite":20,"cacheRead":5000,"output":30,"cost":{"total":0.5}}`

var (
	set   = ours(1, "set", `{"objective":"Fix it","rounds":10,"checkTimeout":600}`)
	lines = []string{
		header,
		entry("0", "", `"type":"message","message":{"role":"assistant",`+usage+`}`),
		entry("1", "0", set),
		entry("2", "1", `"type":"custom","customType":"other","data":{"v":99,"seq":2,`+usage+`}`),
		entry("3", "2", ours(2, "planned", `{"tasks":[{"id":"a","check":"make"}]}`)),
		entry("4", "3", `"type":"message","message":{"role":"assistant","content":"`+"\u2028"+`",`+usage+`}`),
		entry("5", "4", `"type":"compaction",`+usage),
		entry("6", "5", ours(3, "claimed", `{"id":"a"}`)),
	}
	clean = strings.Join(lines, "\n") + "\n"
)

func TestUntidyFilesReadLikeCleanOnes(t *testing.T) {
	for name, file := range map[string]string{
		"clean":                  clean,
		"CRLF":                   strings.ReplaceAll(clean, "\n", "\r\n"),
		"blank lines":            "\n" + strings.ReplaceAll(clean, "\n", "\n \n\n"),
		"a byte order mark":      "\uFEFF" + clean,
		"no last newline":        strings.TrimSpace(clean),
		"a torn last line":       clean + entry("7", "6", ours(4, "cleared", "{}"))[:130],
		"a line that is no JSON": strings.Replace(clean, lines[3], "\x00\x00garbage\n"+lines[3], 1),
		"a very long line":       strings.Replace(clean, "\u2028", strings.Repeat("long ", 2_000_000), 1),
		"records run together":   strings.Replace(clean, lines[3], entry("x", "1", `"type":"label"`)+entry("y", "x", `"type":"label"`)+"\n"+lines[3], 1),
	} {
		branch, err := session.Read(strings.NewReader(file), "")
		require.NoError(t, err, name)
		require.NoError(t, branch.Damage, name)
		assert.Equal(t, task.Active, branch.Goal.Tasks.StateOf(branch.Goal.Tasks.All()[0]), name)
		assert.Equal(t, goal.Spend{Tokens: 120, Cost: 1}, branch.Goal.Account.Spent, name)
	}
}

func TestDamageIsNeverShownAsAnotherState(t *testing.T) {
	for cause, file := range map[string]string{
		"gap":              strings.Replace(clean, `"seq":3`, `"seq":4`, 1),
		"update pi-goal":   strings.Replace(clean, `"v":1,"seq":2`, `"v":99,"seq":"of another shape"`, 1),
		"no format":        strings.Replace(clean, `"v":1,"seq":2`, `"seq":2`, 1),
		"unknown":          strings.Replace(clean, "claimed", "blessed", 1),
		"There is no task": strings.Replace(clean, `{"id":"a"}`, `{"id":"b"}`, 1),
		"cannot be read":   strings.Replace(clean, `{"id":"a"}`, `[]`, 1),
		"cut off":          strings.Replace(clean, lines[4]+"\n", lines[4], 1),
	} {
		branch, err := session.Read(strings.NewReader(file), "")
		require.NoError(t, err, cause)
		require.ErrorContains(t, branch.Damage, cause)
		assert.Nil(t, branch.Goal, cause)

		branch, err = session.Read(strings.NewReader(file+entry("7", "6", strings.Replace(set, `"seq":1`, `"seq":9`, 1))), "")
		require.NoError(t, err)
		require.NoError(t, branch.Damage, "a new goal gets past it")
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func TestUnreadableFilesGetAClearError(t *testing.T) {
	for cause, file := range map[string]io.Reader{
		"not a Pi session": strings.NewReader(`{"name": "package"}`),
		"UTF-8":            strings.NewReader("\xff\xfe{\x00\"\x00t\x00"),
		"form a loop":      strings.NewReader(header + "\n" + entry("a", "b", set) + "\n" + entry("b", "a", set)),
		"levels deep":      strings.NewReader(clean + strings.Repeat("[", 5_000_000)),
		"longer than":      endless{},
	} {
		_, err := session.Read(file, "")
		require.ErrorContains(t, err, cause)
	}
	_, err := session.Read(strings.NewReader(clean), "ghost")
	require.ErrorContains(t, err, `no entry "ghost"`)
}

func TestASessionOfAnOlderPiHasNoGoal(t *testing.T) {
	branch, err := session.Read(strings.NewReader(`{"type":"session","id":"s"}`+"\n"+`{"type":"message","message":{"role":"user"}}`), "")
	require.NoError(t, err)
	assert.Equal(t, new(session.Branch), branch)
}

func FuzzRead(f *testing.F) {
	f.Add(clean)
	for _, more := range []string{
		ours(4, "verified", `{"id":"a","evidence":{"command":"make","exit":0}}`), ours(4, "started", `{"cause":"retry","wait":3}`),
		ours(4, "audited", `{"faults":["x"],"ruling":{"points":[{"id":"R1","met":"yes"}]}}`), ours(4, "stopped", `{"reason":"user"}`),
	} {
		f.Add(clean + entry("7", "6", more))
	}
	f.Fuzz(func(t *testing.T, file string) {
		branch, err := session.Read(strings.NewReader(file), "")
		if err != nil || branch.Goal == nil {
			return
		}
		require.NoError(t, branch.Damage)
		require.Len(t, branch.Goal.Tasks.InDependencyOrder(), branch.Goal.Tasks.Len())
		require.NotContains(t, screen.Status(branch.Goal, screen.Live{})+report.Markdown(branch.Goal, true, nil, nil), "\x1b")
	})
}

// BenchmarkReplay shows how time and memory grow with the events, and with the tasks.
func BenchmarkReplay(b *testing.B) {
	for _, size := range [][2]int{{200, 1000}, {200, 10_000}, {2000, 10_000}} {
		tasks, events := size[0], size[1]
		file := []string{header, entry("1", "", set)}
		for seq := 2; seq <= events; seq++ {
			kind, event := "verified", `{"id":"t%d","evidence":{"command":"make %[1]d","exit":1}}`
			if seq-2 < tasks {
				kind, event = "planned", `{"tasks":[{"id":"t%d","check":"make %[1]d"}]}`
			}
			file = append(file, entry(fmt.Sprint(seq), fmt.Sprint(seq-1), ours(seq, kind, fmt.Sprintf(event, seq%tasks))))
		}
		whole := strings.Join(file, "\n")
		b.Run(fmt.Sprintf("tasks=%d/events=%d", tasks, events), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				branch, err := session.Read(strings.NewReader(whole), "")
				require.NoError(b, err)
				require.NoError(b, branch.Damage)
			}
		})
	}
}

// BenchmarkDependencyEdits replays one change of dependencies for each task of a chain.
func BenchmarkDependencyEdits(b *testing.B) {
	for _, tasks := range []int{200, 2000} {
		file := []string{header, entry("1", "", set)}
		for _, needs := range []string{`"t%[2]d"`, `"t%[2]d","t0"`} {
			for i := range tasks {
				seq := len(file)
				dependencies := fmt.Sprintf(needs, i, i-1)
				if i < 2 {
					dependencies = ""
				}
				event := fmt.Sprintf(`{"tasks":[{"id":"t%d","check":"make","depends_on":[%s]}]}`, i, dependencies)
				file = append(file, entry(fmt.Sprint(seq), fmt.Sprint(seq-1), ours(seq, "planned", event)))
			}
		}
		whole := strings.Join(file, "\n")
		b.Run(fmt.Sprint("tasks=", tasks), func(b *testing.B) {
			for b.Loop() {
				branch, err := session.Read(strings.NewReader(whole), "")
				require.NoError(b, err)
				require.NoError(b, branch.Damage)
			}
		})
	}
}

// BenchmarkLongLine reports the memory that a process holds after reading one long line, as a multiple of the line.
func BenchmarkLongLine(b *testing.B) {
	for _, megabytes := range []int{25, 255} {
		b.Run(fmt.Sprint(megabytes, "MiB"), func(b *testing.B) {
			megabyte := strings.Repeat(`xxxxxx\n`, 1<<17)
			for b.Loop() {
				parts := []io.Reader{strings.NewReader(header + "\n" + `{"type":"custom_message","id":"1","content":"`)}
				for range megabytes {
					parts = append(parts, strings.NewReader(megabyte))
				}
				debug.FreeOSMemory()
				before := residentKB(b)
				_, err := session.Read(io.MultiReader(append(parts, strings.NewReader(`"}`))...), "")
				require.NoError(b, err)
				b.ReportMetric((residentKB(b)-before)/1024/float64(megabytes), "×line")
			}
		})
	}
}

func residentKB(b *testing.B) float64 {
	b.Helper()
	out, err := exec.CommandContext(b.Context(), "ps", "-o", "rss=", "-p", fmt.Sprint(os.Getpid())).Output()
	require.NoError(b, err)
	kilobytes, err := strconv.ParseFloat(strings.TrimSpace(string(out)), 64)
	require.NoError(b, err)
	return kilobytes
}
