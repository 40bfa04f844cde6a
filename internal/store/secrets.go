package store

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"os"
	"path/filepath"
	"time"

	"pi-goal/internal/git"
	"pi-goal/internal/secret"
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

// Masker returns the masker for the secrets that were kept under id. If there are none, as when the cache
// is lost or id is empty, it takes the credential files as they are now.
func (s *Store) Masker(ctx context.Context, id string) *secret.Masker {
	var values []secret.Value
	// Without a cache there is no file, which is a loss like any other.
	file, _ := s.secretsFile(id)
	if kept, err := os.ReadFile(file); err != nil || json.Unmarshal(kept, &values) != nil {
		return secret.New(s.Root()+id, s.Secrets(ctx))
	}
	_ = os.Chtimes(file, time.Now(), time.Now())
	return secret.New(s.Root()+id, values)
}

func (s *Store) secretsFile(id string) (string, error) {
	return s.InCache(filepath.Join("secrets", filepath.Base(id)+".json"))
}
