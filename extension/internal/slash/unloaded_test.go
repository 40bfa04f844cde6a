// Settings that are in a file, but that Pi has not loaded.
package slash_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-goal/extension/internal/slash"
	"pi-goal/goal"
)

func TestSettingsThatWereNotLoaded(t *testing.T) {
	const budget = `{"goal": {"cost": 1}}`
	for name, c := range map[string]struct {
		global, project, loaded, flags string
		isUntrusted                    bool
		refusal, warning               string
	}{
		"loaded":                   {global: `{"goal": {"cost": 5, "check": ["a"]}}`, project: "\uFEFF" + budget, loaded: `{"cost": 1.0, "check": ["a"]}`},
		"untrusted":                {project: budget, isUntrusted: true, refusal: "goal.cost from project, because it does not trust"},
		"untrusted, and looser":    {global: `{"goal": {"cost": 5}}`, project: budget, loaded: `{"cost": 5}`, isUntrusted: true, refusal: "goal.cost"},
		"a trailing comma":         {project: "{\n\"goal\": {\"protect\": [\"a\"],}\n}", refusal: "not valid JSON at line 2"},
		"a comment":                {global: "// mine\n" + budget, refusal: "goal.cost from global"},
		"no quotes, and cut off":   {global: `{goal: {check: 'make'`, refusal: "give your own --check"},
		"UTF-16":                   {global: "\xff\xfeg\x00o\x00a\x00l\x00:\x00t\x00i\x00m\x00e\x00:\x00", refusal: "goal.time"},
		"not in UTF-8":             {global: "{\"name\": \"\xe9\", \"goal\": {\"cost\": 1},}", refusal: "goal.cost"},
		"mended, but not reloaded": {project: budget, refusal: "Type /reload"},
		"a broken file is hidden":  {global: `{"goal": {"cost": 5,}}`, project: budget, loaded: `{"cost": 1}`},
		"the same flag":            {project: budget, isUntrusted: true, flags: "--cost none"},
		"another budget":           {project: budget, isUntrusted: true, flags: "--tokens 1M", warning: "goal.cost"},
		"a flag for only one":      {project: `{"goal": {"cost": 1, "keepTests": true}}`, flags: "--cost 1", refusal: "give your own --keep-tests."},
		"only an audit":            {project: budget, isUntrusted: true, flags: "--audit-only", warning: "does not trust"},
		"no safeguard":             {project: `{"goal": {"fresh": true}}`, isUntrusted: true, warning: "goal.fresh"},
		"nothing is asked":         {project: `{"goal": {"cost": null, "check": [], "time": "none", "keepTests": false}}`, isUntrusted: true},
		"none of ours":             {global: `{"time": 1,}`, project: `{"theme": "dark"}`, isUntrusted: true},
	} {
		t.Run(name, func(t *testing.T) {
			command, err := slash.Parse(c.flags + " Fix it")
			require.NoError(t, err)
			contract, err := command.ApplyTo(goal.DefaultContract())
			require.NoError(t, err)
			warning, err := command.CheckLoaded([]slash.SettingsFile{
				{Path: "global", Content: []byte(c.global), IsTrusted: true},
				{Path: "project", Content: []byte(c.project), IsTrusted: !c.isUntrusted},
			}, json.RawMessage(c.loaded), contract)
			if c.refusal != "" {
				require.ErrorContains(t, err, c.refusal)
				return
			}
			require.NoError(t, err)
			assert.Contains(t, warning, c.warning)
			assert.Equal(t, c.warning == "", warning == "", warning)
		})
	}
}
