package testrun

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// This file reads the Test Anything Protocol from any producer but Node and tape, which have readers of their own.

var (
	tapVersion = re(`^TAP version \d+$`)
	tapPlan    = re(`^1\.\.(\d+)\s*(#.*)?$`)
	tapPoint   = re(`^( *)(ok|not ok)(?: +(\d+))?(?: +-)?(?: ([^\t]*?))??( +# *(?i:SKIP|TODO).*)?\s*$`)
	tapYAMLEnd = re(`^\s*\.\.\.$|^\S`)
	// tapOwnCount matches a count that only Node or tape prints after its plan.
	tapOwnCount = re(`^# (cancelled |pass  )\d+$`)
	tapMessage  = re(`^\s*message: *(?:[|>]-?$)?`)

	proveFile    = re(`^(?:\[[\d:]+\] )?(\S+\.\w+) \.{2,}( |$)`)
	proveDubious = re(`^(Dubious, test returned|No subtests run)`)
	proveSummary = re(`^Files=\d+, Tests=\d+`)
	perlFailure  = re(`^\s*#\s+Failed test '(.*)'$`)
	perlBlockEnd = re(`^\s*([^#\s]|$)|^\s*#\s+(Failed|Looks like|Subtest)`)
)

// A tapTest is one line that begins with "ok" or "not ok".
type tapTest struct {
	name, ownName     string // with and without the names of its parents
	depth             int
	failed, isSkipped bool
	details           []string
}

// A tapStream is what one program reported: its tests, and a plan before or after them.
type tapStream struct {
	file  string // as prove gives it
	from  int    // its first line
	tests []tapTest
	// ended counts the tests that are no subtests.
	ended, planned int
	hasPlan        bool
	// isTAP says that the stream has a version line or a numbered test. Without either, a line that begins with "ok" may be anything.
	isTAP bool
}

// A tapReading holds the stream that is being read.
type tapReading struct {
	*reading
	stream tapStream
	// perlDetails holds Perl's diagnostics by test. They go to standard error, so they need not follow their test.
	perlDetails map[string][]string
	// spans lists the first and the last line of each stream that has been read.
	spans [][2]int
}

func readTAP(r *reading) {
	t := tapReading{reading: r, perlDetails: map[string][]string{}}
	r.each(perlFailure, func(at int, groups []string) { t.perlDetails[groups[1]] = uncommented(r.after(at, perlBlockEnd)) })
	for at := 0; at < len(r.lines); at++ {
		at += t.readLine(at)
	}
	t.endStream(len(r.lines) - 1)
	if len(t.spans) == 0 {
		// Without -v, prove names the files that failed but shows no TAP.
		r.Report = Report{}
		return
	}
	proveRuns := 0
	r.each(proveSummary, func(int, []string) { proveRuns++ })
	r.summaries = cmp.Or(proveRuns, r.summaries)
	// The readers of Node and tape would count these tests again.
	for _, span := range t.spans {
		for at := span[0]; at <= span[1]; at++ {
			if tapPoint.MatchString(r.lines[at]) {
				r.lines[at] = ""
			}
		}
	}
}

// readLine reads one line, and returns how many of those after it belong to it.
func (t *tapReading) readLine(at int) int {
	line := t.lines[at]
	if groups := tapPoint.FindStringSubmatch(line); groups != nil {
		if groups[1] == "" && t.stream.hasPlan && t.stream.ended >= t.stream.planned {
			t.endStream(at - 1)
		}
		return t.readTest(at, groups)
	}
	plan, file := tapPlan.FindStringSubmatch(line), proveFile.FindStringSubmatch(line)
	switch {
	case plan != nil:
		t.readPlan(at, number(plan[1]))
	case file != nil:
		t.endStream(at - 1)
		t.stream.file = file[1]
	case tapVersion.MatchString(line):
		t.endStream(at - 1)
		t.stream.isTAP = true
	case proveDubious.MatchString(line):
		t.endStream(at)
		if last := len(t.Failures) - 1; last < 0 || t.Failures[last].Scope != t.stream.file {
			t.fail(t.stream.file, "", []string{line})
		}
	case strings.HasPrefix(strings.TrimSpace(line), "Bail out!"):
		t.stream.isTAP = true
		t.StoppedEarly = true
		t.fail(t.stream.file, "", []string{line})
	}
	return 0
}

