// Package testenv gives tests a scratch home and scratch project folders.
package testenv

import (
	"cmp"
	"context"
	"flag"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"
)

// Main runs a package's tests with a scratch home, so that they neither read
// the user's git settings nor write to the user's cache. Call it from TestMain.
func Main(m *testing.M) {
	home, err := os.MkdirTemp("", "pi-goal-home-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(home)
	// Toolchains that a test calls are still found, and Go need not compile its standard library again.
	realHome, _ := os.UserHomeDir()
	realCache, _ := os.UserCacheDir()
	variables := map[string]string{
		"GOCACHE":                    cmp.Or(os.Getenv("GOCACHE"), filepath.Join(realCache, "go-build")),
		"RUSTUP_HOME":                cmp.Or(os.Getenv("RUSTUP_HOME"), filepath.Join(realHome, ".rustup")),
		"npm_config_update_notifier": "false",
		// A make that a test starts is no part of the make that has started the tests.
		"MAKEFLAGS": "",
		// No test reaches a network, and reading certificates more than doubles the time that Node takes to start.
		"NODE_EXTRA_CA_CERTS": "",
		"GIT_CONFIG_NOSYSTEM": "1",
		"GIT_AUTHOR_NAME":     "test",
		"GIT_AUTHOR_EMAIL":    "test@example.invalid",
		"GIT_COMMITTER_NAME":  "test",
		"GIT_COMMITTER_EMAIL": "test@example.invalid",
	}
	maps.Copy(variables, HomeVariables(home))
	for name, value := range variables {
		if err := os.Setenv(name, value); err != nil {
			panic(err)
		}
	}
	// The command line is parsed later, so a seed given there wins.
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.shrinktime", "5s")
	m.Run()
}

// HomeVariables returns the variables that make home the user's folder on this system.
// On every system, a script finds the cache that pi-goal then uses in XDG_CACHE_HOME.
func HomeVariables(home string) map[string]string {
	cache := filepath.Join(home, "cache")
	if runtime.GOOS == "darwin" {
		cache = filepath.Join(home, "Library", "Caches")
	}
	return map[string]string{
		"HOME": home, "USERPROFILE": home,
		"XDG_CACHE_HOME": cache, "LOCALAPPDATA": cache,
		"XDG_CONFIG_HOME": filepath.Join(home, "config"),
	}
}

// useNewHome gives the rest of a test a home folder of its own, and returns it.
func useNewHome(tb testing.TB) string {
	tb.Helper()
	home := tb.TempDir()
	for name, value := range HomeVariables(home) {
		tb.Setenv(name, value)
	}
	return home
}

// A Folder is a scratch project. Its parent is scratch too, for files outside the project.
type Folder struct {
	t   require.TestingT
	Dir string
}

// NewFolder makes an empty project under parent. Failures are reported to t.
func NewFolder(t require.TestingT, parent string) Folder {
	parent, err := filepath.EvalSymlinks(parent)
	require.NoError(t, err)
	dir := filepath.Join(parent, "project")
	require.NoError(t, os.Mkdir(dir, 0o750))
	return Folder{t, dir}
}

// Write writes files, given as a path and its content in turn.
func (f Folder) Write(pathsAndContents ...string) {
	for i := 0; i < len(pathsAndContents); i += 2 {
		path := filepath.Join(f.Dir, pathsAndContents[i])
		require.NoError(f.t, os.MkdirAll(filepath.Dir(path), 0o750))
		require.NoError(f.t, os.WriteFile(path, []byte(pathsAndContents[i+1]), 0o600))
	}
}

// Sh runs a script in the project, fails the test if the script fails, and returns its output.
func (f Folder) Sh(script string) string {
	out, err := f.TrySh(script)
	require.NoError(f.t, err, "%s\n%s", script, out)
	return out
}

// TrySh runs a script that may fail.
func (f Folder) TrySh(script string) (string, error) {
	if t, isTest := f.t.(testing.TB); isTest {
		NeedsUnix(t)
	}
	cmd := exec.CommandContext(context.Background(), "sh", "-ec", script)
	cmd.Dir = f.Dir
	out, err := cmd.CombinedOutput()
	return string(out), err
}

// NeedsUnix skips a test on Windows. Running a script does so by itself.
func NeedsUnix(tb testing.TB) {
	tb.Helper()
	if runtime.GOOS == "windows" {
		tb.Skip("this test needs the shell, links or permissions of Unix")
	}
}

// AsOrdinaryUser makes the rest of a test subject to file permissions, which
// root is not. It gives dirs and the home folder to that user. The test must not be parallel.
func AsOrdinaryUser(t *testing.T, dirs ...string) {
	t.Helper()
	NeedsUnix(t)
	if os.Geteuid() != 0 {
		return
	}
	const nobody = 65534
	home := useNewHome(t)
	// Root's temporary folder may be closed to others.
	t.Setenv("TMPDIR", home)
	for _, dir := range append(dirs, home, filepath.Dir(home)) {
		require.NoError(t, os.Chown(dir, nobody, nobody))
	}
	switchUser(t, nobody)
	t.Cleanup(func() { switchUser(t, 0) })
}
