package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"pi-goal/internal/testenv"
	"pi-goal/view/report"
)

const recorded = "../../testdata/sessions"

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"pi-goal": main}) }

func TestScripts(t *testing.T) {
	sessions, err := filepath.Abs(recorded)
	require.NoError(t, err)
	testscript.Run(t, testscript.Params{Dir: "testdata", Setup: func(env *testscript.Env) error {
		env.Setenv("SESSIONS", sessions)
		for name, value := range testenv.HomeVariables(env.WorkDir + "-home") {
			env.Setenv(name, value)
		}
		return nil
	}})
}

// Every session that a release wrote must open, whole, in every later one.
func TestRecordedSessions(t *testing.T) {
	files, err := filepath.Glob(recorded + "/*/*.jsonl")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		expected, err := os.ReadFile(strings.TrimSuffix(file, "jsonl") + "expected.json")
		require.NoError(t, err)
		for leaf, state := range gjson.ParseBytes(expected).Map() {
			g, err := (&source{file, leaf}).read()
			require.NoError(t, err)
			document, err := json.Marshal(report.JSON(g))
			require.NoError(t, err)
			for path, want := range state.Map() {
				assert.JSONEq(t, want.Raw, gjson.GetBytes(document, "goal|"+path).Raw, "%s at %q: %s", file, leaf, path)
			}
		}
	}
}
