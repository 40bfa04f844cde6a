package extension

import (
	"os"
	"path/filepath"

	"pi-goal/extension/internal/slash"
)

// readSettingsFiles reads the host's files of settings. It leaves out those that are missing or cannot be settings.
func readSettingsFiles(r request) []slash.SettingsFile {
	const maxSize = 1 << 20
	var files []slash.SettingsFile
	for _, file := range r.SettingsFiles {
		// A project that is not trusted may have put a link to a pipe or a device there.
		if info, err := os.Stat(file.Path); err != nil || !info.Mode().IsRegular() || info.Size() > maxSize {
			continue
		}
		content, err := os.ReadFile(file.Path)
		if err != nil {
			continue
		}
		shown := file.Path
		if inner, err := filepath.Rel(r.Dir, file.Path); err == nil && filepath.IsLocal(inner) {
			shown = inner
		}
		files = append(files, slash.SettingsFile{Path: shown, Content: content, IsTrusted: file.Trusted})
	}
	return files
}
