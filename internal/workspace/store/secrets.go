package store

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"os"
	"path/filepath"
	"time"

	"pi-goal/internal/secret"
	"pi-goal/internal/workspace/git"
)

// This file keeps a goal's secrets in the cache, so that they stay masked when their files change. A session holds only their ID.

// KeepSecrets stores the values of the credential files as they are now, where only the user can read them.
// It returns their ID even if they could not be stored, because [Store.Masker] allows for their loss.
func (s *Store) KeepSecrets(ctx context.Context) (id string) {
	id = rand.Text()
	if file, err := s.secretsFile(id); err == nil && os.MkdirAll(filepath.Dir(file), 0o700) == nil {
		removeMatching(filepath.Dir(file), "*", isLongUnused)
		values, _ := json.Marshal(s.Secrets(ctx))
		_ = git.WriteAtomically(file, string(values))
	}
	return id
}

// Masker returns a masker for the secrets that were kept under id, and for those that the files and the environment hold now.
// If none were kept, because the cache is lost or id is empty, the files' present secrets take their place.
func (s *Store) Masker(ctx context.Context, id string) *secret.Masker {
	present := s.Secrets(ctx)
	kept, err := s.keptSecrets(id)
	if err != nil {
		kept = present
	}
	masker := secret.New(s.Root()+id, kept)
	masker.Learn(append(present, secret.InEnvironment(os.Environ())...))
	return masker
}

func (s *Store) keptSecrets(id string) (values []secret.Value, err error) {
	file, err := s.secretsFile(id)
	if err != nil {
		return nil, err
	}
	content, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	// The file's time says when it was last used.
	_ = os.Chtimes(file, time.Now(), time.Now())
	err = json.Unmarshal(content, &values)
	return values, err
}

func (s *Store) secretsFile(id string) (string, error) {
	return s.InCache(filepath.Join("secrets", filepath.Base(id)+".json"))
}
