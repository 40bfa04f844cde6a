package project_test

import (
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-goal/internal/project"
)

// onEverySystem leaves out the candidates that only Windows has.
func onEverySystem(candidates []string) []string {
	return slices.DeleteFunc(slices.Clone(candidates), func(command string) bool {
		_, program := project.ProgramOf(command)
		return runtime.GOOS == "windows" && (program == "python" || program == "py")
	})
}

func TestPythonIsSoughtByTheNamesThatTheSystemHasForIt(t *testing.T) {
	want := "venv/Scripts/python.exe -m pytest|python3 -m pytest"
	if runtime.GOOS == "windows" {
		want = "venv/Scripts/python.exe -m pytest|python -m pytest|py -m pytest|python3 -m pytest"
	}
	suites := project.NewSearch(treeOf(with(pythonProject, "venv/Scripts/python.exe", "")), ".").Suites()
	assert.Equal(t, want, strings.Join(suites[0].Candidates, "|"))
}

func TestPytestGetsItsSwitchesUnderEachNameOfPython(t *testing.T) {
	for _, python := range []string{"python3", "py", ".venv/Scripts/python.exe"} {
		script := project.WithSwitches(treeOf(pythonProject), ".", python+pytest, true).Script
		assert.Equal(t, python+pytest+" --continue-on-collection-errors --maxfail=0 -rpfE", script)
	}
}
