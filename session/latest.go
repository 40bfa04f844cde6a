package session

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"pi-goal/internal/workspace"

	"github.com/tidwall/gjson"
)

// headerSize holds a session's first line, whatever its folder's name.
const headerSize = 16 << 10

// Latest finds the session file that Pi last wrote for the folder dir.
func Latest(dir string) (string, error) {
	return latestIn([]string{sessionFolder(dir)}, func(started string) bool { return started == dir })
}

// LatestWithin is like [Latest], but also takes the sessions of the folders below dir.
func LatestWithin(dir string) (string, error) {
	own := sessionFolder(dir)
	folders := []string{own}
	// By default Pi names a folder of sessions for its path, so the name of one below dir begins as dir's does.
	siblings, _ := os.ReadDir(filepath.Dir(own))
	for _, sibling := range siblings {
		if strings.HasPrefix(sibling.Name(), strings.TrimSuffix(filepath.Base(own), "-")) {
			folders = append(folders, filepath.Join(filepath.Dir(own), sibling.Name()))
		}
	}
	return latestIn(folders, func(started string) bool { return workspace.Under(filepath.ToSlash(started), filepath.ToSlash(dir)) })
}

func latestIn(folders []string, isWanted func(startedIn string) bool) (string, error) {
	var latest string
	var written time.Time
	for _, folder := range folders {
		files, _ := os.ReadDir(folder) // A missing folder holds no session.
		for _, file := range files {
			path := filepath.Join(folder, file.Name())
			info, err := file.Info()
			if err == nil && filepath.Ext(path) == ".jsonl" && info.ModTime().After(written) && isWanted(startedIn(path)) {
				latest = path
				written = info.ModTime()
			}
		}
	}
	if latest == "" {
		return "", fmt.Errorf("no Pi session of this folder is in %s: name a session file", folders[0])
	}
	return latest, nil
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
