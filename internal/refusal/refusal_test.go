package refusal_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-goal/internal/refusal"
)

func TestALimitCountsCharactersAndNotBytes(t *testing.T) {
	require.NoError(t, refusal.IfTooLong("note", strings.Repeat("字", 1000), 1000))
	assert.Equal(t, refusal.Error("note has 1001 characters; the limit is 1,000."), refusal.IfTooLong("note", strings.Repeat("x", 1001), 1000))
}
