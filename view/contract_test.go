// A field that is added to the contract must be shown, and an edit of it must be noticed.
package view_test

import (
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-goal/goal"
	"pi-goal/goal/measure"
	"pi-goal/view/report"
	"pi-goal/view/screen"
)

// howTheWorkGoesOn lists the fields whose edit leaves the last audit standing, and of which the worker need not be told.
var howTheWorkGoesOn = []string{
	"Ignore", "KeepBest", "FailFirst", "NoTrials", "Since", "Auditor", "AuditOnly",
	"Auto", "Steer", "FreshContext", "MaxRounds", "Budget", "CheckTimeout", "Retry",
}

// change gives a field another value.
func change(field reflect.Value) {
	switch field.Kind() {
	case reflect.Bool:
		field.SetBool(!field.Bool())
	case reflect.String:
		field.SetString(field.String() + "7")
	case reflect.Int, reflect.Int64:
		field.SetInt(field.Int() + 7)
	case reflect.Float64:
		field.SetFloat(field.Float() + 7)
	case reflect.Slice:
		field.Set(reflect.MakeSlice(field.Type(), 1, 1))
		change(field.Index(0))
	default:
		change(field.Field(0))
	}
}

func TestEveryFieldOfTheContractIsShownAndCompared(t *testing.T) {
	// This contract has the flags without which others have no effect.
	base := goal.Contract{Objective: "Fix it", Auto: true, MaxRounds: 10, Terms: measure.Terms{Measure: "size", AtMost: "1"}}
	shown := func(c goal.Contract) (status string, json report.Document) {
		g, err := goal.Replay(nil, goal.Set{Contract: c, Measurement: &measure.Measurement{Samples: []float64{5}}}, time.Time{})
		require.NoError(t, err)
		return screen.Status(g, screen.Live{}), report.JSON(g)
	}
	baseStatus, baseJSON := shown(base)

	for _, field := range reflect.VisibleFields(reflect.TypeFor[goal.Contract]()) {
		if field.Anonymous {
			continue
		}
		changed := base
		change(reflect.ValueOf(&changed).Elem().FieldByIndex(field.Index))
		status, json := shown(changed)

		if status == baseStatus {
			t.Errorf("Show %s to the user, in view/screen/contract.go.", field.Name)
		}
		if reflect.DeepEqual(json, baseJSON) {
			t.Errorf("Add %s to the JSON status, in view/report/json.go.", field.Name)
		}
		assert.Equal(t, slices.Contains(howTheWorkGoesOn, field.Name), changed.AsksTheSame(base),
			"Either compare %s in Contract.AsksTheSame, or list it in howTheWorkGoesOn.", field.Name)
	}
}
