// Package git runs git without side effects on the user's repository, and reads what it prints.
package git

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"pi-goal/internal/text"
)

// NoFile is the path to give git for an empty file. It works on Windows too, where some builds of git refuse NUL.
const NoFile = "/dev/null"

// ErrNotInstalled says that there is no git to run.
var ErrNotInstalled = errors.New("git is not installed")

// ErrDistrusted says that git refuses a repository until the user lists it under safe.directory.
var ErrDistrusted = errors.New("git refuses to read this repository, because another user owns it")

// trustAdvice matches the command that git suggests for such a repository, in which git has quoted the path.
var trustAdvice = regexp.MustCompile(`git config --global --add safe\.directory [^\r\n]+`)

// Command prepares a command that takes no lock, runs no hook and fetches nothing.
func Command(ctx context.Context, dir string, args ...string) *exec.Cmd {
	harmless := []string{"--no-optional-locks", "-c", "core.fsmonitor=false", "-c", "core.hooksPath=" + NoFile}
	cmd := exec.CommandContext(ctx, "git", append(harmless, args...)...)
	cmd.Dir = dir
	// Inside a git hook, GIT_DIR and similar variables point at the hook's repository.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		isKept := strings.HasPrefix(variable, "GIT_CONFIG_") || strings.HasPrefix(variable, "GIT_EXEC_PATH=")
		return strings.HasPrefix(variable, "GIT_") && !isKept
	})
	cmd.Env = append(cmd.Env, "GIT_NO_LAZY_FETCH=1", "LC_ALL=C")
	return cmd
}

// Output runs cmd and returns what it printed.
func Output(cmd *exec.Cmd) (string, error) {
	var stdout strings.Builder
	var stderr bytes.Buffer
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	err := cmd.Run()
	if errors.Is(err, exec.ErrNotFound) {
		return "", ErrNotInstalled
	}
	if advice := trustAdvice.FindString(stderr.String()); err != nil && advice != "" {
		return "", fmt.Errorf("%w; if you trust it, run %s", ErrDistrusted, advice)
	}
	if err != nil {
		return "", fmt.Errorf("git failed (%w) %s", err, text.FirstLine(stderr.String()))
	}
	return stdout.String(), nil
}

// OutputFor is [Output] for a command that reads input.
func OutputFor(cmd *exec.Cmd, input string) (string, error) {
	cmd.Stdin = strings.NewReader(input)
	return Output(cmd)
}

// ExitedWith reports whether err says that a program ran, and ended with the given exit code.
func ExitedWith(err error, code int) bool {
	exit, hasExited := errors.AsType[*exec.ExitError](err)
	return hasExited && exit.ExitCode() == code
}

// EachLine runs cmd and calls visit with each line that it prints, so that a large output is never held in memory.
func EachLine(cmd *exec.Cmd, visit func(line []byte) error) error {
	out, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	for lines := bufio.NewReader(out); ; {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			return cmd.Wait()
		}
		if err := visit(line); err != nil {
			// Closing the pipe ends git. Its exit status would only reflect that, so it is dropped.
			_ = out.Close()
			_ = cmd.Wait()
			return err
		}
	}
}

// Fields splits an output whose parts each end in a NUL.
func Fields(nulSeparated string) []string {
	if nulSeparated == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(nulSeparated, "\x00"), "\x00")
}

// A TreeEntry is one line of `git ls-tree`.
type TreeEntry struct {
	Mode     uint32
	ID, Path string
}

// ParseTree reads the output of `git ls-tree -r -z`, where each entry is "MODE TYPE ID", a tab and the path.
func ParseTree(listing string) []TreeEntry {
	var entries []TreeEntry
	for _, line := range Fields(listing) {
		about, path, _ := strings.Cut(line, "\t")
		octal, _, _ := strings.Cut(about, " ")
		mode, _ := strconv.ParseUint(octal, 8, 32)
		entries = append(entries, TreeEntry{Mode: uint32(mode), ID: about[strings.LastIndex(about, " ")+1:], Path: path})
	}
	return entries
}

var pathEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)

// QuotePath quotes a path for a command that reads paths from its input.
func QuotePath(path string) string { return `"` + pathEscapes.Replace(path) + `"` }
