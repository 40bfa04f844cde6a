// Every field of every event is stored, and an entry is replayed whatever today's rules say of it.
package session

import (
	"encoding/json"
	"reflect"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"pi-goal/goal"
	"pi-goal/goal/task"
)

// notStored lists the fields that matter only until their event is stored, or that replay works out again.
var notStored = []string{
	"Stop.Unmet", "Exhibit.Output", "Suite.Typed", "Suite.ByWorker", "UnprovenWork.IsCutOff",
	"Report.Summaries", "Report.Packages", "Report.StoppedEarly", "Report.ContinuedAfterFailure", "Report.Waiting", "Report.EndsWithFailure", "Report.Places",
}

// A filler gives every field a value of its own, so that two keys which are swapped would show.
type filler struct{ count int }

func (f *filler) fill(v reflect.Value) {
	f.count++
	switch v.Kind() {
	case reflect.Bool:
		v.SetBool(true)
	case reflect.String:
		v.SetString(string(rune('一' + f.count)))
	case reflect.Int, reflect.Int64:
		v.SetInt(int64(f.count))
	case reflect.Float64:
		v.SetFloat(float64(f.count))
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		f.fill(v.Elem())
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 2, 2))
		f.fill(v.Index(0))
		f.fill(v.Index(1))
	case reflect.Map:
		key, value := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
		f.fill(key)
		f.fill(value)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(key, value)
	default:
		for i := range v.NumField() {
			if !slices.Contains(notStored, v.Type().Name()+"."+v.Type().Field(i).Name) {
				f.fill(v.Field(i))
			}
		}
	}
}

// differingFields gives the path of each field in which two values differ. Of a list it names only the first item's fields.
func differingFields(path string, a, b reflect.Value) (paths []string) {
	switch {
	case reflect.DeepEqual(a.Interface(), b.Interface()):
		return nil
	case a.Kind() == reflect.Pointer && !b.IsNil():
		paths = differingFields(path, a.Elem(), b.Elem())
	case a.Kind() == reflect.Slice && b.Len() > 0:
		paths = differingFields(path, a.Index(0), b.Index(0))
	case a.Kind() == reflect.Struct:
		for i := range a.NumField() {
			paths = append(paths, differingFields(path+"."+a.Type().Field(i).Name, a.Field(i), b.Field(i))...)
		}
	}
	if len(paths) == 0 {
		return []string{path}
	}
	return paths
}

// goName matches a key that encoding/json has taken from a Go name.
var goName = regexp.MustCompile(`"[A-Z]\w*":`)

func TestEveryFieldOfEveryEventIsStored(t *testing.T) {
	for name, eventType := range eventTypes {
		zero, err := eventType.decode(gjson.Parse("{}"))
		require.NoError(t, err)
		filled := reflect.New(reflect.TypeOf(zero)).Elem()
		new(filler).fill(filled)
		event, _ := reflect.TypeAssert[goal.Event](filled)

		data, err := Encode(1, event)
		require.NoError(t, err)
		decoded, err := data.decode()

		require.NoError(t, err)
		for _, field := range differingFields(filled.Type().Name(), filled, reflect.ValueOf(decoded)) {
			t.Errorf("%s is not stored. Give it a key in its record, in package session.", field)
		}
		assert.Empty(t, goName.FindString(string(data.Event)), "a struct in the event %q needs a record of its own", name)
	}
}

// replayStored replays entries, each of which is the stored name of an event and its body. None may damage the branch.
func replayStored(t *testing.T, entries ...[2]string) *Branch {
	t.Helper()
	branch := new(Branch)
	for i, stored := range entries {
		data, err := json.Marshal(Data{V: formatVersion, Seq: i + 1, Type: stored[0], Event: json.RawMessage(stored[1])})
		require.NoError(t, err)
		branch.Replay(Entry{Data: data})
		require.NoError(t, branch.Damage, stored[0])
	}
	return branch
}

func TestReplayDoesNotJudgeAgain(t *testing.T) {
	// Today's rules refuse each of these entries.
	branch := replayStored(t,
		[2]string{"set", `{"objective":"Fix it","rounds":0,"keepTests":true,"noTrials":true,"checks":["make"]}`},
		[2]string{"planned", `{"tasks":[{"id":"a b"},{"id":"c","check":"make c"}]}`},
		[2]string{"verified", `{"id":"c","outcome":"done"}`},
		[2]string{"audited", `{"verdict":"pass","ruling":{"points":[{"id":"R1","met":"unknown"}]}}`},
	)

	assert.Equal(t, goal.Complete, branch.Goal.State)
	assert.Equal(t, []string{"a b"}, task.IDs(branch.Goal.Tasks.Open()))
}

func TestAnAuditThatContradictsItselfCanBeShown(t *testing.T) {
	for name, audit := range map[string]string{
		"no gap explains its verdict": `{"verdict":"inconclusive",` + rulingOf("yes") + `}`,
		"fewer items than none":       `{"ruling":{"items":-1,"points":[{"id":"R1","met":"no"}]}}`,
	} {
		assert.NotPanics(t, func() {
			showInEveryWay(replayStored(t, setGoal, [2]string{"audited", audit}, [2]string{"stopped", `{"reason":"inconclusive"}`}).Goal)
		}, name)
	}
}
