package workspace

import (
	"context"

	"pi-goal/internal/hashes"
	"pi-goal/internal/workspace/git"
)

// Log gives the short ID and the subject of each commit that end has gained since start, the earliest first.
// start is empty if the repository had no commit.
func (r Repository) Log(ctx context.Context, start, end hashes.Commit) []string {
	if end == "" {
		return nil
	}
	arguments := []string{"log", "-z", "--reverse", "--no-show-signature", "--format=%h %s", "--end-of-options", string(end)}
	if start != "" {
		arguments = append(arguments, "^"+string(start))
	}
	return git.Fields(r.files.askGit(ctx, ".", append(arguments, "--")...))
}
