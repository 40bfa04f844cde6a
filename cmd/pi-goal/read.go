package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"pi-goal/goal"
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
	if err == nil {
		_, err = fmt.Println(view.Report(g, c.Output))
	}
	return err
}

var errUnverified = errors.New("not verified")

type verifyCommand struct{ source }

func (c *verifyCommand) Run() error {
	g, err := c.read()
	switch {
	case err != nil:
		return err
	case g == nil:
		return fmt.Errorf("%w: %s has no goal on this branch", errUnverified, c.Session)
	case g.Unfinished():
		return fmt.Errorf("%w: the goal is %s, not complete", errUnverified, g.State)
	case g.Audit.Fingerprint == "":
		return fmt.Errorf("%w: the audit could take no fingerprint of the files", errUnverified)
	}
	now, err := workspace.Open(".", c.Session).Scan(context.Background())
	if err != nil {
		return fmt.Errorf("%w: the files here cannot be fingerprinted: %w", errUnverified, err)
	}
	if now.Fingerprint != g.Audit.Fingerprint {
		return fmt.Errorf("%w: the files have changed since the audit (fingerprint %.12s, audited %.12s)", errUnverified, now.Fingerprint, g.Audit.Fingerprint)
	}
	_, err = fmt.Printf("verified: these files passed the goal's audit (fingerprint %s)\n", now.Fingerprint)
	return err
}
