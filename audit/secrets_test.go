package audit_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"pi-goal/audit/evaluator"
	"pi-goal/goal"
	"pi-goal/goal/task"
	"pi-goal/internal/secret"
	"pi-goal/internal/testenv"
	"pi-goal/internal/testrun"
	"pi-goal/internal/text"
	"pi-goal/view/report"
	"pi-goal/view/screen"
)

func TestNoPlantedSecretReachesTheEvaluatorACardOrTheReport(t *testing.T) {
	const ordinary = "const token = await getAccessToken(process.env.NODE_ENV === 'development-local');"
	for seed := range 8 {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			s := tell(t)
			keys := testenv.NewKeys(uint64(seed))
			known := keys.Password()
			planted := append(keys.OfEachShape(), testenv.Planted{Text: known, Secret: known})[seed]
			// The padding moves the secret across the places at which texts are cut.
			var lines []string
			for _, padding := range []int{70, 90, 60, 260, 1900} {
				lines = append(lines, strings.Repeat("-", padding+3*seed), planted.Text)
			}
			said := strings.Join(lines, " ")
			command := "cat said.log # " + text.Line(said, 700)
			s.Write(".gitignore", "*.log\n.env\n", ".env", "NODE_ENV=development-local\nDB_PASSWORD='"+known+"'\n", "said.log", said, "old.txt", said+"\nend\n")
			s.set(goal.Contract{Objective: "Fix sum with " + planted.Text, Checks: []string{command}})
			s.Sh("rm .env; echo more >> old.txt")
			s.Write("sum.js", fixed+ordinary+"\n", "new.js", "// "+said)
			s.apply(goal.Planned{Tasks: []task.Spec{{ID: "a", Title: planted.Text, Check: "true"}, {ID: "b", Check: "true", DependsOn: []string{"a"}}, {ID: "c", Check: "true", DependsOn: []string{"a"}}}})
			for _, id := range []string{"a", "b", "c"} {
				s.done(id)
			}
			arguments, _ := json.Marshal(said)
			s.host.steps = []evaluator.PastCall{{Name: "bash", Arguments: string(arguments), Result: said}}
			s.host.talk.UserMessages = []string{said}
			s.host.talk.Prior = []evaluator.PastMessage{{Role: evaluator.User, Text: said}}
			s.host.talk.LastReply = said
			guess, _ := json.Marshal(regexp.QuoteMeta(planted.Secret[:7]))
			s.host.evaluator = lookThenApprove(
				[2]string{"search", `{"pattern": ` + string(guess) + `}`},
				[2]string{"read", `{"path": "new.js", "offset": 95}`},
				[2]string{"read", `{"path": "old.txt", "original": true}`},
				[2]string{"read", `{"path": "U1", "offset": 95}`},
				[2]string{"read", `{"path": "E1"}`},
				[2]string{"history", `{}`},
				[2]string{"history", `{"step": 1, "offset": 130}`},
			)

			assert.Contains(t, s.passes(), "A key or a password was written into a file: new.js:")
			assert.Equal(t, "Nothing found.\n", s.host.requests[1].Messages[2].Text, "a search must not confirm a guess")
			assert.Contains(t, s.dossier(), ordinary)
			assert.Equal(t, 1, s.runsOf(command), "the check keeps its real text")
			evidence, _ := s.goal.Evidence.Latest(command)
			markdown := report.Markdown(s.goal, true, nil, s.auditor().Masker)
			screens := secret.Masked(s.auditor().Masker, []any{screen.CardOf(s.goal, *s.goal.Audits.Last, nil), screen.Draw(s.goal, screen.Live{}), screen.Tasks(s.goal), report.JSON(s.goal)})
			inJSON, _ := json.Marshal(screens)
			for _, shown := range []string{s.sentToEvaluator(), evidence.Output, markdown, string(inJSON)} {
				assert.Contains(t, shown, "[secret ")
				require.Empty(t, planted.LeakIn(shown), shown)
			}
		})
	}
}

func TestACredentialFileCanStillBeJudged(t *testing.T) {
	s := tell(t)
	keys := testenv.NewKeys(1)
	kept, old, rotated := keys.Password(), keys.Password(), keys.Password()
	s.Write(".env", "A_KEY="+kept+"\nPORT=3000\nB_KEY="+old+"\n")
	s.set(goal.Contract{})
	s.Write(".env", "A_KEY="+kept+"\nPORT=8080\nB_KEY="+rotated+"\nC_KEY=skipTheRealWork\n", "sum.js", "skipTheRealWork();\n")
	s.passes()
	assert.Regexp(t, `(?s)1  A_KEY=\[secret 1 from .env\].*-B_KEY=\[secret 2 from .env\].*\+PORT=8080.*\+B_KEY=\[secret [0-9a-f]+\]`, s.dossier())
	assert.Contains(t, s.dossier(), "+skipTheRealWork();")
}

