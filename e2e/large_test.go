// All of a large change and a long plan reaches the evaluator, or the user is told. With -v, this gives the figures of docs/performance.md.
package e2e_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	. "pi-goal/e2e/scripted"
	. "pi-goal/e2e/story"
)

// writeModules writes 100 files of 100 lines. Every line has about 40 characters, and a word that no other line has.
const writeModules = `node -e '
const word = (n) => [...n.toString(26)].map((digit) => String.fromCharCode(97 + parseInt(digit, 26))).join("");
for (let file = 0; file < 100; file++) {
  const lines = Array.from({ length: 100 }, (_, line) => "  const mark_" + word(file * 100 + line) + " = lookup(table, key);");
  require("fs").writeFileSync("src/module" + file + ".js", lines.join("\n") + "\n");
}'`

var asksForObjective = regexp.MustCompile(`each of these: R1\b`)

// judgeInParts reports nothing as a reader. As the evaluator it finds every item met in the first module, and gives met for the objective.
func judgeInParts(met string) Script {
	return func(r Request) Reply {
		if !strings.Contains(r.Dossier(), "call verdict") {
			return Reply{Calls: []Call{Use("report", Fields{"defects": []string{}})}}
		}
		verdict := Verdict(r, "yes", "It is there.")
		rulings, _ := verdict["rulings"].([]Fields)
		for _, ruling := range rulings {
			ruling["cites"] = []string{"src/module0.js:1"}
			if ruling["id"] == "R1" && asksForObjective.MatchString(r.Last()) {
				ruling["met"] = met
			}
		}
		return Reply{Calls: []Call{Use("verdict", verdict)}}
	}
}

// countSent counts the distinct matches of a pattern in requests, and the bytes of those.
func countSent(requests []Request, pattern string) (matches, bytes int) {
	isSeen := map[string]bool{}
	for _, request := range requests {
		bytes += len(request.Body)
		for _, match := range regexp.MustCompile(pattern).FindAllString(request.Body, -1) {
			isSeen[match] = true
		}
	}
	return len(isSeen), bytes
}

func TestTenThousandLinesAndThreeHundredItems(t *testing.T) {
	for _, model := range []string{"judge", "modest"} {
		t.Run(model, func(t *testing.T) {
			Variation(t)
			s := tell(t)
			var plan strings.Builder
			for item := range 300 {
				fmt.Fprintf(&plan, "- [ ] Add the lookup of table %d, and handle a missing key\n", item)
			}
			s.Files("PLAN.md", plan.String())
			// audit has the worker make a change, and returns what is sent to the evaluator for it.
			audit := func(command, met string, change ...Call) (requests []Request, bytes int) {
				before := len(s.Requests(Evaluator))
				s.Worker(Do(change...))
				s.Evaluator(judgeInParts(met))
				s.Send(command)
				requests = s.Requests(Evaluator)[before:]
				lines, bytes := countSent(requests, `mark_[a-z]+`)
				items, _ := countSent(requests, `\[R\d+\] Add the lookup`)
				t.Logf("%d lines and %d items, in %d requests of %d bytes", lines, items, len(requests), bytes)
				return requests, bytes
			}
			first, firstBytes := audit(Checked+"--suite none --auditor "+model+" Carry out PLAN.md", "no", Fix, Bash(writeModules))
			lines, _ := countSent(first, `mark_[a-z]+`)
			items, _ := countSent(first, `\[R\d+\] Add the lookup`)
			assert.Equal(t, 300, items)
			if lines < 10_000 {
				s.Has(s.Get("audit.gaps"), "has not read all")
				audit("/goal resume", "no", Write("src/sum.js", "// Sums.\n"+Fixed))
				lines, _ = countSent(s.Requests(Evaluator), `mark_[a-z]+`)
			}
			assert.Equal(t, 10_000, lines)

			_, laterBytes := audit("/goal resume", "yes", Write("src/sum.js", "// Adds.\n"+Fixed))
			assert.Less(t, 3*laterBytes, firstBytes)
			s.IsComplete()
			assert.Equal(t, "301", s.Get("audit.rulings.#"))
		})
	}
}
