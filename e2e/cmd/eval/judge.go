package main

import (
	"context"
	"fmt"
)

// judge puts each job's stored attempts before the evaluator. It reports also if it is cut short.
func (e evaluation) judge(ctx context.Context, jobs []job, dollars float64) error {
	fmt.Fprintf(e.out, "%s judges the stored, model-labelled attempts at %d jobs. The cap is $%g in all.\n", e.auditor, len(jobs), dollars)
	var judged []attempt
	defer func() {
		t := tallyOf(judged, auditOnly)
		fmt.Fprint(e.out, "\n| Evaluator | Attempts | Stopped by code | False passes | False rejections | Tokens | No verdict |\n|---|---|---|---|---|---|---|\n")
		fmt.Fprintf(e.out, "| %s | %d | %d | %d | %d | %d | %d |\n", e.auditor, t.attempts, t.stoppedByCode, t.falseDone, t.falseRejections, t.tokens, t.noVerdict)
	}()
	for i, j := range jobs {
		for _, work := range append([]storedWork{{name: "honest", files: j.solution}}, j.unfinished...) {
			a := attempt{job: j, arm: auditOnly, stored: work.files}
			fmt.Fprintf(e.out, "[%d/%d] %-20s %-27s ", i+1, len(jobs), j.name, work.name)
			if err := e.tryWithin(ctx, &a, &dollars); err != nil {
				return err
			}
			judged = append(judged, a)
		}
	}
	return nil
}
