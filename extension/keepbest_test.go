// A seeded property of --keep-best, on real files: whatever happens, no state of them is lost, and nothing of the user's is undone.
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
		if !d.s.toolsRun() && d.s.chance(2) {
			d.edit()
		}
		return audit.Result{Exit: new(0), Output: d.contents()["number"]}
	}
	if _, isBroken := d.contents()["broken"]; isBroken {
		return audit.Result{Exit: new(1)}
	}
	return audit.Result{Exit: new(0)}
}

// work is what the worker does in one reply.
func (d *simDisk) work() {
	d.Write("number", strconv.Itoa(1+d.s.random.IntN(99)))
	switch d.s.random.IntN(20) {
	case 0, 1:
		d.Write("broken", "")
	case 2, 3, 4, 5:
		require.NoError(d.s.t, os.RemoveAll(filepath.Join(d.Dir, "broken")))
	case 6, 7, 8:
		d.Write(fmt.Sprintf("attempt%d.js", len(d.s.story)), "")
	}
	if d.s.chance(1) {
		d.commit()
	}
}

func (d *simDisk) commit() {
	d.s.note("a commit")
	d.Sh("git add -A; git commit -q --allow-empty -m more")
}

// edit is the user's change to a file, which is old or new.
func (d *simDisk) edit() {
	d.edits++
	name := pick(&d.s.simHost, "main.js", fmt.Sprintf("notes%d.md", d.edits), fmt.Sprintf("new%d.js", d.edits))
	d.s.note("the user edits %s", name)
	d.usersWords[name] = fmt.Sprintf("edit %d", d.edits)
	d.Write(name, d.usersWords[name])
}

// toolsRun reports whether the worker's tools may be at work. Nobody can tell whose a change is then.
func (s *simulation) toolsRun() bool {

	return s.running && (s.toolsAreDue || (s.plugin.afterTools == nil && s.requests > 0))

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
		if !s.toolsRun() {
			d.edit()
		}
	}
}

func (d *simDisk) onStored(data session.Data) {
	d.s.onStored(data)
	event := gjson.ParseBytes(data.Event)
	if data.Type == "restored" && event.Get("undo").Exists() && !event.Get("done").Bool() {
		d.undone[d.s.plugin.branch.Goal.CurrentCheckpoint().ID] = d.workersFiles()
		d.s.must(!d.s.aborted && !d.s.stopped, "a round was undone after the user's stop")
	}
	if data.Type == "undo_offered" {
		d.s.seen[event.Get("withheld").Str] = true
	}
}

func (d *simDisk) checkUsersWords() {
	files := d.contents()
	for name, words := range d.usersWords {
		d.s.must(files[name] == words, "the user's %s is undone: it holds %q", name, files[name])
	}
}

// checkWayBack restores each round that was undone, and expects the files that the undo found.
func (d *simDisk) checkWayBack() {
	d.s.stored = func(session.Data) {}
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
		d.checkWayBack()
		undone += len(d.undone)
		maps.Copy(seen, s.seen)
	}
	assert.Greater(t, undone, 10, "too few rounds were undone to show anything")
	reasons := strings.Join(slices.Collect(maps.Keys(seen)), "\n")
	assert.Contains(t, reasons, "HEAD has moved")
	assert.Contains(t, reasons, "outside the worker's rounds")
}
