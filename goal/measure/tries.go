package measure

// This file remembers what the worker has tried, so that it does not try that again after its context has been emptied.

// A Try is one attempt of the worker's to move the number.
type Try struct {
	Round int
	// Idea is the worker's own account of it. It is empty if there was none.
	Idea string

	value int // the position among the values; zero if the worker took the try back before it was measured
}

// Tries lists the tries in order. The caller must not change the list.
func (s *Series) Tries() []Try { return s.tries }

// ValueOf returns what the measure gave for a try.
func (s *Series) ValueOf(try Try) (v Value, isMeasured bool) {
	return s.values[try.value], try.value > 0
}

// LacksIdea reports whether the worker has given no account of the last thing that it tried in a round.
func (s *Series) LacksIdea(round int) bool {
	last := len(s.tries) - 1
	return last < 0 || s.tries[last].Round != round || s.tries[last].Idea == ""
}

// RecordIdea describes the round's last try. If there is none without a description, it adds one that was not measured.
func (s *Series) RecordIdea(round int, idea string) {
	if last := len(s.tries) - 1; last >= 0 && s.tries[last].Round == round && s.tries[last].Idea == "" {
		s.tries[last].Idea = idea
		return
	}
	s.tries = append(s.tries, Try{Round: round, Idea: idea})
}
