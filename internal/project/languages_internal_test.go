package project

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheLanguageThatAProgramRuns(t *testing.T) {
	for program, name := range map[string]LanguageName{
		"phpunit": "PHP", "prove": "Perl", "lua5.4": "Lua", "mix": "Elixir", "rebar3": "Erlang", "python3.12": Python, "manage.py": Python, "ctest": C,
	} {
		assert.Equal(t, name, languageRunBy(program).Name, program)
	}
	for _, program := range []string{"make", "sh", "run.sh", "7", ""} {
		assert.Nil(t, languageRunBy(program), program)
	}
	assert.True(t, LanguageOf("Sum.fs").isRunBy("dotnet"))
}
