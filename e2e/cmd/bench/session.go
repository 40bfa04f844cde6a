package main

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// writeSession writes 100,000 entries: a goal of 100 tasks, then work in which
// every tenth entry is pi-goal's, and near the end a compaction.
//
// Its entries follow a recorded session's in kind and key order: shapes that Pi
// never writes skew the time of its walks over the branch.
func writeSession(t trial, textBytes int) string {
	const (
		entries = 100_000
		stamp   = `"timestamp":"2030-01-01T00:00:00.000Z"`
		sent    = `"timestamp":1893456000000`
		usage   = `"usage":{"input":90,"output":10,"cacheRead":0,"cacheWrite":0,"totalTokens":100,"cost":{"input":0,"output":0,"cacheRead":0,"cacheWrite":0,"total":0}}`
	)
	path := filepath.Join(t.Dir, "large.jsonl")
	file := must(os.Create(path))
	defer file.Close()
	out := bufio.NewWriter(file)
	fmt.Fprintf(out, `{"type":"session","version":3,"id":"01a2af00-81c9-70b8-9e63-19d07e6ba136",%s,"cwd":%q}`+"\n", stamp, t.Project)

	var tasks []string
	for i := range 100 {
		tasks = append(tasks, fmt.Sprintf(`{"id":%q,"check":"true"}`, id(i)))
	}
	content := fmt.Sprintf(`"content":[{"type":"text","text":%q}]`, strings.Repeat("word ", textBytes/5))
	seq := 0
	for i, parent := 0, "null"; i < entries; i, parent = i+1, fmt.Sprintf(`"%08x"`, i) {
		link := fmt.Sprintf(`"id":"%08x","parentId":%s,%s`, i, parent, stamp)
		entry := func(kind string, fields ...string) {
			fmt.Fprintf(out, `{"type":%q,%s}`+"\n", kind, strings.Join(fields, ","))
		}
		ours := func(kind, event string) {
			seq++
			entry("custom", fmt.Sprintf(`"customType":"pi-goal","data":{"v":1,"seq":%d,"type":%q,"event":%s}`, seq, kind, event), link)
		}
		message := func(role string, fields ...string) {
			entry("message", link, fmt.Sprintf(`"message":{"role":%q,%s}`, role, strings.Join(fields, ",")))
		}
		switch {
		case i == 0:
			entry("model_change", link, `"provider":"scripted","modelId":"worker"`)
		case i == 1:
			entry("thinking_level_change", link, `"thinkingLevel":"off"`)
		case i == 3:
			ours("set", fmt.Sprintf(`{"objective":%q,"rounds":10,"checkTimeout":600,"dir":%q}`, objective, t.Project))
		case i == 4:
			entry("custom_message", `"customType":"pi-goal","content":"The message above is now your goal.","display":false`, link)
		case i == 6:
			ours("planned", `{"tasks":[`+strings.Join(tasks, ",")+`]}`)
		case i == entries-5:
			entry("compaction", link, fmt.Sprintf(`"summary":"Work was done.","firstKeptEntryId":%s,"tokensBefore":1`, parent))
		case i == entries-2:
			ours("stopped", `{"reason":"unmet","detail":""}`)
		case i%10 == 0:
			ours("claimed", fmt.Sprintf(`{"id":%q}`, id(i/10%100)))
		case i%2 == 1:
			message("assistant", content, `"api":"openai-completions","provider":"scripted","model":"worker"`, usage,
				`"stopReason":"stop"`, sent, `"rawStopReason":"stop","durationMs":1,"thinkingLevel":"off"`)
		default:
			message("user", content, sent)
		}
	}
	check(out.Flush())
	check(file.Sync()) // or the disk would be busy during the measurement
	return path
}
