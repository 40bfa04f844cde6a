// A restore gives exactly the checkpoint, can be undone, and touches nothing that it has not kept.
package store_test

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-goal/internal/hashes"
	"pi-goal/internal/testenv"
	"pi-goal/internal/text"
	"pi-goal/internal/workspace"
	"pi-goal/internal/workspace/store"
)

var restores = flag.Uint64("restores", 8, "how many random restores to try")

// tree describes every file under dir, by its path.
func tree(tb testing.TB, dir string) map[string]string {
	tb.Helper()
	files := map[string]string{}
	require.NoError(tb, filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		target, notLink := os.Readlink(name)
		if notLink != nil {
			content, _ := os.ReadFile(name)
			target = fmt.Sprintf("%d bytes, mode %o: %.40q", len(content), info.Mode().Perm(), content)
		}
		files[strings.TrimPrefix(name, dir+"/")] = target
		return err
	}))
	return files
}

// scramble makes random edits. Some names are files at one time, and folders or links at another.
func scramble(p testenv.Project, random *rand.Rand) {
	names := []string{"a.txt", "A.txt", "d", "d/b", "d/e", "d/e/f", "inner/x", "odd \"name\"\n", "-dash"}
	if runtime.GOOS == "linux" {
		names = append(names, "not UTF-8 \xff")
	}
	var script strings.Builder
	for range 6 {
		name := names[random.IntN(len(names))]
		file := text.QuoteShell("./" + name)
		for _, folder := range []string{"d", "d/e"} {
			if strings.HasPrefix(name, folder+"/") {
				fmt.Fprintf(&script, "if [ -L %[1]s ] || [ ! -d %[1]s ]; then rm -f %[1]s; mkdir %[1]s; fi\n", folder)
			}
		}
		actions := []string{
			"true %s", "echo $n > %s", `printf "\0\1\377$n" > %s`, "ln -s \"$PWD/../outside\" %s", "ln -s $n %s",
			"echo $n > %[1]s; chmod +x %[1]s", "echo same > %[1]s; chmod 600 %[1]s", "echo same > %[1]s; chmod 666 %[1]s", "echo same > %[1]s; chmod 500 %[1]s",
		}
		fmt.Fprintf(&script, "n=%d; rm -rf %s; %s\n", random.IntN(99), file, fmt.Sprintf(actions[random.IntN(len(actions))], file))
	}
	p.Sh(script.String())
}

func restore(p testenv.Project, w *store.Store, id hashes.Kept) (before string, left []string) {
	plan, err := w.PlanRestore(p.Context(), id)
	require.NoError(p, err)
	left, err = w.Restore(p.Context(), plan)
	require.NoError(p, err)
	return string(plan.Before.ID), left
}

// failingAfter is a context that ends once it has been asked a number of times, as a kill might come at any point.
type failingAfter struct {
	context.Context //nolint:containedctx // it is one
	left            *int
}

