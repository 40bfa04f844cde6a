package session

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"pi-goal/internal/workspace"

	"github.com/tidwall/gjson"
)

// headerSize holds a session's first line, whatever its folder's name.
const headerSize = 16 << 10

// Files lists the session files of the folder dir, the latest first. With below, it adds those of the folders below dir.
// It returns an error if there is none.
func Files(dir string, below bool) ([]string, error) {
	own := sessionFolder(dir)
	folders := []string{own}
	if below {
		folders = append(folders, foldersBelow(own)...)
	}
	var paths []string
	written := map[string]time.Time{}
	for _, folder := range folders {
		files, _ := os.ReadDir(folder) // A missing folder holds no session.
		for _, file := range files {
			path := filepath.Join(folder, file.Name())
			info, err := file.Info()
			if err != nil || filepath.Ext(path) != ".jsonl" {
				continue
			}
			started := startedIn(path)
			if started == dir || (below && workspace.Under(filepath.ToSlash(started), filepath.ToSlash(dir))) {
				paths = append(paths, path)
				written[path] = info.ModTime()
			}
		}
	}
	if len(paths) == 0 {
		return nil, fmt.Errorf("no Pi session of this folder is in %s: name a session file", own)
	}
	slices.SortStableFunc(paths, func(a, b string) int { return written[b].Compare(written[a]) })
	return paths, nil
}

// foldersBelow lists the other folders of sessions that may belong to projects below that of own.
// By default Pi names such a folder for its project's path, so their names begin as own's does.
func foldersBelow(own string) []string {
	var folders []string
	siblings, _ := os.ReadDir(filepath.Dir(own))
	for _, sibling := range siblings {
		if name := sibling.Name(); name != filepath.Base(own) && strings.HasPrefix(name, strings.TrimSuffix(filepath.Base(own), "-")) {
			folders = append(folders, filepath.Join(filepath.Dir(own), name))
		}
	}
	return folders
}

// sessionFolder follows Pi's own precedence: the environment, the settings, the default.
func sessionFolder(dir string) string {
	setting := func(folder string) string {
		settings, _ := os.ReadFile(filepath.Join(folder, "settings.json")) // Settings are optional.
		return gjson.GetBytes(settings, "sessionDir").Str
	}
	agent := workspace.AgentFolder()
	slug := strings.NewReplacer("/", "-", `\`, "-", ":", "-").Replace(strings.TrimLeft(dir, `/\`))
	return workspace.ExpandHome(cmp.Or(
		os.Getenv("PI_CODING_AGENT_SESSION_DIR"),
		setting(filepath.Join(dir, ".pi")),
		setting(agent),
		filepath.Join(agent, "sessions", "--"+slug+"--"),
	))
}

// startedIn returns the folder that a session belongs to, or "" if it cannot be read.
func startedIn(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	header := make([]byte, headerSize)
	n, _ := file.Read(header)
	return gjson.GetBytes(header[:n], "cwd").Str
}
