// The simulated host: a session, files, a shell and an evaluator, all driven by one seed.
package extension

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"pi-goal/audit"
	"pi-goal/audit/evaluator"
	"pi-goal/goal"
	"pi-goal/internal/hashes"
	"pi-goal/internal/secret"
	"pi-goal/internal/workspace"
	"pi-goal/session"
)

// A record is one entry of the simulated branch, with the totals after it.
type record struct {
	meter session.Meter
	entry *session.Entry
	user  bool
	id    int // its line in the session file
}

type simHost struct {
	random  *rand.Rand
	clock   time.Time
	branch  int
	records []record // of the current branch
	lines   []string // of the session file, which holds every branch
	// tokensUsed counts what each goal has used while it was active, on any branch, by the line that set it.
	tokensUsed map[int]int64
	isActive   func() bool
	shown      display
	files      int // stands for their content
	// committed stands for the content that HEAD holds.
	committed hashes.Fingerprint
	// evaluatorAsked is told of each request to the evaluator.
	evaluatorAsked func()
	stored         func(session.Data)
	// used is told of each command that runs, and of each dossier.
	used func(text string)
	// asked, unless it is nil, is told of each question for the user.
	asked func()
	// disk is nil unless the files are real ones.
	disk       *simDisk
	diskIsFull bool
}

func (h *simHost) chance(percent int) bool { return h.random.IntN(100) < percent }

func pick[T any](h *simHost, choices ...T) T { return choices[h.random.IntN(len(choices))] }

func (h *simHost) meter() session.Meter {
	if len(h.records) == 0 {
		return session.Meter{}
	}
	return h.records[len(h.records)-1].meter
}

func (h *simHost) spend(compactions int) {
	h.clock = h.clock.Add(time.Second)
	m := h.meter()
	m.Input, m.Compactions, m.At = m.Input+100, m.Compactions+compactions, h.clock.UnixMilli()
	if h.isActive() {
		h.tokensUsed[h.goalLine()] += 100
	}
	h.add(record{meter: m}, `"type":"usage","usage":{"input":100}`)
}

// add appends a record to the branch, and a line with the given members to the session file.
func (h *simHost) add(r record, members string) {
	r.id = len(h.lines) + 1
	parent := ""
	if len(h.records) > 0 {
		parent = fmt.Sprint(h.records[len(h.records)-1].id)
	}
	h.records = append(h.records, r)
	h.lines = append(h.lines, fmt.Sprintf(`{"id":"%d","parentId":%q,"timestamp":%q,%s}`, r.id, parent, h.clock.Format(time.RFC3339Nano), members))
}

func (h *simHost) sessionFile() io.ReadCloser {
	return io.NopCloser(strings.NewReader(`{"type":"session"}` + "\n" + strings.Join(h.lines, "\n")))
}

// goalLine returns the line that set the branch's latest goal.
func (h *simHost) goalLine() int {
	for _, r := range slices.Backward(h.records) {
		if r.entry != nil && gjson.GetBytes(r.entry.Data, "type").Str == "set" {
			return r.id
		}
	}
	return 0
}

func (h *simHost) entries(context.Context, int) (entryPage, error) {
	page := entryPage{Meter: h.meter()}
	for _, r := range h.records {
		if r.entry != nil {
			page.Entries = append(page.Entries, *r.entry)
		}
	}
	return page, nil
}

func (h *simHost) append(ctx context.Context, branch int, data session.Data) (session.Stamp, error) {
	if ctx.Err() != nil {
		return session.Stamp{}, ctx.Err()
	}
	if h.diskIsFull {
		return session.Stamp{}, errors.New("no space left")
	}
	if page, _ := h.entries(ctx, 0); branch != h.branch || data.Seq != len(page.Entries)+1 {
		panic(fmt.Sprintf("entry %d is meant for another branch or place", data.Seq))
	}
	raw, err := json.Marshal(data)
	if data.Type == "set" {
		// A goal is known by the time at which it was set.
		h.clock = h.clock.Add(time.Millisecond)
	}
	stamp := session.Stamp{At: h.clock.UnixMilli(), Meter: h.meter()}
	h.add(record{meter: stamp.Meter, entry: &session.Entry{Stamp: stamp, Data: raw}}, `"type":"custom","customType":"pi-goal","data":`+string(raw))
	h.stored(data)
	return stamp, err
}

func (h *simHost) show(d display) { h.shown = d }
func (h *simHost) confirm(context.Context, dialog) (bool, error) {
	if h.asked != nil {
		h.asked()
	}
	return h.disk != nil || h.chance(80), nil
}
func (h *simHost) choose(context.Context, dialog, ...string) (string, error) { return "", nil }

func (h *simHost) edit(context.Context, dialog) (*string, error) { return new("Reworded"), nil }

func (h *simHost) models(context.Context) (modelList, error) {
	return modelList{"m/m", []evaluator.Model{{Name: "m/m", Window: 100_000, MaxOutput: 1000}}}, nil
}

