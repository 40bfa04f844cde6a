package testrun

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// This file tells apart the packages of a JavaScript workspace, whose scripts may run at the same time.

var (
	// pnpm and turbo announce each script with the prefix that they then put before each of its lines.
	pnpmScript  = re(`^(\S+) (\S+)\$ `)
	turboScript = re(`^([^\s:]+):(\S+): cache (?:miss|hit|bypass)`)
	// npm and nx print one package after another, each under a heading.
	npmScript = re(`^(?:>|npm notice run) (@?[^\s@]+)@\S* \S`)
	nxScript  = re(`^(?:\S+ +)?> nx run "?([^\s:"]+)"?:`)
)

// An announcement is a line which says that a package's script begins.
type announcement struct {
	line int
	// label is the package's name or folder.
	label string
	// prefix stands before each line that the script prints. Under npm it is empty.
	prefix string
}

func announcementsIn(lines []string) []announcement {
	var found []announcement
	for at, line := range lines {
		// Searching for plain text first is much faster than the pattern, and rules out nearly every line.
		match := func(hint string, pattern *regexp.Regexp) []string {
			if !strings.Contains(line, hint) {
				return nil
			}
			return pattern.FindStringSubmatch(line)
		}
		if groups := match("$ ", pnpmScript); groups != nil {
			found = append(found, announcement{line: at, label: groups[1], prefix: groups[1] + " " + groups[2]})
		}
		if groups := match(": cache ", turboScript); groups != nil {
			found = append(found, announcement{line: at, label: groups[1], prefix: groups[1] + ":" + groups[2]})
		}
		if groups := match("@", npmScript); groups != nil {
			found = append(found, announcement{line: at, label: groups[1]})
		}
		if groups := match("> nx ", nxScript); groups != nil {
			found = append(found, announcement{line: at, label: groups[1]})
		}
	}
	return found
}

// A stream is the lines that one package's script printed. The stream without a label holds all other lines.
type stream struct {
	label string
	lines []string
}

func streamsOf(lines []string, announced []announcement) []stream {
	labels := map[string]string{} // by prefix
	for _, script := range announced {
		if script.prefix != "" {
			labels[script.prefix] = script.label
		}
	}
	if len(labels) == 0 {
		return streamsByHeading(lines, announced)
	}
	printed := map[string][]string{} // by prefix
	for _, line := range lines {
		prefix, rest, hasPrefix := strings.Cut(line+" ", ": ")
		if hasPrefix && labels[prefix] != "" {
			printed[prefix] = append(printed[prefix], strings.TrimSuffix(rest, " "))
		} else {
			printed[""] = append(printed[""], line)
		}
	}
	var streams []stream
	for _, prefix := range slices.Sorted(maps.Keys(printed)) {
		streams = append(streams, stream{label: labels[prefix], lines: printed[prefix]})
	}
	return streams
}

// streamsByHeading splits the output of packages that ran one after another. The first heading is that of the project itself.
func streamsByHeading(lines []string, headings []announcement) []stream {
	var streams []stream
	var own, label string
	from := 0
	for _, heading := range headings {
		name := heading.label
		own = cmp.Or(own, name)
		if name == own {
			name = ""
		}
		if name != label {
			streams = append(streams, stream{label: label, lines: lines[from:heading.line]})
			label = name
			from = heading.line
		}
	}
	return append(streams, stream{label: label, lines: lines[from:]})
}
