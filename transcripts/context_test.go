// The evaluator is shown the history, the commits and the changes that it needs, and no others.
package transcripts_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	. "pi-goal/e2e/scripted"
	. "pi-goal/e2e/story"
)

func TestTheHistoryShowsAResultWholeAndTheNoteFirst(t *testing.T) {
	s := tell(t)
	ticket := strings.Repeat("a ", 400) + "the middle of the ticket" + strings.Repeat(" z", 400)
	s.Files("ticket.log", ticket)
	s.Worker(Do(Bash("cat ticket.log"), Fix, Goal("audit", "note", "The sign was wrong.")))
	s.Evaluator(Do(Use("history", Fields{}), Use("history", Fields{"step": 2})), Approve)
	s.Send(Checked + "Fix ticket 12, and say why it broke")

	s.Has(s.Dossier(), "left a note")
	s.Lacks(s.Dossier(), "The sign was wrong.")
	results := Last(s.Requests(Evaluator)).Texts("tool")
	assert.Regexp(t, `\nThe worker's note.*\n\| The sign was wrong`, results[0])
	s.Has(results[1], ticket)
}

func TestTheEvaluatorIsToldWhatACommitMissed(t *testing.T) {
	s := tell(t)
	s.Worker(Do(Fix, Write("src/new.js", "1;\n")), Do(Bash("git commit -qam 'Fix sum'")))
	s.Send(Checked + "Fix it and commit")
	s.Has(s.Dossier(), "Fix sum", "New and in no commit: src/new.js")
	s.Lacks(s.Dossier(), "Changed and not committed")
}

func TestReviewingABranch(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		flags, work, met        string
		code, worker, evaluator int
	}{
		"good work":              {flags: `--suite "npm test"`, work: Fixed, met: "yes", evaluator: 1},
		"unfinished work":        {flags: `--suite "npm test"`, work: Fixed, met: "no", code: 1, evaluator: 1},
		"a red check":            {flags: `--check "npm test"`, work: Buggy + "// Later.\n", code: 1},
		"a suite that was found": {work: Fixed, met: "yes", worker: 1, evaluator: 1},
	} {
		t.Run(name, func(t *testing.T) {
			s := tell(t)
			s.Sh("git branch -M main; git checkout -qb work")
			s.Files("src/sum.js", c.work)
			s.Sh("git commit -qam work; git checkout -q main; echo 1 > others.js; git add .; git commit -qm others; git checkout -q work")
			s.Worker(Do(Audit))
			s.Evaluator(Rule(c.met, "So it is."))
			stdout, stderr, code := s.Headless("-p", "/goal --audit-only --since main "+c.flags+" Make sum add")

			assert.Equal(t, c.code, code, stderr)
			s.Has(stdout, "Files      src/sum.js\n")
			s.Asked(c.worker, c.evaluator)
			if c.evaluator > 0 {
				s.Has(s.Dossier(), `File "src/sum.js" was changed`)
				s.Lacks(s.Dossier(), "others.js")
			}
		})
	}
}

func TestAWorkerThatEditsVoidsAReview(t *testing.T) {
	s := tell(t)
	s.Files("src/sum.js", Buggy+"// Later.\n")
	s.Worker(Do(Fix, Audit))
	stdout, _, code := s.Headless("-p", "/goal --audit-only --since HEAD Make sum add")
	assert.Equal(t, 1, code)
	s.Has(stdout, "The result is void")
}

func TestSinceShowsOnlyRealChanges(t *testing.T) {
	s := tell(t)
	s.Files(".gitattributes", "*.txt text eol=crlf\n*.bin filter=lfs\n", "notes.txt", "one\r\ntwo\r\n", "big.bin", "large content\n")
	// This filter stands in for Git LFS, which `make test` does not require.
	s.Sh(`git config filter.lfs.clean 'cat >/dev/null; printf "version https://git-lfs.github.com/spec/v1\noid sha256:%s\nsize 14\n" $(node -p "crypto.createHash(\"sha256\").update(fs.readFileSync(\"big.bin\")).digest(\"hex\")")'
		git init -q ../lib; echo 1 > ../lib/lib.js; git -C ../lib add .; git -C ../lib commit -qm lib
		git -c protocol.file.allow=always submodule -q add ../lib lib; git add -A; git commit -qm more`)
	s.Files("src/sum.js", Fixed)
	s.Has(s.Send(Checked+"--since mian Fix it"), `"mian"`)
	s.Send(Checked + "--audit-only --since HEAD Fix it")

	s.IsComplete()
	s.Has(s.Dossier(), "1 file changed")
}
