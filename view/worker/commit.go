package worker

import (
	"slices"

	"pi-goal/goal"
)

// MaxFilesInBrief is how many files the request for a commit names itself.
const MaxFilesInBrief = 100

// A CommitBrief is what the worker needs to commit a goal's files.
type CommitBrief struct {
	Files  []string
	Shared []string // those of Files that hold changes of the user's too
	Prefix string   // the goal's folder within the repository
	// Report is the path of the goal's report. List is that of a file which names all of Files, if they are too many for the brief.
	Report, List string
}

// Commit asks the worker to commit the files of a verified goal.
func Commit(g *goal.Goal, brief CommitBrief, hint string) string {
	var p page
	p.Line("This goal is verified:\n%s\n", quoted(g.Objective, maxContract))
	if len(brief.Files) == 0 {
		p.Line("Its files are committed already, so change no file.")
	} else {
		p.commitFiles(brief)
	}
	p.Line("The goal's report, for the body of a pull request, is in %s. Do not push or open one unless the user asks for that.", brief.Report)
	if hint != "" {
		p.Line("The user adds:\n%s", hint)
	}
	p.Line("Then say what you did, and end your turn. Do not call the goal tool: pi-goal compares HEAD with the audited files itself.")
	return p.Text()
}

func (p *page) commitFiles(brief CommitBrief) {
	p.Line("The user asks you to commit its files, and no others:")
	for _, name := range brief.Files[:min(len(brief.Files), MaxFilesInBrief)] {
		if slices.Contains(brief.Shared, name) {
			p.Line("- %q (it may hold changes of the user's too, which were audited with yours)", name)
		} else {
			p.Line("- %q", name)
		}
	}
	if brief.List != "" {
		p.Line("… and %d more. All are in %s, for git's --pathspec-from-file.", len(brief.Files)-MaxFilesInBrief, brief.List)
	}
	if brief.Prefix != "." {
		p.Line("Those paths are relative to the repository's root, and you are in %q.", brief.Prefix)
	}
	p.Line("Commit each file whole and as it is, on the current branch, with a message in the style of `git log`. " +
		"Any other change, staged or not, is the user's and must stay as it is. " +
		"So add the new files, and name all of the paths in `git --literal-pathspecs commit -- PATHS`.")
	p.Line("Never skip a hook, or rewrite a commit that you did not just make. If a hook only reformats these files, commit them as it leaves them, and then `git add` them again, so that no older version stays staged. " +
		"If it fails for another reason, change nothing and tell the user.")
}
