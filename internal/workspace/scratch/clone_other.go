//go:build !darwin

package scratch

// clone always fails, and so leaves the work to io.Copy, which clones by itself on Linux.
func clone(_, _ string) bool { return false }
