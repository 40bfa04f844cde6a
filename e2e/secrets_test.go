package e2e_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "pi-goal/e2e/scripted"
	"pi-goal/internal/testenv"
)

func TestSecretsStayMaskedAfterARestartWithoutTheirFile(t *testing.T) {
	s := tell(t)
	keys := testenv.NewKeys(1)
	inFile, typed, inEnvironment := keys.Password(), keys.GitHub(), keys.Token()
	s.Env = append(s.Env, "DEPLOY_TOKEN="+inEnvironment)
	s.files(".env", "DB_PASSWORD='"+inFile+"'\nPORT=3000\n", "copy.log", inFile+" "+inEnvironment)
	s.worker(Do(Bash("sed -i.log s/3000/8080/ .env")), done, Do(Bash("rm .env")))
	shown := s.send(`/goal --suite none --auto --rounds 2 --check "cat copy.log; test ` + typed + ` && ` + check + `" Fix it`)
	s.has(fmt.Sprint(last(s.requests(Worker)).Texts("user")), "| [secret 1 from .env]")
	shown += s.panel()
	toWorker := fmt.Sprint(s.requests(Worker)[3].Messages())
	s.has(toWorker, "test "+typed, "Never write such a label")

	s.open("-c")
	s.worker(Do(fix))
	shown += s.send("/goal resume")
	s.isComplete()
	s.has(s.dossier(), "-DB_PASSWORD='[secret 1 from .env]'", "| [secret 1 from .env]")
	report, _, _ := s.cli("report", "--output")
	s.has(report, "[secret 1 from .env]")
	s.send("/goal report --to report.log")
	written, err := os.ReadFile(filepath.Join(s.Project, "report.log"))
	require.NoError(t, err)
	shown += s.dossier() + report + string(written) + s.goal().Raw + s.send("/goal") + fmt.Sprint(s.entries(`data.card`)[0].Get("data.card"))
	session, err := os.ReadFile(s.sessionFile())
	require.NoError(t, err)
	assert.Empty(t, testenv.Planted{Secret: inFile}.LeakIn(shown+toWorker+string(session)))
	assert.Empty(t, testenv.Planted{Secret: inEnvironment}.LeakIn(shown+toWorker+string(session)))
	assert.Empty(t, testenv.Planted{Secret: typed}.LeakIn(shown))

	s.lacks(s.send("/goal diff"), inFile)
	patch, _, _ := s.cli("diff")
	s.has(patch, inFile)
}
