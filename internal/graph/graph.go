// Package graph validates and orders a dependency graph. Every result depends
// only on the order of the nodes given.
package graph

import (
	"fmt"
	"slices"
	"strings"
)

// A Node needs other nodes, which it names by ID. IDs are unique.
type Node struct {
	ID    string
	Needs []string
}

// Faults describes every cycle, and every dependency that is unknown, repeated or on the node itself.
func Faults(nodes []Node) []string {
	edges, faults := link(nodes)
	_, cycles := walk(edges)
	for _, cycle := range cycles {
		path := make([]string, len(cycle))
		for i, node := range cycle {
			path[i] = nodes[node].ID
		}
		faults = append(faults, "cycle: "+strings.Join(append(path, path[0]), " -> "))
	}
	return faults
}

// Order returns the positions of a valid graph's nodes, each after all that it needs.
func Order(nodes []Node) []int {
	edges, _ := link(nodes)
	order, _ := walk(edges)
	return order
}

// link resolves IDs to positions. It leaves out each invalid edge, and describes it in faults.
func link(nodes []Node) (edges [][]int, faults []string) {
	position := make(map[string]int, len(nodes))
	for i, node := range nodes {
		position[node.ID] = i
	}
	edges = make([][]int, len(nodes))
	lastNeededBy := slices.Repeat([]int{-1}, len(nodes))
	for from, node := range nodes {
		edges[from] = make([]int, 0, len(node.Needs))
		for _, need := range node.Needs {
			switch to, known := position[need]; {
			case !known:
				faults = append(faults, fmt.Sprintf("%s depends on %q, which does not exist", node.ID, need))
			case to == from:
				faults = append(faults, node.ID+" depends on itself")
			case lastNeededBy[to] == from:
				faults = append(faults, fmt.Sprintf("%s lists the dependency %s twice", node.ID, need))
			default:
				lastNeededBy[to] = from
				edges[from] = append(edges[from], to)
			}
		}
	}
	return edges, faults
}

// walk searches depth first. A graph can hold exponentially many cycles, so a cycle is left out
// if the edge that closes it touches a node of one that is already reported.
func walk(edges [][]int) (order []int, cycles [][]int) {
	const unseen, finished = 0, -1
	// depth holds a node's position on the current path, counted from 1, or else unseen or finished.
	depth := make([]int, len(edges))
	reported := make([]bool, len(edges))
	var path []int
	var visit func(node int)
	visit = func(node int) {
		path = append(path, node)
		depth[node] = len(path)
		for _, next := range edges[node] {
			if depth[next] == unseen {
				visit(next)
			} else if depth[next] != finished && !reported[next] && !reported[node] {
				cycle := slices.Clone(path[depth[next]-1:])
				for _, member := range cycle {
					reported[member] = true
				}
				cycles = append(cycles, cycle)
			}
		}
		path = path[:len(path)-1]
		depth[node] = finished
		order = append(order, node)
	}
	for node := range edges {
		if depth[node] == unseen {
			visit(node)
		}
	}
	return order, cycles
}
