//go:build unix

package pi

import "syscall"

// Freeze is the signal that makes a process hang.
const Freeze = syscall.SIGSTOP
