package goal

import (
	"fmt"
	"strings"
	"unicode"

	"pi-goal/internal/text"
)

// This file finds the faults of a plan.

// ownFaults names the faults that show without looking at the graph.
func (e Planned) ownFaults(g *Goal) []string {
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
		faults = append(faults, spec.faults()...)
	}
	for _, id := range e.Removed {
		if listed[id] {
			faults = append(faults, id+" is both planned and removed")
		} else if _, ok := g.position[id]; !ok {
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
		checkLength("the id", s.ID, maxID), checkLength("the title", s.Title, maxText),
		checkLength("the check", s.Check, maxText), checkLength("the review", s.Review, maxText),
	} {
		if err != nil {
			faults = append(faults, name+": "+err.Error())
		}
	}
	return faults
}

func optionalFaults(tasks []*Spec) []string {
	optional := map[string]bool{}
	for _, task := range tasks {
		if task.Optional {
			optional[task.ID] = true
		}
	}
	var faults []string
	for _, task := range tasks {
		for _, id := range task.DependsOn {
			if !task.Optional && optional[id] {
				faults = append(faults, fmt.Sprintf("%s is required but depends on %s, which is optional", task.ID, id))
			}
		}
	}
	return faults
}
