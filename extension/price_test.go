package extension

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-goal/audit/evaluator"
	"pi-goal/extension/internal/slash"
	"pi-goal/internal/refusal"
)

func TestACostThatCountsNothingCannotBoundAutomaticRounds(t *testing.T) {
	const refused, warned, silent = "refused", "warned", "silent"
	for _, c := range []struct{ worker, settings, earlier, typed, want string }{
		{"free", "", "", "--auto --cost 1 Fix it", refused},
		{"paid", "", "", "--auto --cost 1 --auditor free Fix it", refused},
		{"free", `{"auto": true, "cost": 1}`, "", "--cost 1 Fix it", refused},
		{"paid", "", "", "--auto --cost 1 Fix it", silent},
		{"free", "", "", "--auto Fix it", silent},
		{"free", "", "", "--cost 1 Fix it", warned},
		{"free", "", "", "--auto --cost 1 --tokens 1M Fix it", warned},
		{"free", "", "", "--auto --cost 1 --time 1h Fix it", warned},
		{"free", `{"cost": 1}`, "", "--auto Fix it", warned},
		{"free", `{"cost": 1}`, "--auto Fix it", "resume", warned},
		{"free", "", "--cost 1 Fix it", "resume --auto", refused},
		{"free", "", "--auto --cost 1 Fix it", "resume", refused},
		{"free", "", "--auto --cost 1 --tokens 1M Fix it", "edit --tokens none", refused},
		{"free", "", "--auto --cost 1 Fix it", "edit --require speed", warned},
	} {
		r := request{commandParams: commandParams{Settings: json.RawMessage(c.settings)}}
		contract, err := slash.Defaults(r.Settings)
		require.NoError(t, err)
		contract.Objective = "Old"
		for _, typed := range []string{c.earlier, c.typed} {
			r.Command, err = slash.Parse(typed)
			require.NoError(t, err)
			contract, err = r.ApplyTo(contract)
			require.NoError(t, err)
		}
		warning, err := checkPrices(r, contract, modelList{c.worker, []evaluator.Model{{Name: "free"}, {Name: "paid", Priced: true}}})
		assert.Equal(t, c.want == warned, warning != "", c)
		if c.want == refused {
			require.ErrorAs(t, err, new(refusal.Error), c)
			assert.ErrorContains(t, err, "--tokens", c)
		} else {
			assert.NoError(t, err, c)
		}
	}
}
