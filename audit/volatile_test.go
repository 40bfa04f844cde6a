package audit_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-goal/audit"
	"pi-goal/goal"
)

func TestIgnoreCoversNoFileThatIsProtectedOrNamed(t *testing.T) {
	s := tell(t)
	s.Write("data/app.db", "", "data/seed.db", "", "data/users.db", "")
	s.set(goal.Contract{Objective: "Repair data/users.db", Ignore: []string{"data/**"}, Protect: []string{"data/seed.db"}})
	isVolatile := audit.Volatile(s.files, s.goal.Volatility())
	for file, want := range map[string]bool{"data/app.db": true, "data/seed.db": false, "data/users.db": false, "sum.js": false} {
		assert.Equal(t, want, isVolatile(file), file)
	}
}
