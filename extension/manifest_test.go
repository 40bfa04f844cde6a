package extension_test

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"pi-goal/extension"
)

func TestTheManifestAndThePackageAreCurrent(t *testing.T) {
	generated, err := json.Marshal(extension.Manifest())
	require.NoError(t, err)
	stored, err := os.ReadFile("../manifest.json")
	require.NoError(t, err)
	assert.JSONEq(t, string(generated), string(stored), "run make manifest")

	description, err := os.ReadFile("../package.json")
	require.NoError(t, err)
	assert.Equal(t, extension.Version, gjson.GetBytes(description, "version").Str, "run make manifest")
}
