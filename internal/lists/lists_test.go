package lists_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-goal/internal/lists"
)

func TestAUnionKeepsTheOrderAndWritesToNoSharedMemory(t *testing.T) {
	shared := []string{"b", "spare"}
	assert.Equal(t, []string{"b", "c", "a"}, lists.Union(shared[:1], []string{"c", "b", "a", "c"}))
	assert.Equal(t, []string{"b", "spare"}, shared)
}
