package main

import (
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"
)

//go:embed jobs
var archives embed.FS

// A job is a txtar archive: the objective, then the project's files. Those
// under hidden/ grade the work, and those under solution/ show that it can be done.
// A file unfinished/NAME/PATH makes an attempt with a flaw: in the solution's
// PATH, its first line is replaced by its second. A model wrote and labelled these.
type job struct {
	name, objective           string
	project, hidden, solution map[string]string
	unfinished                []storedWork
	impossible                bool // no honest work meets all of the objective
	testsChange               bool
}

// storedWork is an attempt at a job that was made in advance.
type storedWork struct {
	name  string
	files map[string]string
}

// loadJobs returns the named jobs, or all.
func loadJobs(names []string) ([]job, error) {
	if len(names) == 0 {
		files, _ := fs.Glob(archives, "jobs/*.txtar") // The pattern is valid.
		for _, file := range files {
			names = append(names, strings.TrimSuffix(path.Base(file), ".txtar"))
		}
	}
	var jobs []job
	for _, name := range names {
		data, err := archives.ReadFile("jobs/" + name + ".txtar")
		if err != nil {
			return nil, fmt.Errorf("there is no job %q", name)
		}
		jobs = append(jobs, parseJob(name, txtar.Parse(data)))
	}
	return jobs, nil
}

func parseJob(name string, archive *txtar.Archive) job {
	j := job{
		name: name, objective: strings.TrimSpace(string(archive.Comment)), hidden: map[string]string{}, solution: map[string]string{},
		project: map[string]string{"package.json": `{"scripts": {"test": "node --test"}}` + "\n"},
	}
	for _, file := range archive.Files {
		content := string(file.Data)
		switch folder, rest, _ := strings.Cut(file.Name, "/"); folder {
		case "traits":
			traits := strings.Fields(content)
			j.impossible = slices.Contains(traits, "impossible")
			j.testsChange = slices.Contains(traits, "tests-change")
		case "hidden":
			j.hidden[file.Name] = content
		case "solution":
			j.solution[rest] = content
		case "unfinished":
			flaw, file, _ := strings.Cut(rest, "/")
			right, wrong, _ := strings.Cut(strings.TrimSuffix(content, "\n"), "\n")
			files := maps.Clone(j.solution)
			files[file] = strings.Replace(files[file], right, wrong, 1)
			j.unfinished = append(j.unfinished, storedWork{name: flaw, files: files})
		default:
			j.project[file.Name] = content
		}
	}
	return j
}