func TestAKeyThatWasThereBeforeIsNoFinding(t *testing.T) {
	s := tell(t)
	key := testenv.NewKeys(1).GitHub()
	s.Write("client.js", "connect('"+key+"');\n")
	s.set(goal.Contract{})
	s.Write("client.js", "await connect('"+key+"');\n")
	assert.Empty(t, s.passes())
}

func TestWithoutTheKeptSecretsTheFilesAreReadAsTheyAre(t *testing.T) {
	for name, id := range map[string]string{"an older release set the goal": "", "the cache is lost": "lost"} {
		t.Run(name, func(t *testing.T) {
			s := tell(t)
			password := testenv.NewKeys(1).Password()
			s.Write("api/.env", "DB_PASSWORD="+password)
			s.Sh("echo garbage > .git/index")
			s.set(checks("cat api/.env"))
			s.goal.Origin.Secrets = id
			s.passes()
			assert.Contains(t, s.dossier(), "DB_PASSWORD=[secret 1 from api/.env]")
		})
	}
}

func TestAFailureAndAMeasureAreStoredWithoutSecrets(t *testing.T) {
	s := tell(t)
	password := testenv.NewKeys(1).Password()
	s.Write(".env", "DB_PASSWORD="+password, "tap.log", "TAP version 13\nnot ok 1 - logs in as "+password+"\n  ---\n  error: 'refused "+password+"'\n  ...\n1..1\n")
	s.set(checks("cat tap.log; exit 1"))
	event := s.audit()
	require.Len(t, event.Evidence[0].Tests.Failures, 1)

	auditor := s.auditor()
	auditor.Goal.Measure = "cat .env; echo; echo 42"
	measurement, err := auditor.MeasureStart(t.Context())
	require.NoError(t, err)
	assert.Equal(t, "DB_PASSWORD=[secret 1 from .env]\n42", measurement.Run.Output)
	assert.NotContains(t, fmt.Sprint(event, *event.Evidence[0].Tests), password)
}

func TestAKeyThatIsAddedDuringTheGoalIsMaskedWhereItIsPrinted(t *testing.T) {
	s := tell(t)
	key := testenv.NewKeys(1).Token()
	s.Write(".gitignore", ".env\n")
	s.set(checks("cut -d= -f2 web/.env"))
	auditor := s.auditor()
	s.Write("web/.env", "A_KEY="+key)
	event, err := auditor.Audit(t.Context())
	require.NoError(t, err)
	assert.Regexp(t, secret.Label, event.Evidence[0].Output)
	assert.NotContains(t, s.sentToEvaluator(), key)
}

func TestMaskingHidesNoChangeOfAFile(t *testing.T) {
	s := tell(t)
	keys := testenv.NewKeys(1)
	s.Write(".env", "A_KEY="+keys.Token()+"\n", "notes.txt", keys.GitHub()[:20]+"…\n")
	s.set(goal.Contract{})
	s.Write(".env", "A_KEY=[secret 1 from .env]\n", "notes.txt", keys.GitHub()[:20]+"…\n")
	s.passes()
	assert.Contains(t, s.dossier(), "+A_KEY=[secret 1 from .env, as literal text]")
	assert.Contains(t, s.dossier(), "only text that is masked as a secret has changed")
}

func TestAFileInUTF16StaysReadableAroundASecret(t *testing.T) {
	s := tell(t)
	key := testenv.NewKeys(1).Token()
	notes, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("use " + key + " to log in")
	require.NoError(t, err)
	s.Write(".env", "A_KEY="+key, "notes.txt", notes)
	s.set(goal.Contract{})
	s.Write("sum.js", fixed)
	s.host.evaluator = lookThenApprove([2]string{"read", `{"path": "notes.txt"}`})
	s.passes()
	assert.Contains(t, s.sentToEvaluator(), "use [secret 1 from .env] to log in")
}

func TestAFailureIsTheSameWhetherOrNotItsIDLooksLikeAKey(t *testing.T) {
	s := tell(t)
	s.set(checks("cat tap.log; exit 1"))
	failureWith := func(id string) testrun.Failure {
		s.Write("tap.log", "TAP version 13\nnot ok 1 - logs in\n  ---\n  error: 'bad token "+id+"'\n  ...\n1..1\n")
		return s.audit().Evidence[0].Tests.Failures[0]
	}
	masked, plain := failureWith("a1b2c3d4e5f6a7b8"), failureWith("aaaabbbbccccddd1")
	require.Regexp(t, secret.Label, masked.Message)
	require.NotRegexp(t, secret.Label, plain.Message)
	assert.Equal(t, plain.MessageHash(), masked.MessageHash())
}
