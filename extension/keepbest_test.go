// A seeded property of --keep-best and of restores, on real files: whatever happens, no state of them is lost, and nothing of the user's is undone.
package extension

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"pi-goal/audit"
	"pi-goal/internal/testenv"
	"pi-goal/session"
)

// A simDisk is a project whose measure is the number in one file, and whose check fails while another file is there.
type simDisk struct {
	testenv.Folder
	s *simulation
	// usersWords are all that the user has written, each into the file of its key.
	usersWords map[string]string
	// undone holds the worker's files as each undo found them, by the checkpoint that is said to bring them back.
	undone map[string]map[string]string
	edits  int
}

func (d *simDisk) dir() string {
	if d == nil {
		return ""
	}
	return d.Dir
}

func (d *simDisk) contents() map[string]string {
	all := map[string]string{}
	entries, err := os.ReadDir(d.Dir)
	require.NoError(d.s.t, err)
	for _, entry := range entries {
		if content, err := os.ReadFile(filepath.Join(d.Dir, entry.Name())); err == nil {
			all[entry.Name()] = string(content)
		}
	}
	return all
}

func (d *simDisk) workersFiles() map[string]string {
	files := d.contents()
	maps.DeleteFunc(files, func(name, _ string) bool {
		return name != "number" && name != "broken" && !strings.HasPrefix(name, "attempt")
	})
	return files
}

func (d *simDisk) run(script string) audit.Result {
	if script == "count" {
		// A benchmark takes long enough for the user to save a file meanwhile.
		if d.s.chance(2) {
			d.edit()
		}
		return audit.Result{Exit: new(0), Output: d.contents()["number"]}
	}
	if _, isBroken := d.contents()["broken"]; isBroken {
		return audit.Result{Exit: new(1)}
	}
	return audit.Result{Exit: new(0)}
}

// planWork returns the calls of one reply, and what happens while they run.
func (d *simDisk) planWork() ([]writingCall, func()) {
	if d == nil {
		return nil, func() {}
	}
	attempt := fmt.Sprintf("attempt%d.js", len(d.s.story))
	command := pick(&d.s.simHost, "make", "make", "make", "touch broken", "rm -f broken", "rm -f broken", "touch "+attempt, "echo tried >>results.tsv")
	return []writingCall{{Path: "number"}, {Text: command}}, func() {
		d.Write("number", strconv.Itoa(1+d.s.random.IntN(99)))
		if command != "make" {
			d.Sh(command)
		}
		if d.s.chance(3) {
			d.s.seen["a save while tools ran"] = true
			d.edit()
		}
		if d.s.chance(10) {
			d.commit()
		}
	}
}

func (d *simDisk) commit() {
	d.s.note("a commit")
	d.Sh("git add -A; git commit -q --allow-empty -m more")
}

// edit is the user's change to a file, which is old or new.
func (d *simDisk) edit() {
	d.edits++
	name := pick(&d.s.simHost, "main.js", "README.md", fmt.Sprintf("letter%d.md", d.edits), fmt.Sprintf("data%d.json", d.edits), fmt.Sprintf("new%d.js", d.edits))
	d.s.note("the user edits %s", name)
	d.usersWords[name] = fmt.Sprintf("edit %d", d.edits)
	d.Write(name, d.usersWords[name])
}

func (d *simDisk) disturb() {
	s := d.s
	switch s.random.IntN(16) {
	case 1:
		s.message()
	case 2:
		d.commit()
	case 3:
		s.note("esc")
		s.abort()
	case 4:
		s.typeCommand("pause")
	case 5:
		s.killHost()
	case 6:
		s.killPlugin()
	default:
		d.edit()
	}
}