func (c failingAfter) Err() error {
	*c.left--
	if *c.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestARestoreIsExactAndCanBeUndone(t *testing.T) {
	for seed := range *restores {
		random := rand.New(rand.NewPCG(seed, 0))
		p := testenv.NewProject(t, testenv.Repository+"mkdir ../outside; echo mine > ../outside/b; echo old > kept.log; git init -q inner; echo 1 > inner/y")
		all := filepath.Dir(p.Dir)
		w := storeOf(p, ".")
		checkpoint := keep(p, w)
		for range 1 + random.IntN(3) {
			scramble(p, random)
			var err error
			checkpoint, err = w.Checkpoint(t.Context(), checkpoint.ID, p.Scan(w))
			require.NoError(t, err)
		}
		if seed%2 == 0 {
			// Git goes on listing a tracked path, whatever has become of its folder.
			p.Sh("git add -A -- . ':!inner'")
		}
		want := tree(t, all)
		scramble(p, random)
		p.Sh("echo new > kept.log; echo new > new.log; head -c 9437184 /dev/zero > large")
		found := tree(t, all)
		for _, untouched := range []string{"project/kept.log", "project/new.log", "project/large"} {
			want[untouched] = found[untouched]
		}

		// A workspace that is opened anew knows only what the store holds.
		w = storeOf(p, ".")
		plan, err := w.PlanRestore(t.Context(), checkpoint.ID)
		require.NoError(t, err)
		_, _ = w.Restore(failingAfter{t.Context(), new(random.IntN(12))}, plan)
		for name, half := range tree(t, all) {
			require.Contains(t, []string{found[name], want[name]}, half, "seed %d: %s after an interrupted restore", seed, name)
		}
		_, left := restore(p, w, checkpoint.ID)
		require.Equal(t, want, tree(t, all), "seed %d", seed)
		assert.Equal(t, []string{"large (it is too large)"}, left)

		restore(p, w, plan.Before.ID)
		require.Equal(t, found, tree(t, all), "seed %d", seed)
	}
}

func TestARestoreLeavesWhatIsOrWasIgnored(t *testing.T) {
	p := testenv.NewProject(t, testenv.Repository+"chmod 640 .gitignore; echo secret > old.log; echo 1 | tee draft cache > out")
	w := storeOf(p, ".")
	start := keep(p, w, "old.log")
	p.Sh("printf 'draft\n*.tmp\nout\n' > .gitignore; echo edited | tee old.log > draft; rm cache out; mkdir cache; echo 2 > cache/x.tmp; ln -s .. out")
	want := tree(t, p.Dir)

	_, left := restore(p, w, start.ID)
	assert.Equal(t, want, tree(t, p.Dir))
	assert.Len(t, left, 4)
}

func TestARestoreBringsBackAFolderThatBecameALink(t *testing.T) {
	p := testenv.NewProject(t, testenv.Repository+"mkdir -m 700 src; echo code > src/a; git add src; git commit -qm src")
	w := storeOf(p, ".")
	start := keep(p, w)
	want := tree(t, p.Dir)
	p.Sh("mv src lib; ln -s lib src")
	found := tree(t, p.Dir)

	before, _ := restore(p, w, start.ID)
	assert.Equal(t, want, tree(t, p.Dir))
	assert.Equal(t, "src\n", p.Sh("find src -type d -perm 700"))
	restore(p, w, hashes.Kept(before))
	assert.Equal(t, found, tree(t, p.Dir))
}

func TestARestoreNamesWhatItLeavesAndUncoversNothing(t *testing.T) {
	p := testenv.NewProject(t, testenv.Repository+"echo secret > key.log; echo 1 > dev.db")
	w := storeOf(p, ".")
	w.SetVolatile(func(path string) bool { return path == "dev.db" })
	// The pin names a file that is yet to be written.
	start := keep(p, w, "guide.md")
	p.Sh("echo 2 > dev.db; mv key.log moved; echo new > guide.md; echo .env >> .gitignore; echo mine > .env")

	plan, err := w.PlanRestore(t.Context(), start.ID)
	require.NoError(t, err)
	left, err := w.Restore(t.Context(), plan)
	require.NoError(t, err)
	assert.Equal(t, []string{".gitignore (without it, .env would no longer be ignored)", "dev.db (it changes by itself)", "moved (it is a moved or copied ignored file)"}, left)
	assert.Equal(t, "2\nsecret\nmine\n", p.Sh("cat dev.db moved .env; git check-ignore -q .env && ! test -e guide.md"))
}

// testenv.Submodule is a script that adds the submodule lib, which holds the file a.
func TestARestoreNoticesACommitInASubmodule(t *testing.T) {
	p := testenv.NewProject(t, testenv.Repository+testenv.Submodule+"git submodule deinit -q -f lib")
	w := storeOf(p, ".")
	start := keep(p, w)
	p.Sh("git -c protocol.file.allow=always submodule -q update --init; echo two > a.txt")
	changes, err := w.ChangesTo(t.Context(), start.ID, p.Scan(w))
	require.NoError(t, err)
	assert.Equal(t, []string{"a.txt"}, workspace.Paths(changes))

	for _, step := range []struct {
		script   string
		hasMoved bool
	}{{"echo 2 > lib/a", false}, {"git -C lib commit -qam two", true}} {
		p.Sh(step.script)
		plan, err := w.PlanRestore(t.Context(), start.ID)
		require.NoError(t, err)
		assert.Equal(t, step.hasMoved, plan.NestedHeadMoved, step.script)
	}
}

func TestARestoreLeavesAFileThatChangedAfterItWasKept(t *testing.T) {
	p := testenv.NewProject(t, testenv.Repository)
	w := storeOf(p, ".")
	start := keep(p, w)
	p.Sh("echo two > a.txt; echo new > b.txt")
	plan, err := w.PlanRestore(t.Context(), start.ID)
	require.NoError(t, err)
	p.Sh("echo three | tee a.txt > b.txt")

	left, err := w.Restore(t.Context(), plan)
	require.NoError(t, err)
	assert.Len(t, left, 2)
	assert.Equal(t, "three\nthree\n", p.Sh("cat a.txt b.txt"))
}

func TestNothingIsRestoredUnlessTheFilesCanBeKept(t *testing.T) {
	p := testenv.NewProject(t, testenv.Repository)
	w := storeOf(p, ".")
	start := keep(p, w)
	p.Sh(`echo two > a.txt; cd "$XDG_CACHE_HOME"/pi-goal/workspaces/*; rm -r refs/baselines; touch refs/baselines`)
	_, err := w.PlanRestore(t.Context(), start.ID)
	require.Error(t, err)
	assert.Equal(t, "two\n", p.Sh("cat a.txt"))
}

func TestAPatchAppliesAndHoldsNothingPrivate(t *testing.T) {
	p := testenv.NewProject(t, testenv.Repository+`printf '\0\1' > logo; git add logo; git commit -qm logo; echo secret > key.log; git clone -q . ../clone`)
	w := storeOf(p, ".")
	start := keep(p, w, "key.log")
	p.Sh(`printf '\0\2\377' > logo; rm a.txt; printf 'no end' > 'b c'; chmod +x 'b c'; : > .gitignore; head -c 9437184 /dev/zero > large; cp key.log copied`)
	var patch bytes.Buffer
	leftOut, err := w.Patch(t.Context(), &patch, start.ID, "")
	require.NoError(t, err)
	assert.Equal(t, []string{"copied", "large"}, leftOut)
	require.NoError(t, os.WriteFile(p.Dir+"/../patch", patch.Bytes(), 0o600))
	p.Sh("rm large key.log copied; cd ../clone; git apply ../patch")

	want, got := tree(t, p.Dir), tree(t, filepath.Join(p.Dir, "..", "clone"))
	for _, files := range []map[string]string{want, got} {
		maps.DeleteFunc(files, func(name, _ string) bool { return strings.Contains(name, ".git/") })
	}
	assert.Equal(t, want, got)
}

func TestWhatNoGoalHasUsedForAMonthLeavesTheStore(t *testing.T) {
	p := testenv.NewProject(t, testenv.Repository)
	w := storeOf(p, ".")
	p.Sh("head -c 3000000 /dev/urandom > data")
	unused := keep(p, w)
	p.Sh("echo small > data")
	used := keep(p, w)
	p.Sh(`find "$XDG_CACHE_HOME" -type f -exec touch -t 202001010000 {} +`)
	_, err := w.Load(t.Context(), used.ID)
	require.NoError(t, err)
	keep(p, w)

	_, err = w.Load(t.Context(), unused.ID)
	require.Error(t, err)
	_, err = w.Load(t.Context(), used.ID)
	require.NoError(t, err)
	assert.Empty(t, p.Sh(`find "$XDG_CACHE_HOME" -size +1000k`))
}

func TestACheckpointAddsAboutTheSizeOfItsChange(t *testing.T) {
	// The folder's listing and the hashes of the ignored files each take over 10 kB.
	p := testenv.NewProject(t, testenv.Repository+`mkdir wide; for n in $(seq 400); do echo $n > wide/$n; echo "log $n" > $n.log; done`)
	w := storeOf(p, ".")
	start := keep(p, w)
	before := storeBytes(p)
	p.Sh("echo more >> wide/1")
	_, err := w.Checkpoint(t.Context(), start.ID, p.Scan(w))
	require.NoError(t, err)
	assert.Less(t, storeBytes(p)-before, 1000)
}

func TestACheckpointOutlivesTheRefsOfThoseBeforeIt(t *testing.T) {
	p := testenv.NewProject(t, testenv.Repository)
	w := storeOf(p, ".")
	checkpoint := keep(p, w)
	for _, edit := range []string{"echo first > b.txt", "echo two > a.txt"} {
		p.Sh(edit)
		var err error
		checkpoint, err = w.Checkpoint(t.Context(), checkpoint.ID, p.Scan(w))
		require.NoError(t, err)
	}
	p.Sh(`rm a.txt b.txt; find "$XDG_CACHE_HOME" -type f -exec touch -t 202001010000 {} +`)
	restore(p, storeOf(p, "."), checkpoint.ID)
	assert.Equal(t, "two\nfirst\n", p.Sh("cat a.txt b.txt"))
}

func TestAFileThatChangesAfterItsScanIsKeptAsItIsThen(t *testing.T) {
	p := testenv.NewProject(t, testenv.Repository)
	w := storeOf(p, ".")
	start := keep(p, w)
	p.Sh("echo two > a.txt")
	scanned := p.Scan(w)
	p.Sh("echo three > a.txt")
	checkpoint, err := w.Checkpoint(t.Context(), start.ID, scanned)
	require.NoError(t, err)
	p.Sh("rm a.txt")
	restore(p, w, checkpoint.ID)
	assert.Equal(t, "three\n", p.Sh("cat a.txt"))
}

func storeBytes(p testenv.Project) (total int) {
	for _, about := range tree(p, os.Getenv("XDG_CACHE_HOME")) {
		var size int
		_, _ = fmt.Sscan(about, &size)
		total += size
	}
	return total
}

// BenchmarkCheckpoint reports a checkpoint of 50,000 files, 20 of them changed, as a multiple of git status.
func BenchmarkCheckpoint(b *testing.B) {
	p := testenv.NewLargeProject(b)
	w := storeOf(p, ".")
	last, err := w.Checkpoint(b.Context(), keep(p, w).ID, p.Scan(w))
	require.NoError(b, err)
	stored := storeBytes(p)
	var ours, gits time.Duration
	rounds := 0
	for b.Loop() {
		rounds++
		p.Sh(fmt.Sprintf("for d in $(seq 20); do echo %d >> $d/1; done", rounds))
		began := time.Now()
		p.Sh("git --no-optional-locks status --porcelain")
		gits += time.Since(began)
		began = time.Now()
		last, err = w.Checkpoint(b.Context(), last.ID, p.Scan(w))
		ours += time.Since(began)
		require.NoError(b, err)
	}
	b.ReportMetric(float64(ours)/float64(gits), "x-git-status")
	b.ReportMetric(float64(storeBytes(p)-stored)/float64(rounds), "store-bytes/op")
}

func TestARestoreLeavesWhatARunningProgramUses(t *testing.T) {
	const database = `printf 'SQLite format 3\0%s' `
	p := testenv.NewProject(t, testenv.Repository+database+"1 | tee live.db ignored-wal.db > closed.db; echo 1 | tee live.db-wal open.txt > notes-wal; echo ignored-wal.db-wal >> .gitignore")
	w := storeOf(p, ".")
	start := keep(p, w)
	p.Sh(database + "2 | tee live.db ignored-wal.db > closed.db; echo 2 | tee live.db-wal live.db-shm ignored-wal.db-wal open.txt a.txt > notes-wal")
	writer, err := os.OpenFile(filepath.Join(p.Dir, "open.txt"), os.O_WRONLY, 0)
	require.NoError(t, err)
	defer writer.Close()
	reader, err := os.Open(filepath.Join(p.Dir, "a.txt"))
	require.NoError(t, err)
	defer reader.Close()

	_, left := restore(p, w, start.ID)
	const inUse = " (it belongs to a database that seems to be in use)"
	want := []string{"ignored-wal.db" + inUse, "live.db" + inUse, "live.db-shm" + inUse, "live.db-wal" + inUse}
	want = append(want, "open.txt (a running program has it open for writing)")
	assert.Equal(t, want, left)
	assert.Equal(t, "2\n1\none\n1", p.Sh("cat live.db-wal notes-wal a.txt; tail -c 1 closed.db"))
}

func TestARestoreLeavesOtherRepositoriesAndWorktreesAlone(t *testing.T) {
	for name, c := range map[string]struct{ before, during string }{
		"jj without git":            {"rm -rf .git; mkdir -p .jj/repo; echo 1 >.jj/repo/op", "echo 2 >.jj/repo/op; echo 3 >.jj/repo/new"},
		"a nested hg":               {"true", "mkdir -p lib/.hg; echo 1 >lib/.hg/dirstate"},
		"a worktree":                {"true", "git worktree add -q wt; echo mine >wt/new"},
		"a worktree that was added": {"true", "git worktree add -q wt; echo mine >wt/new; git add wt 2>/dev/null"},
		"a sibling's worktree":      {"rm -rf .git; git init -q app; git -C app commit -q --allow-empty -m a", "git -C app worktree add -q ../wt; echo mine >wt/new"},
	} {
		p := testenv.NewProject(t, testenv.Repository+c.before)
		w := storeOf(p, ".")
		start := keep(p, w)
		p.Sh(c.during + "; touch work.js")
		plan, err := w.PlanRestore(t.Context(), start.ID)
		require.NoError(t, err)
		assert.Equal(t, []string{"work.js"}, workspace.Paths(plan.Changes), name)
	}
}

func TestACacheThatIgnoresItselfKeepsNoIgnoreRuleInPlace(t *testing.T) {
	p := testenv.NewProject(t, testenv.Repository)
	w := storeOf(p, ".")
	start := keep(p, w)
	p.Sh("echo a.tmp >> .gitignore; mkdir .cache; echo '*' > .cache/.gitignore; echo 1 > .cache/data")
	_, left := restore(p, w, start.ID)
	assert.Empty(t, left)
	assert.Equal(t, "*.log\n", p.Sh("cat .gitignore"))
}
