package session

import (
	"github.com/tidwall/gjson"

	"pi-goal/goal"
	"pi-goal/goal/suites"
	"pi-goal/internal/testrun"
)

// This file holds the records of runs, of suites, and of what they prove.

func run(r *testrun.Run) record {
	return record{
		"command":     &r.Command,
		"author":      &r.Author,
		"place":       &r.Place,
		"status":      &r.Status,
		"exit":        &r.Exit,
		"cause":       nested(&r.Cause, cause),
		"doubt":       nested(&r.Doubt, cause),
		"seconds":     &r.Seconds,
		"output":      &r.Output,
		"tests":       optional(&r.Tests, testReport),
		"fingerprint": &r.Fingerprint,
		"files":       &r.Exact,
		"before":      &r.Before,
		"outdated":    &r.Outdated,
		"activity":    &r.Activity,
		"wrote":       &r.Wrote,
		"created":     &r.Created,
		"changedCode": &r.ChangedCode,
		"unseen":      &r.Unseen,
	}
}

func cause(c *testrun.Cause) record {
	return record{"kind": &c.Kind, "detail": &c.Detail}
}

func testReport(r *testrun.Report) record {
	return record{
		"runner":      &r.Runner,
		"passed":      &r.Passed,
		"failed":      &r.Failed,
		"skipped":     &r.Skipped,
		"failures":    listOf(&r.Failures, failure),
		"passing":     &r.Passing,
		"ran":         &r.Ran,
		"unexplained": &r.Unexplained,
		"finished":    &r.Finished,
	}
}

func testID(t *testrun.TestID) record {
	return record{"scope": &t.Scope, "name": &t.Name}
}

func failure(f *testrun.Failure) record {
	return testID(&f.TestID).with(record{"message": &f.Message, "digest": &f.Digest})
}

// suite stores a suite that was found in the project. Other suites follow from the contract and from the worker's calls.
func suite(s *suites.Suite) record {
	return record{
		"candidates":   &s.Candidates,
		"reachesOut":   &s.ReachesOut,
		"notInstalled": &s.NotInstalled,
		"inCheck":      &s.InCheck,
	}
}

func testedBefore(e *goal.TestedBefore) record {
	return record{
		"runs":    listOf(&e.Runs, run),
		"added":   &e.Added,
		"refused": listOf(&e.Refused, run),
		"tooLate": nested(&e.TooLate, cause),
		"unsafe":  &e.Unsafe,
		"gaps":    listOf(&e.Gaps, gap),
		"found":   listOf(&e.Found, suite),
	}
}

func proof(p *suites.Proof) record {
	return record{
		"suites":           listOf(&p.Suites, suiteResult),
		"gaps":             listOf(&p.Gaps, gap),
		"trials":           listOf(&p.Trials, run),
		"originalTests":    optional(&p.OriginalTests, comparison),
		"originalCode":     optional(&p.OriginalCode, comparison),
		"redBefore":        &p.RedBefore,
		"unchanged":        &p.Unchanged,
		"onlyProse":        &p.OnlyProse,
		"changedProtected": &p.ChangedProtected,
		"found":            listOf(&p.Found, suite),
		"asksForCommand":   &p.AsksForCommand,
		"arrived":          optional(&p.Arrived, arrival),
	}
}

func arrival(a *suites.Arrival) record {
	return record{"commit": &a.Commit, "files": &a.Files}
}

func suiteResult(r *suites.Result) record {
	return record{
		"suite":      &r.Suite,
		"run":        nested(&r.Run, run),
		"covers":     &r.Covers,
		"broken":     listOf(&r.Broken, failure),
		"gap":        optional(&r.Gap, gap),
		"uncompared": &r.Uncompared,
		"newRed":     listOf(&r.NewRed, testID),
		"flaky":      listOf(&r.Flaky, testID),
		"oldRed":     listOf(&r.OldRed, testID),
		"changed":    listOf(&r.Changed, changedFailure),
		"lost":       nested(&r.Lost, lostTests),
		"standIns":   &r.StandIns,
	}
}

func lostTests(l *suites.LostTests) record {
	return record{"count": &l.Count, "names": &l.Names, "unedited": &l.Unedited}
}

func changedFailure(f *suites.ChangedFailure) record {
	return testID(&f.TestID).with(record{"before": &f.Before, "now": &f.Now})
}

func gap(g *suites.Gap) record {
	return record{
		"kind":     &g.Kind,
		"command":  &g.Command,
		"cause":    nested(&g.Cause, cause),
		"tests":    listOf(&g.Tests, testID),
		"count":    &g.Count,
		"language": &g.Language,
		"paths":    &g.Paths,
		"atStart":  &g.AtStart,
		"inCopy":   &g.InCopy,
		"target":   &g.Target,
		"accepted": &g.Accepted,
	}
}

func comparison(c *suites.Comparison) record {
	return record{
		"command":    &c.Command,
		"conclusion": &c.Conclusion,
		"failures":   listOf(&c.Failures, failure),
		"cause":      nested(&c.Cause, cause),
	}
}

func leftovers(l *suites.Leftovers) record {
	return record{
		"broken": testsBySuite(&l.Broken),
		"work": record{
			"before":     &l.Work.Before,
			"after":      &l.Work.After,
			"asLeft":     &l.Work.IsAsLeft,
			"inBaseline": &l.Work.IsInBaseline,
			"suites":     listOf(&l.Work.Suites, suite),
			"runs":       listOf(&l.Work.Runs, run),
			"oldRed":     listOf(&l.Work.OldRed, failure),
		},
	}
}

// testsBySuite stores an object whose keys are the suites.
func testsBySuite(all *suites.Tests) codec {
	return codec{
		encode: func() any {
			bySuite := record{}
			for name, tests := range *all {
				bySuite[name] = listOf(&tests, testID)
			}
			return encodePlace(bySuite)
		},
		decode: func(stored gjson.Result) error {
			*all = suites.Tests{}
			for name, list := range stored.Map() {
				var tests []testrun.TestID
				if err := listOf(&tests, testID).decode(list); err != nil {
					return err
				}
				(*all)[name] = tests
			}
			return nil
		},
	}
}
