package graph_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-goal/internal/graph"
)

func node(id string, needs ...string) graph.Node { return graph.Node{ID: id, Needs: needs} }

func TestFaultsAreAllNamedInAStableOrder(t *testing.T) {
	assert.Equal(t, []string{
		`a depends on "ghost", which does not exist`, "a depends on itself", "b lists the dependency a twice",
		"cycle: a -> b -> a", "cycle: x -> y -> z -> x",
	}, graph.Faults([]graph.Node{node("a", "ghost", "a", "b"), node("b", "a", "a"), node("x", "y"), node("y", "z"), node("z", "x")}))
}

func TestADiamondIsNoCycle(t *testing.T) {
	diamond := []graph.Node{node("end", "left", "right"), node("right", "start"), node("left", "start"), node("start")}
	assert.Empty(t, graph.Faults(diamond))
	assert.Equal(t, []int{3, 2, 1, 0}, graph.Order(diamond))
}
