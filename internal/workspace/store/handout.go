package store

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"strings"
)

// HandOut writes a text for the worker or the user to a new file in the cache, which only the user can read, and returns its path.
// Files of this kind that are long unused are removed.
func (s *Store) HandOut(extension, content string) (string, error) {
	const nameLength = 8
	file, err := s.InCache(filepath.Join("commits", strings.ToLower(rand.Text()[:nameLength])+extension))
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return "", err
	}
	removeMatching(filepath.Dir(file), "*", isLongUnused)
	return file, os.WriteFile(file, []byte(content), 0o600)
}
