package audit

// This file holds exported names that earlier releases used, and that nothing here calls any more.

// CheckGlobs refuses a --protect pattern that could never protect anything.
//
// Deprecated: Use [CheckPatterns].
func CheckGlobs(w Workspace, typed []string) error { return checkGlobs(w, "--protect", typed) }