func (h *simHost) run(ctx context.Context, command audit.Command) (audit.Result, error) {
	if ctx.Err() == nil {
		h.used(command.Script)
	}
	if h.disk != nil {
		return h.disk.run(command.Script), ctx.Err()
	}
	if command.Script == "count" {
		return audit.Result{Exit: new(0), Output: pick(h, "9", "7", "5", "5", "1", "1", "1", "none")}, ctx.Err()
	}
	return audit.Result{Exit: new(pick(h, 0, 0, 1))}, ctx.Err()
}

func (h *simHost) complete(ctx context.Context, _, _ int, request evaluator.Request) (evaluator.Reply, error) {
	if ctx.Err() != nil {
		return evaluator.Reply{}, ctx.Err()
	}
	h.evaluatorAsked()
	h.used(request.Messages[0].Text)
	if h.chance(40) {
		return evaluator.Reply{Error: "500"}, nil
	}
	h.spend(0)
	met := pick(h, "yes", "no", "no", "no", "unknown", "garbage")
	var rulings []string
	for _, id := range toRuleOn.FindAllStringSubmatch(request.Messages[0].Text, -1) {
		rulings = append(rulings, fmt.Sprintf(`{"id": %q, "met": %q, "reason": "r", "cites": ["history"]}`, id[1], met))
	}
	return evaluator.Reply{Text: `{"summary": "s", "rulings": [` + strings.Join(rulings, ",") + `]}`, Raw: json.RawMessage("{}"), Tokens: 100}, nil
}

var toRuleOn = regexp.MustCompile(`(?m)^\[([RF]\d+)\]`)

func (h *simHost) talk(ctx context.Context, _ int) (talk audit.Talk, err error) {
	for _, r := range h.records {
		if r.user {
			talk.UserMessages = append(talk.UserMessages, "Hello")
		}
	}
	return talk, ctx.Err()
}

func (*simHost) calls(context.Context, int, int, int) ([]evaluator.PastCall, error) { return nil, nil }

// simFiles has a fingerprint and no baseline, which is enough for the loop.
type simFiles struct {
	files
	host *simHost
}

func (simFiles) RemoveCopy()                          {}
func (simFiles) RemoveAbandonedCopies()               {}
func (simFiles) Root() string                         { return "/nowhere" }
func (simFiles) Prefix() string                       { return "." }
func (simFiles) Commit(context.Context) hashes.Commit { return "" }

func (simFiles) KeepSecrets(context.Context) string            { return "" }
func (simFiles) Secrets(context.Context) []secret.Value        { return nil }
func (simFiles) Masker(context.Context, string) *secret.Masker { return nil }

func (simFiles) Resolve(path string) (string, error) { return path, nil }

func (f simFiles) Scan(ctx context.Context) (workspace.Snapshot, error) {
	files := []workspace.File{{Path: fmt.Sprint(f.host.files)}}
	return workspace.Snapshot{Fingerprint: f.host.fingerprint(), Files: files}, ctx.Err()
}

func (f simFiles) Keep(ctx context.Context, _ []string) (workspace.Baseline, error) {
	snapshot, err := f.Scan(ctx)
	return workspace.Baseline{ID: "base", Snapshot: snapshot}, err
}

func (simFiles) Load(context.Context, hashes.Kept) (workspace.Baseline, error) {
	return workspace.Baseline{}, errors.New("none is kept")
}

func (simFiles) ReadKept(context.Context, []workspace.File, func(int, []byte) error) error {
	return nil
}

func (simFiles) State(context.Context, hashes.Commit, workspace.Snapshot, []string) (workspace.GitState, bool) {
	return workspace.GitState{}, false
}

func (f simFiles) Checkpoint(_ context.Context, _ hashes.Kept, now workspace.Snapshot) (workspace.Baseline, error) {
	return workspace.Baseline{ID: "kept", Snapshot: now}, nil
}

func (simFiles) ChangesTo(context.Context, hashes.Kept, workspace.Snapshot) ([]workspace.Change, error) {
	return nil, nil
}

func (simFiles) Arrived(context.Context, ...hashes.Commit) workspace.Arrival {
	return workspace.Arrival{}
}

func (simFiles) IsKept(context.Context, hashes.Kept) bool { return true }
func (simFiles) SetVolatile(func(string) bool)            {}

func (simFiles) Tracked(context.Context, func(string) bool) ([]string, error) { return nil, nil }

func (simFiles) Between(context.Context, hashes.Kept, hashes.Kept) ([]workspace.Change, error) {
	return nil, nil
}

func (simFiles) HandOut(string, string) (string, error) { return "/report", nil }

func (simFiles) BroughtIn(context.Context, hashes.Commit, time.Time) workspace.Versions { return nil }

func (simFiles) CommittedBetween(_ context.Context, _, _ hashes.Commit) ([]string, error) {
	return nil, nil
}

func (simFiles) OnlyStaged(context.Context, []string) map[string][]byte { return nil }

func (f simFiles) CompareWithHead(ctx context.Context, g *goal.Goal, _ goal.OutsideChoice) (audit.CommitState, error) {
	state := audit.CommitState{Own: []string{"file"}}
	if f.host.committed != g.Audits.Last.Fingerprint {
		state.Differing = state.Own
	}
	return state, ctx.Err()
}

func (h *simHost) fingerprint() hashes.Fingerprint {
	return workspace.Fingerprint([]workspace.File{{Path: fmt.Sprint(h.files)}}, func(string) bool { return false })
}
