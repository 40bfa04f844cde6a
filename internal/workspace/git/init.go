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
// It makes only the parts that are missing, as after a cache cleaner has been through.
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

// WriteAtomically writes a file aside and renames it, so that another plugin never sees half of it.
func WriteAtomically(path, content string) error {
	aside, err := os.CreateTemp(filepath.Dir(path), "tmp_")
	if err != nil {
		return err
	}
	defer os.Remove(aside.Name())
	_, err = aside.WriteString(content)
	if err := errors.Join(err, aside.Close()); err != nil {
		return err
	}
	return os.Rename(aside.Name(), path)
}
