package session

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"pi-goal/goal"
	"pi-goal/goal/suites"
	"pi-goal/internal/workspace"

	"github.com/tidwall/gjson"
)

// headerSize is enough bytes for a session's first line, however long its folder's name is.
const headerSize = 16 << 10

// Files lists the session files of the folder dir, the latest first. With below, it adds those of the folders below dir.
// It returns an error if there is none.
func Files(dir string, below bool) ([]string, error) {
	folders := sessionFolders(dir)
	own := folders[0]
	if below {
		folders = append(folders, foldersBelow(own)...)
	}
	dir = workspace.RealPath(dir)
	paths := latestIn(folders, func(started string) bool { return started == dir || (below && workspace.Encloses(dir, started)) })
	if len(paths) == 0 {
		return nil, fmt.Errorf("no Pi session of this folder is in %s: name a session file", own)
	}
	return paths, nil
}

// latestIn lists the session files in folders, the latest first. isWanted is given the real path of the folder that each was started in.
func latestIn(folders []string, isWanted func(started string) bool) []string {
	var paths []string
	written := map[string]time.Time{}
	isRead := map[string]bool{}
	for _, folder := range folders {
		realFolder := workspace.RealPath(folder)
		if isRead[realFolder] {
			continue
		}
		isRead[realFolder] = true
		files, _ := os.ReadDir(folder) // A missing folder holds no session.
		for _, file := range files {
			path := filepath.Join(folder, file.Name())
			info, err := file.Info()
			if err == nil && filepath.Ext(path) == ".jsonl" && isWanted(startedIn(path)) {
				paths = append(paths, path)
				written[path] = info.ModTime()
			}
		}
	}
	slices.SortStableFunc(paths, func(a, b string) int { return written[b].Compare(written[a]) })
	return paths
}

// LatestUnfinished finds the latest session of the folder dir whose last goal is unfinished. The goal is nil if there is none.
// current is the file of the session that is open, if any, because Pi may have been told to keep its sessions elsewhere.
func LatestUnfinished(dir, current string) (g *goal.Goal, file string) {
	for _, path := range recentSessions(dir, current) {
		if last := lastGoalIn(path).Goal; last.Unfinished() {
			return last, path
		}
	}
	return nil, ""
}

// Leftovers returns what the latest goal of the folder dir passes on to the next, whatever its session and branch. current is as for [LatestUnfinished].
func Leftovers(dir, current string) suites.Leftovers {
	for _, path := range recentSessions(dir, current) {
		if left, hadGoal := lastGoalIn(path).Leftovers(); hadGoal {
			return left
		}
	}
	return suites.Leftovers{}
}

func recentSessions(dir, current string) []string {
	const maxRead = 50
	folders := sessionFolders(dir)
	if current != "" {
		folders = append(folders, filepath.Dir(current))
	}
	dir = workspace.RealPath(dir)
	paths := latestIn(folders, func(started string) bool { return started == dir })
	return paths[:min(len(paths), maxRead)]
}

// lastGoalIn returns an empty branch for a session that cannot be read.
func lastGoalIn(path string) *Branch {
	file, err := os.Open(path)
	if err != nil {
		return new(Branch)
	}
	defer file.Close()
	branch, err := readLastGoal(file)
	if err != nil {
		return new(Branch)
	}
	return branch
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

// sessionFolders returns where the sessions of dir may be. Pi names their folder for the path that the
// system reports, which is the real one on Linux and macOS, and the one that was typed on Windows.
func sessionFolders(dir string) []string {
	return []string{sessionFolder(workspace.RealPath(dir)), sessionFolder(dir)}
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

// startedIn returns the real path of the folder that a session belongs to, or "" if it cannot be read.
func startedIn(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	header := make([]byte, headerSize)
	n, _ := file.Read(header)
	if dir := gjson.GetBytes(header[:n], "cwd").Str; dir != "" {
		return workspace.RealPath(dir)
	}
	return ""
}
