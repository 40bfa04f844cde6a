package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"pi-goal/goal"
	"pi-goal/internal/text"
	"pi-goal/internal/workspace"
	"pi-goal/session"
	"pi-goal/view"
)

// source names a branch of a session file.
type source struct {
	Session string `arg:"" optional:"" help:"A session file (default: this folder's latest)."`
	Leaf    string `placeholder:"ENTRY_ID" help:"Read the branch that ends at this entry (default: the last)."`
}

func (s *source) read() (*goal.Goal, error) {
	if s.Session == "" {
		dir, err := os.Getwd()
		if err == nil {
			dir, err = filepath.EvalSymlinks(dir)
		}
		if err == nil {
			s.Session, err = session.Latest(dir)
		}
		if err != nil {
			return nil, err
		}
	}
	file, err := os.Open(s.Session)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	branch, err := session.Read(file, s.Leaf)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.Session, err)
	}
	if branch.Damage != nil {
		return nil, fmt.Errorf("%s: the goal's record is damaged: %w", s.Session, branch.Damage)
	}
	return branch.Goal, nil
}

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
		return printJSON(view.JSON(g))
	}
	_, err = fmt.Println(view.Status(g, view.Live{}))
	return err
}

type reportCommand struct {
	source
	Output bool `help:"Include the end of each command's output, which may hold secrets."`
}

func (c *reportCommand) Run() error {
	g, err := c.read()
	if err != nil {
		return err
	}
	_, err = fmt.Println(view.ReportWith(g, c.Output, c.changedFiles(g)))
	return err
}

// changedFiles lists none if the cache here does not have the goal's checkpoints.
func (s *source) changedFiles(g *goal.Goal) *view.Files {
	if g == nil || (len(g.Checkpoints) == 1 && g.Since == "") {
		return nil
	}
	changes, _ := workspace.Open(g.Dir, s.Session).Between(context.Background(), g.Baseline.ID, g.Reported().Kept)
	return view.FilesOf(changes)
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
	patch, leftOut, err := workspace.Open(g.Dir, c.Session).Patch(context.Background(), from, to)
	if err != nil {
		return err
	}
	if len(leftOut) > 0 {
		fmt.Fprintln(os.Stderr, "pi-goal: left out, as too large, unreadable or private:", text.Plain(strings.Join(leftOut, ", ")))
	}
	_, err = fmt.Print(patch)
	return err
}
