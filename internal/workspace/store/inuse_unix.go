//go:build unix

package store

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"pi-goal/internal/workspace"
	"pi-goal/internal/workspace/git"
	"pi-goal/internal/workspace/stamp"
)

// inUseReasons returns a function that says why a running program keeps a file from being replaced, or "" if none does.
// It sees only the programs that the user may inspect. If the system cannot list open files, every existing file gets a reason.
func (s *Store) inUseReasons(ctx context.Context) func(path string) string {
	openForWriting := sync.OnceValues(func() (inodes, error) {
		if _, err := os.Stat("/proc/self/fd"); err == nil {
			return s.openForWritingByProc(), nil
		}
		return openForWritingByLsof(ctx)
	})
	return func(path string) string {
		file, err := stamp.Of(s.Absolute(path))
		if err != nil || !file.Mode.IsRegular() {
			return ""
		}
		open, err := openForWriting()
		switch {
		case err != nil:
			return "a program may be writing it: " + err.Error()
		case open[file.Inode]:
			return isOpenReason
		}
		return ""
	}
}

// inodes is a set of files by their inode numbers, which do not depend on how a program spelled the path.
// A file on another disk may have the same number. The only harm is that a file is left alone needlessly.
type inodes map[uint64]bool

// openForWritingByProc returns the workspace's files that Linux shows to be open for writing.
func (s *Store) openForWritingByProc() inodes {
	const mayWrite = 0o200
	open := inodes{}
	// The pattern is valid, and a process that has ended meanwhile holds nothing.
	descriptors, _ := filepath.Glob("/proc/[0-9]*/fd/*")
	for _, descriptor := range descriptors {
		target, _ := os.Readlink(descriptor)
		// Linux gives the path without links, but in the letter case in which it was opened.
		if !workspace.Encloses(strings.ToLower(s.Root()), strings.ToLower(target)) {
			continue
		}
		if link, err := os.Lstat(descriptor); err != nil || link.Mode()&mayWrite == 0 {
			continue
		}
		if file, err := stamp.Of(workspace.RealPath(target)); err == nil {
			open[file.Inode] = true
		}
	}
	return open
}

// openForWritingByLsof returns the files that lsof shows to be open for writing. macOS has it, and has no /proc.
func openForWritingByLsof(ctx context.Context) (inodes, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	program, err := exec.LookPath("lsof")
	if err != nil {
		// This is its place on macOS, which a trimmed PATH may lack.
		program = "/usr/sbin/lsof"
	}
	// It looks up no host, port or user, and prints each file's descriptor, access, type and inode.
	cmd := exec.CommandContext(ctx, program, "-n", "-P", "-l", "-w", "-F", "fati")
	// A child of lsof that hangs on a network disk must not keep the output open.
	cmd.WaitDelay = time.Second
	listing, err := cmd.Output()
	// lsof also exits 1 after a whole listing, if it could not inspect some process.
	isWhole := err == nil || git.ExitedWith(err, 1)
	seesThisProcess := strings.Contains("\n"+string(listing), "\np"+strconv.Itoa(os.Getpid())+"\n")
	if !isWhole || !seesThisProcess {
		return nil, errors.New("this system has neither /proc nor a working lsof")
	}
	return parseLsof(string(listing)), nil
}

// parseLsof reads the output of `lsof -F fati`. Each line is one field, named by its first letter, and f begins a file.
func parseLsof(listing string) inodes {
	open := inodes{}
	for file := range strings.SplitSeq(listing, "\nf") {
		fields := map[byte]string{}
		_, rest, _ := strings.Cut(file, "\n")
		for field := range strings.FieldsSeq(rest) {
			fields[field[0]] = field[1:]
		}
		// The access is r for reading, w for writing, or u for both.
		isWritten := fields['a'] == "w" || fields['a'] == "u"
		if inode, err := strconv.ParseUint(fields['i'], 10, 64); err == nil && isWritten && fields['t'] == "REG" {
			open[inode] = true
		}
	}
	return open
}
