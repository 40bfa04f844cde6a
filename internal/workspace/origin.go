package workspace

import (
	"context"
	"regexp"
	"strings"

	"pi-goal/internal/hashes"
	"pi-goal/internal/workspace/git"
)

// This file uses the reflogs to learn where commits came from. A commit counts as someone else's only if they show that git
// fetched it. Its author proves nothing. Nor does a missing entry, since not every tool that commits writes one.

// These match the beginning of a reflog's entry, which names the command that wrote it.
var (
	fetches = regexp.MustCompile(`^(clone|fetch|pull)\b`)
	// moves matches the commands that point a ref at commits that exist, or at a merge of them.
	moves = regexp.MustCompile(`(?i)^(clone|fetch|pull|merge|rebase|checkout|reset|branch|remote)\b`)
	// makesCommit matches the commands that make a commit of the files at hand.
	makesCommit = regexp.MustCompile(`^(commit|commit \(amend\)|revert): `)
	// replays matches the steps in which a rebase, even that of a pull, makes commits.
	replays = regexp.MustCompile(`\((pick|reword|edit|squash|fixup|merge|continue)\): `)
)

// origins is what the reflogs say of commits, by their IDs.
type origins struct {
	fetched  map[string]bool
	madeHere map[string]bool
	// merges holds the merges that git made without a conflict. They have no changes of their own.
	merges map[string]bool
}

// isFromOthers reports whether a commit came from another repository.
func (o origins) isFromOthers(id string) bool { return o.fetched[id] && !o.madeHere[id] }

// originsSince returns the origins of the commits that are not ancestors of the known ones.
func (r Repository) originsSince(ctx context.Context, known ...hashes.Commit) origins {
	o := origins{fetched: map[string]bool{}, madeHere: map[string]bool{}, merges: map[string]bool{}}
	var revisions strings.Builder
	for line := range strings.Lines(r.files.askGit(ctx, ".", "log", "--walk-reflogs", "--no-show-signature", "--format=%H %gs", "--all", "HEAD", "--")) {
		id, action, _ := strings.Cut(line, " ")
		switch {
		case !moves.MatchString(action), replays.MatchString(action):
			o.madeHere[id] = true
		case strings.Contains(action, ": Merge made by "):
			o.merges[id] = true
			if fetches.MatchString(action) {
				// The first parent is what was here before the pull.
				revisions.WriteString(id + "^2\n")
			}
		case fetches.MatchString(action) && !strings.Contains(action, "(finish): "):
			revisions.WriteString(id + "\n")
		}
	}
	for _, commit := range known {
		revisions.WriteString("^" + string(commit) + "\n")
	}
	cmd := git.Command(ctx, r.files.root, "rev-list", "--stdin")
	// If git fails, no commit counts as someone else's, which is the safe assumption.
	out, _ := git.OutputFor(cmd, revisions.String())
	for id := range strings.FieldsSeq(out) {
		o.fetched[id] = true
	}
	return o
}

// BroughtIn returns the file versions of the commits that HEAD has gained since start, other than those that were made on it since then.
// They came from elsewhere, as by a merge, a pull or a change of branch. Without a reflog, that is said of every commit.
func (r Repository) BroughtIn(ctx context.Context, start hashes.Commit) Versions {
	madeSince := map[string]bool{}
	for line := range strings.Lines(r.files.askGit(ctx, ".", "log", "--walk-reflogs", "--no-show-signature", "--format=%H %gs", "HEAD", "--")) {
		id, action, _ := strings.Cut(line, " ")
		if id == string(start) {
			break
		}
		madeSince[id] = madeSince[id] || makesCommit.MatchString(action)
	}
	var ids strings.Builder
	for _, commit := range r.commitsSince(ctx, start) {
		if commit.isGained && !madeSince[commit.id] {
			ids.WriteString(commit.id + "\n")
		}
	}
	versions := Versions{}
	r.addVersions(ctx, versions, ids.String(), true)
	return versions
}