func (t *tapReading) readPlan(at, planned int) {
	if t.stream.hasPlan {
		t.endStream(at - 1)
	}
	if slices.ContainsFunc(t.after(at, tapNotComment), tapOwnCount.MatchString) {
		t.stream = tapStream{from: at + 1}
		return
	}
	t.stream.hasPlan = true
	t.stream.planned = planned
	followsItsTests := (t.stream.isTAP && t.stream.ended > 0) || t.stream.ended >= max(planned, 1)
	if followsItsTests {
		t.endStream(at)
		return
	}
	// The plan comes first, so any "ok" above it was no test.
	t.stream.tests = nil
	t.stream.ended = 0
}

func (t *tapReading) readTest(at int, groups []string) (yamlLines int) {
	s := &t.stream
	test := tapTest{ownName: groups[4], depth: len(groups[1]), isSkipped: groups[5] != ""}
	test.failed = groups[2] == "not ok" && !test.isSkipped
	if test.depth == 0 {
		s.ended++
		s.isTAP = s.isTAP || groups[3] != ""
	}
	test.name = cmp.Or(test.ownName, "test "+cmp.Or(groups[3], strconv.Itoa(s.ended)))
	if at+1 < len(t.lines) && strings.HasSuffix(t.lines[at+1], " ---") {
		yaml := t.after(at+1, tapYAMLEnd)
		yamlLines = len(yaml) + 1
		test.details = messageFirst(yaml)
	} else if test.failed {
		test.details = uncommented(t.after(at, perlBlockEnd))
	}
	// Subtests are printed above their parent. The parent counts only if they do not explain its result.
	isExplained := false
	for i := len(s.tests) - 1; i >= 0 && s.tests[i].depth > test.depth; i-- {
		child := &s.tests[i]
		child.name = test.name + NameSeparator + child.name
		child.depth = test.depth
		child.isSkipped = child.isSkipped || (child.failed && !test.failed)
		isExplained = isExplained || child.failed || !test.failed
	}
	if !isExplained {
		s.tests = append(s.tests, test)
	}
	return yamlLines
}

// endStream records the stream, whose last line is at the given position, and begins the next.
func (t *tapReading) endStream(last int) {
	s := t.stream
	t.stream = tapStream{file: s.file, from: last + 1}
	if !s.hasPlan && !s.isTAP {
		return
	}
	t.spans = append(t.spans, [2]int{s.from, last})
	for _, test := range s.tests {
		name := t.numbered(s.file, test.name)
		switch {
		case test.isSkipped:
			t.Skipped++
		case test.failed:
			t.Failed++
			if details, isPerl := t.perlDetails[test.ownName]; isPerl {
				test.details = details
			}
			t.fail(s.file, name, test.details)
		default:
			t.Passed++
			t.pass(s.file, name)
		}
	}
	switch {
	case s.hasPlan && s.ended >= s.planned:
		t.summaries++
	case s.file != "":
		// prove goes on with the next file.
		t.fail(s.file, "", []string{"the file ended before its last test"})
	case s.hasPlan || s.ended > 0:
		t.StoppedEarly = true
	}
}

func uncommented(lines []string) []string {
	plain := make([]string, len(lines))
	for i, line := range lines {
		plain[i] = strings.TrimPrefix(strings.TrimSpace(line), "#")
	}
	return plain
}

// messageFirst returns the lines of a YAML block, beginning with its message if it has one.
func messageFirst(yaml []string) []string {
	at := slices.IndexFunc(yaml, tapMessage.MatchString)
	if at < 0 || strings.HasSuffix(yaml[at], "message: ''") {
		return yaml
	}
	return slices.Concat([]string{tapMessage.ReplaceAllString(yaml[at], "")}, yaml[at+1:], yaml[:at])
}
