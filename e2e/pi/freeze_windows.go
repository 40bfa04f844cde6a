package pi

import "syscall"

// Freeze is a signal that Windows refuses, because it has none that makes a process hang.
const Freeze = syscall.Signal(-1)
