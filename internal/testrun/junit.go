package testrun

import (
	"cmp"
	"encoding/xml"
	"strings"
)

// A junitSuite is one of the XML files that Maven and Gradle write for each test class.
type junitSuite struct {
	Cases []struct {
		Class   string        `xml:"classname,attr"`
		Name    string        `xml:"name,attr"`
		Failure *junitProblem `xml:"failure"`
		Error   *junitProblem `xml:"error"`
		Skipped *junitProblem `xml:"skipped"`
	} `xml:"testcase"`
}

type junitProblem struct {
	Text string `xml:",chardata"`
}

// readJUnit replaces the counts and names that were read from the text with those of the XML reports.
// It leaves them alone if the reports hold fewer tests, as when a build writes some of them elsewhere.
func (r *reading) readJUnit() {
	var fromXML reading
	for _, content := range r.JUnit {
		var suite junitSuite
		if xml.Unmarshal(content, &suite) != nil {
			return
		}
		for _, test := range suite.Cases {
			problem := cmp.Or(test.Failure, test.Error)
			switch {
			case problem != nil:
				fromXML.Failed++
				// A class that fails in its set-up has no name.
				fromXML.fail(test.Class, cmp.Or(test.Name, "(set-up)"), strings.Split(problem.Text, "\n"))
			case test.Skipped != nil:
				fromXML.Skipped++
			default:
				fromXML.Passed++
				fromXML.pass(test.Class, test.Name)
			}
		}
	}
	isComplete := fromXML.Failed >= r.Failed && fromXML.Passed+fromXML.Failed >= r.Passed+r.Failed
	if len(r.JUnit) > 0 && isComplete {
		r.Report = fromXML.Report
		r.summaries = max(r.summaries, 1)
	}
}
