// What holds for any sequence of stored events, however little sense it makes.
package session

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"pi-goal/goal"
	"pi-goal/view/report"
	"pi-goal/view/screen"
	"pi-goal/view/worker"
)

// wordsByType holds the values of each type of text that the rules tell apart. They are few, so that events refer to each other.
var wordsByType = map[string][]string{
	"string":      {"a", "a", "b", "1", "start", "task a"},
	"Fingerprint": {"f", "g", "h"},
	"Cause":       {"resume", "round", "retry", "call", "answer", "chat"},
	"Reason":      {"user", "unmet", "blocked", "budget_exhausted", "inconclusive", "max_rounds"},
	"StopKind":    {"audit_unmet", "proposal", "undone", "deadlock", "question"},
	"FaultKind":   {"check", "broken", "open_tasks", "protected"},
	"State":       {"failed", "blocked"},
	"TaskOutcome": {"done", "done", "check_failed", "review_failed", "not_ruled"},
	"Verdict":     {"pass", "fail", "fail", "inconclusive"},
	"Met":         {"yes", "no", "unknown", "skip"},
	"Status":      {"passed", "failed", "timed_out"},
}

// fillAtRandom leaves some of the fields zero, and gives the others small values.
func fillAtRandom(random *rand.Rand, v reflect.Value) {
	if v.Kind() != reflect.Struct && random.IntN(3) == 0 {
		return
	}
	switch v.Kind() {
	case reflect.Bool:
		v.SetBool(true)
	case reflect.String:
		words := wordsByType[v.Type().Name()]
		if words == nil {
			words = wordsByType["string"]
		}
		v.SetString(words[random.IntN(len(words))])
	case reflect.Int, reflect.Int64:
		v.SetInt(random.Int64N(5) - 1)
	case reflect.Float64:
		v.SetFloat(float64(random.IntN(5) - 1))
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fillAtRandom(random, v.Elem())
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fillAtRandom(random, v.Index(0))
	case reflect.Struct:
		for _, field := range v.Fields() {
			fillAtRandom(random, field)
		}
	default:
	}
}

// randomEvent returns an event of the type with the given stored name.
func randomEvent(random *rand.Rand, name string) goal.Event {
	zero, _ := eventTypes[name].decode(gjson.Parse("{}"))
	filled := reflect.New(reflect.TypeOf(zero)).Elem()
	fillAtRandom(random, filled)
	event, _ := reflect.TypeAssert[goal.Event](filled)
	return event
}

// randomHistories returns sequences of events that can be replayed. Each sets one goal, and together they have every type of event that changes one.
func randomHistories(t *testing.T) [][]goal.Event {
	t.Helper()
	const count, length, tries = 40, 80, 20
	random := rand.New(rand.NewPCG(1, 1))
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(eventTypes)), func(name string) bool { return name == "set" || name == "cleared" })
	isUsed := map[string]bool{}
	histories := make([][]goal.Event, count)
	for i := range histories {
		var g *goal.Goal
		for len(histories[i]) < length {
			name := "set"
			if g != nil {
				name = names[random.IntN(len(names))]
			}
			// Most random plans and restores refer to something that does not exist.
			for range tries {
				event := randomEvent(random, name)
				if next, err := goal.Replay(g, event, time.Time{}); err == nil {
					g = next
					histories[i] = append(histories[i], event)
					isUsed[name] = true
					break
				}
			}
		}
	}
	require.Subset(t, slices.Collect(maps.Keys(isUsed)), names)
	return histories
}

func replayOn(g *goal.Goal, events []goal.Event) *goal.Goal {
	for _, event := range events {
		if next, err := goal.Replay(g, event, time.Time{}); err == nil {
			g = next
		}
	}
	return g
}

func TestAGoalAndItsCloneLeaveEachOtherAlone(t *testing.T) {
	histories := randomHistories(t)
	for i, history := range histories {
		for _, cut := range []int{1, 20, 40, 60} {
			past, future := history[:cut], history[cut:]
			otherFuture := histories[(i+1)%len(histories)][1:]
			original := replayOn(nil, past)
			clone := original.Clone()

			original = replayOn(original, future)
			require.Equal(t, replayOn(nil, past), clone, "history %d: an event has changed an earlier clone", i)
			replayOn(clone, otherFuture)
			require.Equal(t, replayOn(nil, history), original, "history %d: an event on a clone has changed the goal", i)
		}
	}
}

func TestAnyGoalThatReplaysCanBeShown(t *testing.T) {
	for i, history := range randomHistories(t) {
		var g *goal.Goal
		for step := range history {
			g = replayOn(g, history[step:step+1])
			require.NotPanics(t, func() { showInEveryWay(g) }, "history %d, after event %d: %T", i, step, history[step])
		}
	}
}

func showInEveryWay(g *goal.Goal) {
	report.JSON(g)
	screen.Status(g, screen.Live{})
	screen.Draw(g, screen.Live{})
	report.Markdown(g, true, nil, nil)
	screen.Log(g, []*goal.Goal{g})
	screen.Tasks(g)
	_, _ = worker.Status(g, "")
	screen.Outcome(g, nil)
	worker.Resumption(g)
	worker.Recap(g, worker.Conversation{}, nil)
}

// FuzzEvent replays one event of any type on a goal that has a task, a checkpoint and an audit.
func FuzzEvent(f *testing.F) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, name := range slices.Sorted(maps.Keys(eventTypes)) {
		data, err := Encode(1, randomEvent(random, name))
		require.NoError(f, err)
		f.Add(uint8(formatVersion), name, string(data.Event))
	}
	f.Fuzz(func(t *testing.T, version uint8, name, event string) {
		branch := replayStored(t,
			[2]string{"set", `{"objective":"Fix it","baseline":{"id":"00"}}`},
			[2]string{"planned", `{"tasks":[{"id":"a","check":"a"}]}`},
			[2]string{"checkpoint", `{"kept":"01","fingerprint":"f"}`},
			[2]string{"audited", `{"fingerprint":"f","ruling":{"points":[{"id":"R1","met":"unknown"}]}}`},
		)
		data, err := json.Marshal(Data{V: int(version), Seq: branch.NextSeq(), Type: name, Event: json.RawMessage(event)})
		if err != nil {
			t.Skip("The reader of a session skips a line that is not JSON.")
		}
		branch.Replay(Entry{Data: data})
		if branch.Goal != nil {
			require.NoError(t, branch.Damage)
			showInEveryWay(branch.Goal)
		}
	})
}
