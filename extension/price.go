package extension

import (
	"strings"

	"pi-goal/extension/internal/slash"
	"pi-goal/goal"
	"pi-goal/internal/refusal"
	"pi-goal/view/screen"
)

// checkPrices warns if --cost cannot count the worker or the evaluator.
// It refuses automatic rounds whose only budget that is, because the user would leave them unwatched.
func checkPrices(r request, contract goal.Contract, models modelList) (warning string, err error) {
	var unpriced []string
	for _, model := range models.usedUnder(contract) {
		if !model.Priced {
			unpriced = append(unpriced, model.Name)
		}
	}
	if len(unpriced) == 0 || contract.Budget.Cost == 0 {
		return "", nil
	}
	isOnlyBudget := contract.Budget == goal.Spend{Cost: contract.Budget.Cost}
	// An edit of something else starts no work, and must not be held up.
	concernsBudget := !r.Is(slash.Edit) || r.HasBudget() || r.Has("--auto") || r.Has("--auditor")
	if contract.Auto && !contract.AuditOnly && isOnlyBudget && concernsBudget && isCostTyped(r, contract) {
		return "", refusal.Errorf("Pi knows no price for %s, so --cost cannot bound --auto.\nAdd a budget that counts every model, such as --tokens 2M.", strings.Join(unpriced, " or "))
	}
	return screen.Unpriced(unpriced), nil
}

// isCostTyped reports whether the cost budget was given for this goal. The one in the settings is meant for all models, also free ones.
func isCostTyped(r request, contract goal.Contract) bool {
	// Settings that cannot be read give no budget.
	defaults, _ := slash.Defaults(r.Settings)
	return r.Has("--cost") || contract.Budget.Cost != defaults.Budget.Cost
}
