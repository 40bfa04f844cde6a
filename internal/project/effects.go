package project

import (
	"cmp"
	"path"
	"strings"
)

// This file records what a command does besides testing: whether it acts on something outside the files,
// such as a container or a database, whether it installs the project, and whether it builds.

var (
	externalEffect = re(`(?i)(?:^|[^a-z])(docker|podman|compose|kubectl|helm|terraform|ssh|deploy(?:s|ment)?|migrat(?:e|ions?))(?:$|[^a-z])`)
	installs       = re(`\bpip\S* install\b.* (-e|--editable|\.(\[\S*)?)( |$)|\b(setup\.py|maturin) (develop|install)\b|\b(poetry|pdm|flit|cargo|gem) install\b|\buv sync\b|` +
		`\b(npm|pnpm|yarn|bun) (link\b|(i|install|add)\b.* (-g|--global)\b)|\b(mvnw?|make|cmake)\b.* (--)?install( |$)|\bgo install( -\S+)*( \.|$)|\bpublishToMavenLocal\b`)
)

func (t *tracer) noteEffects(words string) {
	if groups := externalEffect.FindStringSubmatch(words); groups != nil && t.reach.ReachesOut == "" {
		t.reach.ReachesOut = strings.ToLower(groups[1])
	}
	t.reach.Installs = cmp.Or(t.reach.Installs, strings.TrimSpace(installs.FindString(words)))
	t.reach.Builds = t.reach.Builds || builds.MatchString(words)
}

var (
	requiresProject = re(`(?m)^((-e|--editable) +)?\.\S*`)
	requiresFile    = re(`(?m)^(?:-r|--requirement) +(\S+)`)
)

// requirements records whether pip's requirements file, or one that it includes, installs the project itself.
func (t *tracer) requirements(name string) {
	key := followedRecipe{recipeKey: recipeKey{dir: name}}
	if t.followed[key] {
		return
	}
	t.followed[key] = true
	content := t.tree.Read(name)
	if line := requiresProject.Find(content); line != nil {
		t.reach.Installs = cmp.Or(t.reach.Installs, string(line)+" in "+name)
	}
	for _, groups := range requiresFile.FindAllSubmatch(content, -1) {
		t.requirements(path.Join(path.Dir(name), string(groups[1])))
	}
}
