package main

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"strings"

	"pi-goal/extension"
	"pi-goal/goal"
	"pi-goal/internal/secret"
	"pi-goal/internal/text"
	"pi-goal/internal/workspace"
	"pi-goal/internal/workspace/store"
	"pi-goal/session"
	"pi-goal/view"
	"pi-goal/view/report"
	"pi-goal/view/screen"
)

// source names a branch of a session file.
type source struct {
	Session string `arg:"" optional:"" help:"A session file (default: this folder's latest)."`
	Leaf    string `placeholder:"ENTRY_ID" help:"Read the branch that ends at this entry (default: the last)."`
}

// sessionsHere lists the session files of the current folder, the latest first. With below, it includes those of its subfolders.
func sessionsHere(below bool) ([]string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	return session.Files(dir, below)
}

func (s *source) branch() (*session.Branch, error) {
	if s.Session == "" {
		files, err := sessionsHere(false)
		if err != nil {
			return nil, err
		}
		s.Session = files[0]
	}
	return readBranch(s.Session, s.Leaf)
}

func (s *source) read() (*goal.Goal, error) {
	branch, err := s.branch()
	if err != nil {
		return nil, err
	}
	return branch.Goal, nil
}

func readBranch(path, leaf string) (*session.Branch, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	branch, err := session.Read(file, leaf)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if branch.Damage != nil {
		return nil, fmt.Errorf("%s: the goal's record is damaged: %w", path, branch.Damage)
	}
	return branch, nil
}

// files compares the goal's files with the workspace, as far as this machine can. g may be nil.
func (s *source) files(g *goal.Goal) *view.Files {
	if g == nil {
		return nil
	}
	// Standard output may be redirected to a file in the project, which must not count as a change.
	output, _ := os.Stdout.Stat()
	return extension.ReportedFiles(context.Background(), g, s.Session, output)
}

// storeOf returns the store of the folder in which the goal was set.
func (s *source) storeOf(g *goal.Goal) *store.Store {
	return store.Of(workspace.Open(g.Origin.Dir, s.Session))
}

func maskerOf(g *goal.Goal) *secret.Masker { return extension.MaskerOf(context.Background(), g) }

type statusCommand struct {
	source
	JSON bool `help:"Print JSON."`
}

func (c *statusCommand) Run() error {
	g, err := c.read()
	if err != nil {
		return err
	}
	if c.JSON {
		return printJSON(secret.Masked(maskerOf(g), report.JSON(g)))
	}
	var live screen.Live
	if g != nil && g.State == goal.Complete {
		live.Files = c.files(g)
	}
	_, err = fmt.Println(maskerOf(g).Mask(screen.Status(g, live)))
	return err
}

type reportCommand struct {
	source
	Output bool `help:"Include part of each command's output."`
	Goal   *int `placeholder:"N" help:"The goal with this number in /goal log (default: the latest)."`
}

func (c *reportCommand) Run() error {
	branch, err := c.branch()
	if err != nil {
		return err
	}
	g, err := branch.Numbered(c.Goal)
	if err != nil {
		return err
	}
	_, err = fmt.Println(report.Markdown(g, c.Output, c.files(g), maskerOf(g)))
	return err
}

type diffCommand struct {
	source
	To string `placeholder:"ID" help:"End at this checkpoint (default: the files as they are)."`
}

func (c *diffCommand) Run() error {
	g, err := c.read()
	if err != nil {
		return err
	}
	if g == nil {
		return fmt.Errorf("%s has no goal on this branch", c.Session)
	}
	from, to, err := g.DiffRange(c.To)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(os.Stdout)
	leftOut, err := c.storeOf(g).Patch(context.Background(), out, from, to)
	if err != nil {
		return err
	}
	if len(leftOut) > 0 {
		fmt.Fprintln(os.Stderr, "pi-goal: left out, as too large, unreadable, private or lost from the cache:", text.Plain(strings.Join(leftOut, ", ")))
	}
	return out.Flush()
}
