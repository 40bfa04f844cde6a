package testrun

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"path"
	"slices"
	"strings"
)

// This file reads JUnit XML from any producer.

// A junitElement is a <testsuites>, a <testsuite> or a <testcase>.
// One type stands for all three, so that tests and nested suites keep their order.
type junitElement struct {
	XMLName xml.Name
	Name    string         `xml:"name,attr"`
	Class   string         `xml:"classname,attr"`
	File    string         `xml:"file,attr"`
	Status  string         `xml:"status,attr"`
	Errors  string         `xml:"errors,attr"`
	Failure *junitProblem  `xml:"failure"`
	Error   *junitProblem  `xml:"error"`
	Skipped *junitProblem  `xml:"skipped"`
	Printed string         `xml:"system-out"`
	Members []junitElement `xml:",any"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr"`
	Text    string `xml:",chardata"`
}

func (s junitElement) isSuite() bool { return strings.HasPrefix(s.XMLName.Local, "testsuite") }

// notInXML matches terminal escapes and other control characters, which producers copy from what a test prints.
var notInXML = re(`(\x1b|&#(27|x1[bB]);)\[[\d;]*m|[\x00-\x08\x0b\x0c\x0e-\x1f]`)

// parseJUnit returns the suites in one file, and whether it could be read to its end. XML of another kind has no suites.
func parseJUnit(content []byte) (suites []junitElement, isWhole bool) {
	decoder := xml.NewDecoder(bytes.NewReader(notInXML.ReplaceAll(bytes.ToValidUTF8(content, []byte("?")), nil)))
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	for {
		var suite junitElement
		if err := decoder.Decode(&suite); err != nil {
			return suites, isWhole && errors.Is(err, io.EOF)
		}
		isWhole = true
		if suite.isSuite() {
			suites = append(suites, suite)
		}
	}
}

// readJUnitFiles reads each complete file as one finished run. A file that is cut off or malformed sets Unexplained.
func readJUnitFiles(files [][]byte) *reading {
	r := &reading{runner: JUnit}
	for _, content := range files {
		suites, isWhole := parseJUnit(content)
		if !isWhole {
			r.Unexplained = true
			continue
		}
		r.summaries += min(len(suites), 1)
		endedWithFailure := r.EndsWithFailure
		for _, suite := range suites {
			r.junitSuite(suite)
		}
		r.EndsWithFailure = r.EndsWithFailure || endedWithFailure
	}
	return r
}

func (r *reading) junitSuite(suite junitElement) {
	failedBefore := len(r.Failures)
	for _, member := range suite.Members {
		member.File = cmp.Or(member.File, suite.File)
		if member.isSuite() {
			r.junitSuite(member)
		} else if member.XMLName.Local == "testcase" {
			r.junitTest(suite, member)
		}
	}
	// prove gives a suite one error because a test in it has failed, and another if it ended too soon.
	problem := cmp.Or(suite.Error, suite.Failure)
	if problem != nil && (len(r.Failures) == failedBefore || number(suite.Errors) > 1) {
		r.fail(cmp.Or(suite.File, suite.Name), "", problem.lines(suite))
	}
}

var (
	// busted puts a line number in the class, and prove a test's number in its name. Both change with any edit above the test.
	junitLine   = re(`:\d+$`)
	junitNumber = re(`^\d+ - `)
)

