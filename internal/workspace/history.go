package workspace

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"pi-goal/internal/hashes"
	"pi-goal/internal/workspace/git"
)

// A Repository is the git history of a workspace. Without one, its answers are empty.
type Repository struct{ files *Workspace }

// Repository returns the workspace's history.
func (w *Workspace) Repository() Repository { return Repository{w} }

// A commitInfo is one commit that HEAD has gained or lost.
type commitInfo struct {
	id, subject string
	isGained    bool
}

// commitsSince lists the commits that only one of start and HEAD has, the latest first.
func (r Repository) commitsSince(ctx context.Context, start hashes.Commit) []commitInfo {
	if start == "" || r.files.Commit(ctx) == start {
		return nil
	}
	log := r.files.askGit(ctx, ".", "log", "-z", "--left-right", "--no-show-signature", "--format=%m%n%H%n%s", "--end-of-options", string(start)+"...HEAD", "--")
	var commits []commitInfo
	for _, record := range git.Fields(log) {
		side, record, _ := strings.Cut(record, "\n")
		id, subject, _ := strings.Cut(record, "\n")
		commits = append(commits, commitInfo{id: id, subject: subject, isGained: side == ">"})
	}
	return commits
}

// Versions holds, by path, the git IDs of the contents that some commits gave files.
type Versions map[string][]string

// FromOthers returns the file versions since the commit start that are not the worker's doing.
// They came with fetched commits, or came back when HEAD lost commits, as it does on a change of branch.
func (r Repository) FromOthers(ctx context.Context, start hashes.Commit) Versions {
	versions := Versions{}
	commits := r.commitsSince(ctx, start)
	if len(commits) == 0 {
		return versions
	}
	origin := r.originsSince(ctx, start)
	var fetched, lost []string
	for _, commit := range commits {
		if !commit.isGained {
			lost = append(lost, commit.id)
		} else if origin.isFromOthers(commit.id) {
			fetched = append(fetched, commit.id)
		}
	}
	r.addVersions(ctx, versions, fetched, true)
	r.addVersions(ctx, versions, lost, false)
	return versions
}

// addVersions adds the contents that the commits wrote, if HEAD has gained them. If it has lost them, it adds those that they had replaced.
func (r Repository) addVersions(ctx context.Context, versions Versions, commits []string, gained bool) {
	if len(commits) == 0 {
		return
	}
	cmd := git.Command(ctx, r.files.root, "diff-tree", "--stdin", "-r", "-z", "--root", "--no-commit-id", "--no-renames", "--no-abbrev")
	// If git fails, no change is credited to others, which is the safe assumption.
	out, _ := git.OutputFor(cmd, strings.Join(commits, "\n")+"\n")
	for record := range slices.Chunk(git.Fields(out), 2) {
		var oldMode, newMode, oldID, newID string
		if _, err := fmt.Sscan(record[0], &oldMode, &newMode, &oldID, &newID); err != nil || len(record) < 2 {
			return
		}
		path := record[1]
		if gained {
			versions[path] = append(versions[path], newID)
		} else {
			versions[path] = append(versions[path], oldID)
		}
	}
}

// Touches reports whether any of the commits changed the file at path.
func (v Versions) Touches(path string) bool { return len(v[path]) > 0 }

// Has reports whether one of the commits gave the file this content. For a zero file, it reports whether one removed it.
func (v Versions) Has(path string, file File, content []byte) bool {
	return slices.ContainsFunc(v[path], func(id string) bool {
		if !file.Exists() {
			return strings.Trim(id, "0") == ""
		}
		return isBlob(id, content) || isBlob(id, withLF(content))
	})
}

// An Arrival is the commits of others that HEAD has gained. The zero value is none.
type Arrival struct {
	// Latest is the newest of them. None of its new ancestors was made in this repository.
	Latest hashes.Commit
	Versions
}

