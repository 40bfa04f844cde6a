package goal

// A Past is what is remembered of a goal that was cleared or replaced.
type Past struct {
	Objective string
	Verified  bool
	Rounds    int
	Spent     Spend
	Leftovers Leftovers
	Before    *Past // the goal before it, if any
}

// AsPast sums g up, and links it to the goal before it.
func (g *Goal) AsPast(before *Past) *Past {
	return &Past{Objective: g.Objective, Verified: g.State == Complete, Rounds: g.Rounds, Spent: g.Spent, Leftovers: g.Leftovers(), Before: before}
}
