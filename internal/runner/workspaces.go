package runner

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// This file tells apart the packages of a JavaScript workspace, whose scripts may run at the same time.

var (
	// pnpm and turbo announce each script with the prefix that they then put before each of its lines.
	pnpmScript  = re(`(?m)^(\S+) (\S+)\$ `)
	turboScript = re(`(?m)^([^\s:]+):(\S+): cache (?:miss|hit|bypass)`)
	// npm runs one package after another, each under a heading.
	npmScript = re(`(?m)^> (@?[^\s@]+)@\S* \S`)
)

// A stream is the lines that one package's script printed. The stream without a label holds all other lines.
type stream struct{ label, text string }

func streamsOf(text string) []stream {
	labels := map[string]string{} // by prefix
	for _, groups := range pnpmScript.FindAllStringSubmatch(text, -1) {
		labels[groups[1]+" "+groups[2]+":"] = groups[1]
	}
	for _, groups := range turboScript.FindAllStringSubmatch(text, -1) {
		labels[groups[1]+":"+groups[2]+":"] = groups[1]
	}
	if len(labels) == 0 {
		return streamsByHeading(text)
	}
	lines := map[string][]string{} // by prefix
	for line := range strings.SplitSeq(text, "\n") {
		prefix, rest, _ := strings.Cut(line+" ", ": ")
		if labels[prefix+":"] == "" {
			lines[""] = append(lines[""], line)
		} else {
			lines[prefix+":"] = append(lines[prefix+":"], strings.TrimSuffix(rest, " "))
		}
	}
	var streams []stream
	for _, prefix := range slices.Sorted(maps.Keys(lines)) {
		streams = append(streams, stream{label: labels[prefix], text: strings.Join(lines[prefix], "\n")})
	}
	return streams
}

// streamsByHeading parts the output of packages that ran one after another. The first heading is that of the project itself.
func streamsByHeading(text string) []stream {
	var streams []stream
	var own, label string
	from := 0
	for _, at := range npmScript.FindAllStringSubmatchIndex(text, -1) {
		name := text[at[2]:at[3]]
		own = cmp.Or(own, name)
		if name == own {
			name = ""
		}
		if name != label {
			streams = append(streams, stream{label: label, text: text[from:at[0]]})
			label = name
			from = at[0]
		}
	}
	return append(streams, stream{label: label, text: text[from:]})
}

// packagesIn lists the names or folders of the packages whose scripts were announced.
func packagesIn(text string) []string {
	var packages []string
	for _, groups := range slices.Concat(
		pnpmScript.FindAllStringSubmatch(text, -1),
		turboScript.FindAllStringSubmatch(text, -1),
		npmScript.FindAllStringSubmatch(text, -1),
	) {
		packages = append(packages, groups[1])
	}
	return packages
}