func (r *reading) junitTest(suite, test junitElement) {
	scope := junitLine.ReplaceAllString(cmp.Or(test.Class, suite.Name), "")
	// A class that fails in its set-up has no name.
	name := cmp.Or(junitNumber.ReplaceAllString(test.Name, ""), "(set-up)")
	r.Places = append(r.Places, test.File, scope, suite.Name)
	if scope == test.Name && test.Status != "" {
		// ctest repeats the name as the class.
		scope = ""
	}
	if test.File != "" {
		stem := strings.TrimSuffix(path.Base(test.File), path.Ext(test.File))
		if scope != "" && scope != test.File && !strings.HasSuffix(scope, stem) {
			name = scope + NameSeparator + name
		}
		scope = test.File
	}
	name = r.numbered(scope, name)
	problem := cmp.Or(test.Failure, test.Error)
	// ctest writes a test whose program is missing as a skipped one.
	if test.Status == "notrun" && test.Skipped != nil && strings.Contains(test.Skipped.Message, "find executable") {
		problem = &junitProblem{Text: notRun}
	}
	switch {
	case problem != nil:
		r.Failed++
		r.fail(scope, name, problem.lines(test))
	case test.Skipped != nil, test.Status == "disabled", test.Status == "notrun":
		r.Skipped++
	default:
		r.Passed++
		r.pass(scope, name)
	}
	r.EndsWithFailure = problem != nil
}

// lines returns what a report says of a failure. The text often begins with source code, so the message comes first.
func (p junitProblem) lines(test junitElement) []string {
	said := strings.TrimSpace(p.Text)
	firstLine, rest, _ := strings.Cut(said, "\n")
	if test.Name != "" && strings.Contains(firstLine, "::"+test.Name) {
		// PHPUnit begins with the test's name.
		said = rest
	}
	if headline, _, _ := strings.Cut(p.Message, "\n"); !strings.Contains(firstLine, headline) && said != "" {
		said = p.Message + "\n" + said
	}
	if said == "" && test.Printed != "" {
		return fromFirst(strings.Split(test.Printed, "\n"), failureWord)
	}
	return strings.Split(cmp.Or(said, p.Message, p.Type), "\n")
}

// preferJUnit replaces the counts and names that were read from the text with those of Maven's or Gradle's reports.
// It leaves them alone if the reports hold fewer tests, as when a build writes some of them elsewhere.
func (r *reading) preferJUnit() {
	written := readJUnitFiles(r.JUnit)
	isComplete := written.Failed >= r.Failed && written.Passed+written.Failed >= r.Passed+r.Failed
	if len(r.JUnit) > 0 && !written.Unexplained && isComplete {
		r.Report = written.Report
		r.summaries = max(r.summaries, 1)
	}
}

// withReports adds the output's XML reports to the parts that were read from its text.
// So that no test counts twice, a part whose tests the XML repeats keeps only its crashes, and how its run ended.
func withReports(printed []*reading, output Output) []*reading {
	written := readJUnitFiles(output.Reports)
	mentionsFailure := func(content []byte) bool {
		return bytes.Contains(content, []byte("<failure")) || bytes.Contains(content, []byte("<error"))
	}
	written.Unexplained = written.Unexplained && (output.ExitedWithFailure || slices.ContainsFunc(output.Reports, mentionsFailure))
	failedNames := strings.Join(Titles(written.Failures), "\n")
	isLeftOut := func(failure Failure) bool {
		names := strings.Split(plainName(failure.Name), NameSeparator)
		return !strings.Contains(failedNames, names[len(names)-1])
	}
	tests, failed := written.Passed+written.Failed+written.Skipped, written.Failed
	for _, p := range printed {
		ran := p.Passed + p.Failed
		if tests == 0 || ran > tests || p.Failed > failed || slices.ContainsFunc(p.Failures, isLeftOut) {
			continue
		}
		tests -= ran
		failed -= p.Failed
		written.summaries = max(written.summaries-p.summaries, 0)
		crashes := slices.DeleteFunc(p.Failures, func(failure Failure) bool { return !failure.IsCrash() })
		p.Report = Report{Failures: crashes, StoppedEarly: p.StoppedEarly, ContinuedAfterFailure: p.ContinuedAfterFailure}
	}
	if tests == 0 && written.Passed+written.Failed > 0 {
		// The files only repeat runs that were printed, so they count as no further run.
		written.summaries = 0
	}
	return append(printed, written)
}
