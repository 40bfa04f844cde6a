//go:build !linux && !darwin

package scratch

import (
	"context"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
)

var openPlain = os.OpenFile

func isRunning(pid int) bool {
	process, err := os.FindProcess(pid)
	return err == nil && process.Release() == nil
}

// isPrivate is always true, because Windows gives each user a temporary folder of their own.
func isPrivate(fs.FileInfo) bool { return true }

// makeLink makes a symbolic link, or else a junction. Windows lets anyone make those, but only to a folder.
func makeLink(target, name string) error {
	err := os.Symlink(target, name)
	if err == nil {
		return nil
	}
	if !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(name), target)
	}
	// Given in the environment, the paths are not read as part of the command.
	cmd := exec.CommandContext(context.Background(), "powershell", "-NoProfile", "-Command", "New-Item -ItemType Junction -Path $env:LINK -Value $env:TARGET")
	cmd.Env = append(os.Environ(), "LINK="+name, "TARGET="+target)
	if cmd.Run() != nil {
		return err
	}
	return nil
}
