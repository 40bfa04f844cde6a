package task

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"pi-goal/internal/graph"
	"pi-goal/internal/refusal"
	"pi-goal/internal/text"
)

// This file finds the faults of an edit.

// Check refuses an edit that breaks any rule. It names every fault, so that the worker can mend them all at once.
func (g *Graph) Check(e Edit) error {
	if len(e.Tasks)+len(e.Removed) == 0 {
		return refusal.Error("plan needs tasks to add or update, or ids to remove.")
	}
	if len(e.Tasks) > MaxCount {
		return tooMany(len(e.Tasks))
	}
	after := g.specsAfter(e)
	if len(after) > MaxCount {
		return tooMany(len(after))
	}
	return refuse(slices.Concat(g.listFaults(e, Spec.faults), graph.Faults(nodes(after)), optionalFaults(after)))
}

// CheckStructure refuses only an edit that would leave no valid graph. Replay asks this, and not [Graph.Check].
func (g *Graph) CheckStructure(e Edit) error {
	noFaults := func(Spec) []string { return nil }
	return refuse(slices.Concat(g.listFaults(e, noFaults), graph.Faults(nodes(g.specsAfter(e)))))
}

func tooMany(n int) error {
	return refusal.Errorf("The plan would hold %d tasks; the limit is %s.", n, text.Grouped(MaxCount))
}

// refuse returns nil if there are no faults.
func refuse(faults []string) error {
	const maxFaults, maxFaultLength = 100, 1000
	if len(faults) == 0 {
		return nil
	}
	for i, fault := range faults {
		faults[i] = text.Head(fault, maxFaultLength)
	}
	return refusal.Errorf("The plan was refused and nothing changed. Fix these and send it again:\n- %s", text.List(faults, "\n- ", maxFaults))
}

// listFaults names the IDs of an edit that are missing, repeated or unknown, and what faultsOf finds in each spec.
func (g *Graph) listFaults(e Edit, faultsOf func(Spec) []string) []string {
	var faults []string
	listed := make(map[string]bool, len(e.Tasks))
	for i, spec := range e.Tasks {
		if spec.ID == "" {
			faults = append(faults, fmt.Sprintf("task number %d has no id", i+1))
			continue
		}
		if listed[spec.ID] {
			faults = append(faults, fmt.Sprintf("the id %s is used twice", spec.ID))
		}
		listed[spec.ID] = true
		faults = append(faults, faultsOf(spec)...)
	}
	for _, id := range e.Removed {
		if listed[id] {
			faults = append(faults, id+" is both planned and removed")
		} else if _, exists := g.position[id]; !exists {
			faults = append(faults, fmt.Sprintf("%q cannot be removed: it does not exist", id))
		}
	}
	return faults
}

func (s Spec) faults() []string {
	var faults []string
	name := text.Head(s.ID, maxID)
	if strings.ContainsFunc(s.ID, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsGraphic(r) }) {
		faults = append(faults, fmt.Sprintf("the id %q holds a space or a control character", name))
	}
	if strings.EqualFold(s.ID, noDependencies) {
		faults = append(faults, `"none" cannot be an id: in depends_on it means no dependencies`)
	}
	if s.Check == "" && s.Review == "" {
		faults = append(faults, name+" has neither a check nor a review, so nothing could prove it done")
	}
	for _, err := range []error{
		refusal.IfTooLong("the id", s.ID, maxID),
		refusal.IfTooLong("the title", s.Title, refusal.MaxText),
		refusal.IfTooLong("the check", s.Check, refusal.MaxText),
		refusal.IfTooLong("the review", s.Review, refusal.MaxText),
	} {
		if err != nil {
			faults = append(faults, name+": "+err.Error())
		}
	}
	return faults
}

// optionalFaults names each required task that depends on an optional one, which the worker may leave undone.
func optionalFaults(specs []*Spec) []string {
	isOptional := map[string]bool{}
	for _, spec := range specs {
		if spec.Optional {
			isOptional[spec.ID] = true
		}
	}
	var faults []string
	for _, spec := range specs {
		for _, id := range spec.DependsOn {
			if !spec.Optional && isOptional[id] {
				faults = append(faults, fmt.Sprintf("%s is required but depends on %s, which is optional", spec.ID, id))
			}
		}
	}
	return faults
}
