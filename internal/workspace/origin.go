package workspace

import (
	"context"
	"regexp"
	"strconv"
	"strings"
	"time"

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

// BroughtIn returns the file versions of the commits that have come from elsewhere since start, as by a merge, a pull or a change of branch.
// A merge that is not yet committed counts too. Without a reflog, every commit counts.
// Commits that were made on HEAD do not count, if that was after the given time or after HEAD was last at start.
func (r Repository) BroughtIn(ctx context.Context, start hashes.Commit, after time.Time) Versions {
	madeHere := map[string]bool{}
	isAfterStart := true
	reflog := r.files.askGit(ctx, ".", "log", "--walk-reflogs", "--no-show-signature", "--date=unix", "--format=%H %gd %gs", "HEAD", "--")
	for _, entry := range datedEntry.FindAllStringSubmatch(reflog, -1) {
		id, action := entry[1], entry[3]
		// The pattern allows only digits.
		at, _ := strconv.ParseInt(entry[2], 10, 64)
		// A checkpoint holds only the beginning of a commit's ID.
		isAfterStart = isAfterStart && !strings.HasPrefix(id, string(start))
		if makesCommit.MatchString(action) && (isAfterStart || at > after.Unix()) {
			madeHere[id] = true
		}
	}
	var ids []string
	for _, commit := range r.commitsSince(ctx, start) {
		if commit.isGained && !madeHere[commit.id] {
			ids = append(ids, commit.id)
		}
	}
	beingMerged := strings.Fields(r.files.askGit(ctx, ".", "rev-list", "HEAD..MERGE_HEAD", "--"))
	versions := Versions{}
	r.addVersions(ctx, versions, append(ids, beingMerged...), true)
	return versions
}

// datedEntry matches the commit, the time and the command of an entry in HEAD's reflog.
var datedEntry = regexp.MustCompile(`(?m)^(\w+) HEAD@\{(\d+)\} (.*)`)
