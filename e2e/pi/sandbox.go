// Package pi runs the pinned Pi on a scratch project, for tests, the demo and measurements.
package pi

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"pi-goal/e2e/scripted"
)

// Root returns the checkout, which is also the Pi package.
var Root = sync.OnceValue(func() string {
	module, err := exec.CommandContext(context.Background(), "go", "env", "GOMOD").Output()
	if err != nil {
		panic(fmt.Sprintf("go env GOMOD: %v", err))
	}
	return filepath.Dir(string(module))
})

// Binary returns the plugin that `make build` writes.
func Binary() string { return filepath.Join(Root(), "build", "pi-goal") }

// Tool returns a program of the pinned install, such as pi or node.
func Tool(name string) string {
	return filepath.Join(Root(), "e2e", "host", "node_modules", ".bin", name)
}

// MustPrepare builds the plugin and installs Pi, so that `go test` needs no step before it.
func MustPrepare() {
	if out, err := exec.CommandContext(context.Background(), "make", "-C", Root(), "build", "host").CombinedOutput(); err != nil {
		panic(fmt.Sprintf("make build host: %v\n%s", err, out))
	}
}

// RunTests runs the tests of a package that uses real Pi. Call it from TestMain.
func RunTests(run func() int) {
	if runtime.GOOS == "windows" {
		fmt.Println("skipped: tests in real Pi need make, ps and the signals of Unix")
		return
	}
	MustPrepare()
	run()
}

// A Sandbox is a project folder and a home of Pi's own.
type Sandbox struct {
	Dir     string // holds all the rest
	Project string
	Home    string
	Host    string   // the program that is Pi
	Env     []string // later entries win
	Args    []string // given to every Pi
	// Launcher is a command that every program is started through, with the program as its further arguments.
	Launcher []string
}

// NewSandbox fills dir with an empty project, and a Pi that loads pi-goal and knows only the scripted models.
func NewSandbox(dir string, server *scripted.Server) (*Sandbox, error) {
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return nil, err
	}
	s := &Sandbox{Dir: dir, Project: filepath.Join(dir, "project"), Home: filepath.Join(dir, "home"), Host: Tool("pi"), Args: []string{"-e", Root()}}
	// Where the cache's name begins with a dot, the copy of the project is made in the temporary folder.
	temporary := filepath.Join(dir, "tmp")
	s.Env = []string{
		"PATH=" + Tool("") + string(os.PathListSeparator) + os.Getenv("PATH"), "HOME=" + s.Home, "LANG=C.UTF-8", "TERM=" + os.Getenv("TERM"),
		"TMPDIR=" + temporary, "PI_OFFLINE=1", "PI_GOAL_BIN=" + Binary(), "npm_config_update_notifier=false",
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.invalid", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.invalid",
	}
	err = errors.Join(os.MkdirAll(s.Project, 0o750), makeTemporaryFolder(temporary), s.Configure(nil))
	if err != nil || server == nil {
		return s, err
	}
	return s, s.SetProviders(scripted.Fields{"scripted": server.Provider()})
}

// makeTemporaryFolder gives a sandbox a temporary folder that shares only what Pi and Node have compiled.
// To compile that again would add a second to each test.
func makeTemporaryFolder(dir string) error {
	err := os.MkdirAll(dir, 0o750)
	for _, cache := range []string{"jiti", "node-compile-cache"} {
		shared := filepath.Join(os.TempDir(), cache)
		err = errors.Join(err, os.MkdirAll(shared, 0o750), os.Symlink(shared, filepath.Join(dir, cache)))
	}
	return err
}

// Cache returns pi-goal's folder in the sandbox's cache.
func (s *Sandbox) Cache() string {
	if runtime.GOOS == "darwin" {
		return filepath.Join(s.Home, "Library", "Caches", "pi-goal")
	}
	return filepath.Join(s.Home, ".cache", "pi-goal")
}

// SetProviders replaces the providers that Pi knows, by name.
func (s *Sandbox) SetProviders(providers scripted.Fields) error {
	return s.writeAgentFile("models.json", scripted.Fields{"providers": providers})
}

// Configure writes Pi's global settings, over ones that make it quick and quiet.
func (s *Sandbox) Configure(settings scripted.Fields) error {
	all := scripted.Fields{
		"defaultProvider": "scripted", "defaultModel": "worker", "quietStartup": true,
		"retry": scripted.Fields{"baseDelayMs": 1},
	}
	maps.Copy(all, settings)
	return s.writeAgentFile("settings.json", all)
}

func (s *Sandbox) writeAgentFile(name string, value any) error {
	encoded, err := json.Marshal(value)
	return errors.Join(err, WriteFiles(filepath.Join(s.Home, ".pi", "agent"), map[string]string{name: string(encoded)}))
}

// WriteFiles writes each file under dir, with its folders.
func WriteFiles(dir string, files map[string]string) error {
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o750), os.WriteFile(path, []byte(content), 0o600)); err != nil {
			return err
		}
	}
	return nil
}

// Command prepares a program to run in the project.
func (s *Sandbox) Command(ctx context.Context, program string, args ...string) *exec.Cmd {
	words := slices.Concat(s.Launcher, []string{program}, args)
	cmd := exec.CommandContext(ctx, words[0], words[1:]...)
	cmd.Dir = s.Project
	cmd.Env = s.Env
	return cmd
}

// Pi prepares Pi.
func (s *Sandbox) Pi(ctx context.Context, args ...string) *exec.Cmd {
	return s.Command(ctx, s.Host, append(append([]string{}, s.Args...), args...)...)
}

// Shell runs a script in the project.
func (s *Sandbox) Shell(ctx context.Context, script string) (string, error) {
	out, err := s.Command(ctx, "sh", "-ec", script).CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%s: %w: %s", script, err, out)
	}
	return strings.TrimSpace(string(out)), err
}

// Commit makes the project a repository with one commit.
func (s *Sandbox) Commit(ctx context.Context) error {
	_, err := s.Shell(ctx, "git init -q --template= . && git add -A && git commit -q --allow-empty -m start")
	return err
}

// Goal returns the goal that `pi-goal status --json` prints for the given arguments.
func (s *Sandbox) Goal(ctx context.Context, args ...string) (gjson.Result, error) {
	out, err := s.Command(ctx, Binary(), append([]string{"status", "--json"}, args...)...).CombinedOutput()
	if err != nil {
		return gjson.Result{}, fmt.Errorf("pi-goal status: %w: %s", err, out)
	}
	return gjson.GetBytes(out, "goal"), nil
}
