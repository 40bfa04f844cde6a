package workspace_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-goal/internal/secret"
	"pi-goal/internal/testenv"
)

func TestCredentialFilesAreFoundAllOverAMonorepo(t *testing.T) {
	p := testenv.NewProject(t, `mkdir -p apps/web/config packages/build node_modules/library
		echo 'password: one-in-a-deep-folder' > apps/web/config/secrets.yml
		echo 'A_KEY=one-in-a-build-folder' > packages/build/.env
		echo 'A_KEY=one-that-was-installed' > node_modules/library/.env
		echo 'A_KEY=one-behind-a-link' > ../elsewhere; ln -s ../elsewhere .env`)
	assert.Equal(t, []secret.Value{
		{File: ".env", Text: "one-behind-a-link"},
		{File: "packages/build/.env", Text: "one-in-a-build-folder"},
		{File: "apps/web/config/secrets.yml", Text: "one-in-a-deep-folder"},
	}, p.Open(".").Secrets(t.Context()))
}
