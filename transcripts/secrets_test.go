// A secret is masked wherever it would be shown or stored.
package transcripts_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "pi-goal/e2e/scripted"
	. "pi-goal/e2e/story"
	"pi-goal/internal/testenv"
)

func TestSecretsStayMaskedAfterARestartWithoutTheirFile(t *testing.T) {
	s := tell(t)
	keys := testenv.NewKeys(1)
	inFile, typed, inEnvironment := keys.Password(), keys.GitHub(), keys.Token()
	s.Env = append(s.Env, "DEPLOY_TOKEN="+inEnvironment)
	s.Files(".env", "DB_PASSWORD='"+inFile+"'\nPORT=3000\n", "copy.log", inFile+" "+inEnvironment)
	s.Worker(Do(Bash("sed -i.log s/3000/8080/ .env")), Done, Do(Bash("rm .env")))
	shown := s.Send(`/goal --suite none --auto --rounds 2 --check "cat copy.log; test ` + typed + ` && ` + Check + `" Fix it`)
	s.Has(fmt.Sprint(Last(s.Requests(Worker)).Texts("user")), "| [secret 1 from .env]")
	shown += s.Panel()
	toWorker := fmt.Sprint(s.Requests(Worker)[3].Messages())
	s.Has(toWorker, "test "+typed, "Never write such a label")

	s.Open("-c")
	s.Worker(Do(Fix))
	shown += s.Send("/goal resume")
	s.IsComplete()
	s.Has(s.Dossier(), `".env" was removed`, "| [secret 1 from .env]")
	report, _, _ := s.CLI("report", "--output")
	s.Has(report, "[secret 1 from .env]")
	s.Send("/goal report --to report.log")
	written, err := os.ReadFile(filepath.Join(s.Project, "report.log"))
	require.NoError(t, err)
	shown += s.Dossier() + report + string(written) + s.Goal().Raw + s.Send("/goal") + fmt.Sprint(s.Entries(`data.card`)[0].Get("data.card"))
	session, err := os.ReadFile(s.SessionFile())
	require.NoError(t, err)
	assert.Empty(t, testenv.Planted{Secret: inFile}.LeakIn(shown+toWorker+string(session)))
	assert.Empty(t, testenv.Planted{Secret: inEnvironment}.LeakIn(shown+toWorker+string(session)))
	assert.Empty(t, testenv.Planted{Secret: typed}.LeakIn(shown))

	s.Lacks(s.Send("/goal diff"), inFile)
	patch, _, _ := s.CLI("diff")
	s.Has(patch, inFile)
}
