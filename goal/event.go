package goal

import "time"

// An Event is one change to a goal. Package session says how it is stored.
type Event interface {
	// check holds the rules for a new event. g may be nil.
	check(g *Goal) error
	// apply changes the goal. It must work for every event that a release has stored, whatever check says of it today.
	apply(g *Goal, at time.Time)
}

// A Command is a request whose event depends on the state. Where the request says all that is to be stored, the event is its own command.
type Command interface {
	decide(g *Goal) (Event, error)
}

// Decide returns the event that carries out c, or a refusal. It changes nothing.
func Decide(g *Goal, c Command) (Event, error) {
	event, err := c.decide(g)
	if err != nil {
		return nil, err
	}
	return event, Check(g, event)
}

// Check refuses a new event that breaks a rule. It changes nothing.
func Check(g *Goal, e Event) error { return e.check(g) }

// Apply is [Check] and then [Replay]. It serves to try an event on a [Goal.Clone] before it is stored.
func Apply(g *Goal, e Event, at time.Time) (*Goal, error) {
	if err := Check(g, e); err != nil {
		return g, err
	}
	return Replay(g, e, at)
}
