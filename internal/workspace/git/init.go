package git

import (
	"errors"
	"os"
	"path/filepath"
)

// The files and folders that git needs to accept a folder as an empty repository.
var (
	bareFolders = []string{"objects/pack", "refs"}
	bareFiles   = map[string]string{
		"HEAD":   "ref: refs/heads/none\n",
		"config": "[core]\n\trepositoryformatversion = 1\n\tbare = true\n[extensions]\n\tobjectformat = sha256\n",
	}
)

// EnsureBare makes dir a private, bare repository that names objects by SHA-256.
// It makes only the parts that are missing, so it also repairs one from which a cache cleaner has deleted files.
func EnsureBare(dir string) error {
	for _, folder := range bareFolders {
		if err := os.MkdirAll(filepath.Join(dir, folder), 0o700); err != nil {
			return err
		}
	}
	for name, content := range bareFiles {
		path := filepath.Join(dir, name)
		if info, err := os.Stat(path); err == nil && info.Size() > 0 {
			continue
		}
		if err := WriteAtomically(path, content); err != nil {
			return err
		}
	}
	return nil
}

// WriteAtomically writes a temporary file and renames it, so that another plugin never sees half of it.
func WriteAtomically(path, content string) error {
	temporary, err := os.CreateTemp(filepath.Dir(path), "tmp_")
	if err != nil {
		return err
	}
	defer os.Remove(temporary.Name())
	_, err = temporary.WriteString(content)
	if err := errors.Join(err, temporary.Close()); err != nil {
		return err
	}
	return os.Rename(temporary.Name(), path)
}