// Arrived returns the commits that were fetched from another repository, and that HEAD has gained since the known commits.
func (r Repository) Arrived(ctx context.Context, known ...hashes.Commit) Arrival {
	if head := r.files.Commit(ctx); head == "" || slices.Contains(known, "") || slices.Contains(known, head) {
		return Arrival{}
	}
	origin := r.originsSince(ctx, known...)
	arguments := []string{"rev-list", "--topo-order", "--reverse", "--parents", "HEAD", "--not"}
	for _, commit := range known {
		arguments = append(arguments, string(commit))
	}
	arguments = append(arguments, "--")
	arrival := Arrival{Versions: Versions{}}
	holdsLocal := map[string]bool{}
	var ids []string
	for line := range strings.Lines(r.files.askGit(ctx, ".", arguments...)) {
		commitAndParents := strings.Fields(line)
		commit := commitAndParents[0]
		isLocal := !origin.isFromOthers(commit) && (!origin.merges[commit] || origin.madeHere[commit])
		// A commit that descends from a local one contains the worker's changes, even if it is only a merge.
		holdsLocal[commit] = isLocal || slices.ContainsFunc(commitAndParents[1:], func(id string) bool { return holdsLocal[id] })
		if holdsLocal[commit] {
			continue
		}
		arrival.Latest = hashes.Commit(commit)
		ids = append(ids, commit)
	}
	r.addVersions(ctx, arrival.Versions, ids, true)
	return arrival
}

// ReadCommitted returns a file as a commit of the project holds it.
func (r Repository) ReadCommitted(ctx context.Context, commit hashes.Commit, path string) (content []byte, exists bool) {
	out, err := git.Output(git.Command(ctx, r.files.root, "cat-file", "blob", string(commit)+":"+path))
	return []byte(out), err == nil
}

// Tracked lists the files that match, among those that git tracks in the workspace's repositories.
func (r Repository) Tracked(ctx context.Context, matches func(path string) bool) ([]string, error) {
	listed, err := r.files.list(ctx)
	if err != nil || !slices.ContainsFunc(listed.paths, matches) {
		return nil, err
	}
	names, err := r.files.lsFilesOfAll(ctx, listed.repositories, "--cached")
	var tracked []string
	for _, name := range names {
		if matches(name) {
			tracked = append(tracked, name)
		}
	}
	return tracked, err
}

// CommittedBetween lists, sorted, the files that were changed by the commits which head has and start lacks.
// start and head are each empty if the repository had no commit at that time.
func (r Repository) CommittedBetween(ctx context.Context, start, head hashes.Commit) ([]string, error) {
	if head == "" {
		return nil, nil
	}
	arguments := []string{"log", "-z", "--format=", "--name-only", "--no-renames", "--no-show-signature", "--no-relative", "--root", string(head)}
	if start != "" {
		arguments = append(arguments, "^"+string(start))
	}
	names, err := git.Output(git.Command(ctx, r.files.root, append(arguments, "--")...))
	return slices.Compact(slices.Sorted(slices.Values(git.Fields(names)))), err
}

// OnlyStaged returns, by path, the staged versions of the given files that are neither in HEAD nor on the disk.
func (r Repository) OnlyStaged(ctx context.Context, paths []string) map[string][]byte {
	versions := map[string][]byte{}
	for _, name := range git.Fields(r.files.askGit(ctx, ".", "diff", "--cached", "--name-only", "-z", "--no-renames", "--no-relative")) {
		if !slices.Contains(paths, name) {
			continue
		}
		// Without a commit before the colon, git reads the index.
		staged, isStaged := r.ReadCommitted(ctx, "", name)
		onDisk, err := os.ReadFile(r.files.Absolute(name))
		if isStaged && (err != nil || !bytes.Equal(withLF(staged), withLF(onDisk))) {
			versions[name] = staged
		}
	}
	return versions
}

// IndexLock returns the path of git's lock on its index, if that exists. A git that is killed leaves it behind.
func (r Repository) IndexLock(ctx context.Context) string {
	lock := r.files.askGit(ctx, ".", "rev-parse", "--path-format=absolute", "--git-path", "index.lock")
	if _, err := os.Stat(lock); err != nil {
		return ""
	}
	return lock
}

// MessagesSince returns the messages of the commits that HEAD has gained since start, the earliest first. It leaves out merges.
func (r Repository) MessagesSince(ctx context.Context, start hashes.Commit) []string {
	return git.Fields(r.files.askGit(ctx, ".", "log", "-z", "--reverse", "--no-merges", "--no-show-signature", "--format=%B", string(start)+"..HEAD", "--"))
}

// Exists reports whether the workspace is a git repository, which may have no commit yet.
func (r Repository) Exists() bool { return isRepository(r.files.root) }