func (d *simDisk) onStored(data session.Data) {
	d.s.onStored(data)
	event := gjson.ParseBytes(data.Event)
	if data.Type == "restored" && event.Get("undo").Exists() && !event.Get("done").Bool() {
		d.undone[d.s.plugin.branch.Goal.Timeline.Current().ID] = d.workersFiles()
		d.s.must(!d.s.aborted && !d.s.stopped, "a round was undone after the user's stop")
	}
	if event.Get("undoneFiles.left").Exists() {
		d.s.seen["an undo that left files"] = true
		d.s.must(!strings.Contains(event.Get("undoneFiles.undone").Raw, "results.tsv"), "the diary was undone")
	}
	if event.Get("undoneFiles.inHead").Bool() {
		d.s.seen["an undo of a commit"] = true
	}
	if data.Type == "undo_offered" {
		d.s.seen[event.Get("withheld.kind").Str] = true
	}
}

func (d *simDisk) checkUsersWords() {
	files := d.contents()
	for name, words := range d.usersWords {
		d.s.must(files[name] == words, "the user's %s is undone: it holds %q", name, files[name])
	}
}

// checkRestores restores the start twice: with nobody to ask, and with a user who saves a new file while the question is open.
func (d *simDisk) checkRestores() {
	d.s.stored = func(session.Data) {}
	restore := func(canAsk bool) (answer orders) {
		d.s.send("command/run", commandParams{facts: d.s.facts(), Text: "restore start", Idle: true, CanAsk: canAsk}, func(o orders) { answer = o })
		d.s.finish()
		return answer
	}
	// The user also saves a file while an audit runs, and no worker does.
	d.s.used = func(string) { d.edit() }
	d.s.typeCommand("audit")
	d.s.finish()
	d.s.used = func(string) {}
	d.edit()
	if answer := restore(false); answer.Refusal == "" {
		d.s.seen["a restore with nobody to ask"] = true
		assert.Contains(d.s.t, answer.Text, "may be your own", "seed %d", d.s.seed)
	}
	d.checkUsersWords()

	d.s.asked = func() { d.Write("late.js", "saved meanwhile") }
	defer func() { d.s.asked = nil }()
	answer := restore(true)
	assert.Contains(d.s.t, answer.Text, "late.js", "seed %d: %s", d.s.seed, answer.Refusal)
	assert.Equal(d.s.t, map[string]string{"number": "30\n", "main.js": "", "late.js": "saved meanwhile"}, d.contents(), "seed %d", d.s.seed)
}

// checkWayBack restores each round that was undone, and expects the files that the undo found.
func (d *simDisk) checkWayBack() {
	for id, before := range d.undone {
		d.s.send("command/run", commandParams{facts: d.s.facts(), Text: "restore " + id, Idle: true, CanAsk: true}, func(orders) {})
		d.s.finish()
		require.Equal(d.s.t, before, d.workersFiles(), "seed %d, checkpoint %s", d.s.seed, id)
	}
}

func TestKeepBestLosesNothing(t *testing.T) {
	seen := map[string]bool{}
	undone := 0
	for seed := range min(max(*sequences/25, 12), 300) {
		s := newSimulation(t, seed)
		d := &simDisk{Folder: testenv.NewFolder(t, t.TempDir()), s: s, usersWords: map[string]string{}, undone: map[string]map[string]string{}}
		s.disk, s.stored = d, d.onStored
		d.Sh("git init -q .; echo 30 >number; touch main.js; git add -A; git commit -qm start")
		s.typeCommand("--auto --measure count --at-most 0 --keep-best --check make Lower the number")
		s.advanceUntil(func() bool { return s.plugin.branch.Goal != nil })
		for range 300 {
			if s.chance(int(seed % 3)) {
				d.disturb()
			} else if !s.advance() {
				s.typeCommand("resume")
			}
			d.checkUsersWords()
		}
		s.abort()
		s.finish()
		d.checkUsersWords()
		d.checkRestores()
		d.checkWayBack()
		undone += len(d.undone)
		maps.Copy(seen, s.seen)
	}
	assert.Greater(t, undone, 10, "too few rounds were undone to show anything")
	reasons := strings.Join(slices.Collect(maps.Keys(seen)), "\n")
	for _, what := range []string{"an undo of a commit", "files_in_the_way", "a save while tools ran", "an undo that left files", "a restore with nobody to ask"} {
		assert.Contains(t, reasons, what)
	}
}
