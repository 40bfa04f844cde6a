package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"pi-goal/audit"
	"pi-goal/goal"
	"pi-goal/internal/text"
	"pi-goal/internal/workspace"
	"pi-goal/view"
	"pi-goal/view/screen"
)

// The most files that a message names, and the most characters of an objective that it quotes.
const (
	maxNamed     = 20
	maxObjective = 200
)

var errUnverified = errors.New("not verified")

type verifyCommand struct {
	source
	Commit string `placeholder:"REV" help:"Read this commit, and not the folder. For a pre-push hook."`
}

func (c *verifyCommand) Run() error {
	ctx := context.Background()
	if c.Session != "" {
		return c.verifySession(ctx)
	}
	// Git runs a hook at the repository's root, and the goal may have been set below it.
	files, err := sessionsHere(c.Commit != "")
	if err != nil {
		return err
	}
	c.Session = files[0]
	if c.Leaf != "" {
		return c.verifySession(ctx)
	}
	c.Session = latestWithGoal(files)
	err = c.verifySession(ctx)
	if err != nil && c.Commit != "" && c.anyGoalVerifiesCommit(ctx, files) {
		return nil
	}
	return err
}

// latestWithGoal returns the latest session that has had a goal or cannot be read. If there is none, it returns the latest of all.
func latestWithGoal(files []string) string {
	for _, file := range files {
		if branch, err := readBranch(file, ""); err != nil || len(branch.Goals()) > 0 {
			return file
		}
	}
	return files[0]
}

// anyGoalVerifiesCommit tries the project's latest complete goals, since others may have been set after the one whose work is pushed.
func (c *verifyCommand) anyGoalVerifiesCommit(ctx context.Context, files []string) bool {
	const maxPasses = 20
	tried := 0
	for _, file := range files {
		branch, err := readBranch(file, "")
		if err != nil {
			// A session that cannot be read vouches for nothing.
			continue
		}
		c.Session = file
		for _, g := range slices.Backward(branch.Goals()) {
			if g.Unfinished() {
				continue
			}
			if c.verify(ctx, g) == nil {
				return true
			}
			if tried++; tried == maxPasses {
				return false
			}
		}
	}
	return false
}

func (c *verifyCommand) verifySession(ctx context.Context) error {
	g, err := c.read()
	if err != nil {
		return err
	}
	return c.verify(ctx, g)
}

func (c *verifyCommand) verify(ctx context.Context, g *goal.Goal) error {
	switch {
	case g == nil:
		return fmt.Errorf("%w: %s has no goal on this branch", errUnverified, c.Session)
	case g.AwaitsAcceptance():
		return fmt.Errorf("%w: the audit has gaps\n%s/goal status in Pi says how to close or accept them", errUnverified, gapLines(g))
	case g.Unfinished():
		return fmt.Errorf("%w: the goal is %s, not complete", errUnverified, g.State)
	case g.StandingOn("") == goal.PassOfUnknownFiles:
		return fmt.Errorf("%w: the audit could take no fingerprint of the files", errUnverified)
	case c.Commit != "":
		return c.verifyCommit(ctx, g)
	}
	return c.verifyFolder(ctx, g)
}

func (c *verifyCommand) verifyFolder(ctx context.Context, g *goal.Goal) error {
	origin := c.storeOf(g)
	isVolatile := audit.Volatile(origin, g.Volatility())
	here := workspace.Open(".", c.Session)
	here.SetVolatile(isVolatile)
	now, err := here.Scan(ctx)
	if err != nil {
		return fmt.Errorf("%w: the files here cannot be fingerprinted: %w", errUnverified, err)
	}
	if g.StandingOn(now.Fingerprint) == goal.FilesUnchanged {
		_, err = fmt.Printf("verified: these files passed the goal's audit (fingerprint %s)\n%s", now.Fingerprint, gapLines(g))
		return err
	}
	failure := fmt.Errorf("%w: the files have changed since the audit (fingerprint %.12s, audited %.12s)", errUnverified, now.Fingerprint, g.Audits.Last.Fingerprint)
	checkpoint, _ := g.Timeline.LatestOf(g.Audits.Last.Fingerprint)
	audited, err := origin.Load(ctx, checkpoint.Kept)
	if err != nil {
		return fmt.Errorf("%w; they cannot be named, because this machine's cache has no copy of them", failure)
	}
	var names []string
	for _, change := range workspace.Compare(audited.Unpinned(), now.Files) {
		if !isVolatile(change.Path) {
			names = append(names, fmt.Sprintf("%s (%s)", change.Path, change.Kind()))
		}
	}
	return fmt.Errorf("%w:\n  %s", failure, text.List(names, "\n  ", maxNamed))
}

func (c *verifyCommand) verifyCommit(ctx context.Context, g *goal.Goal) error {
	if g.Audits.Last.Proof.Unchanged {
		return fmt.Errorf("%w: the goal %q changed no file, so it ran no test and vouches for no commit; "+
			"to have commits audited, set a goal with --audit-only --since REV", errUnverified, objectiveLine(g))
	}
	check, err := audit.CommitCheckOf(ctx, c.storeOf(g), g, c.Commit)
	if err != nil {
		return fmt.Errorf("%w: %w", errUnverified, err)
	}
	differences, err := workspace.Open(".", c.Session).Repository().Differences(ctx, check)
	if err != nil {
		return err
	}
	if len(differences) > 0 {
		const advice = "Commit the files as they were audited. If one does not belong in git, remove or ignore it, and run /goal audit in Pi."
		return fmt.Errorf("%w: %s does not hold the audited files:\n  %s\n%s", errUnverified, c.Commit, text.Shorten(differences, maxNamed).List("\n  ", workspace.Difference.String), advice)
	}
	_, err = fmt.Printf("verified: %s holds the files that passed the goal's audit\ngoal: %s\n%s", text.Plain(c.Commit), objectiveLine(g), gapLines(g))
	return err
}

// objectiveLine returns the beginning of the objective, with its secrets masked.
func objectiveLine(g *goal.Goal) string {
	return text.Line(maskerOf(g).Mask(g.Objective), maxObjective)
}

// gapLines repeats what the audit did not prove, so that "verified" claims no more here than it did in Pi.
func gapLines(g *goal.Goal) string {
	var lines strings.Builder
	for _, gap := range g.Gaps() {
		lines.WriteString(strings.ToLower(screen.GapLabel(gap)) + ": " + text.Plain(view.GapInWords(gap)) + "\n")
	}
	if lines.Len() == 0 {
		return ""
	}
	return maskerOf(g).Mask(lines.String())
}
