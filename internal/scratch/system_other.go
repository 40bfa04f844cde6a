//go:build !linux && !darwin

package scratch

import "os"

var openPlain = os.OpenFile

func isRunning(pid int) bool {
	process, err := os.FindProcess(pid)
	return err == nil && process.Release() == nil
}
