// A workspace begins at the right folder, keeps clear of credentials, and knows which paths lie in it.
package workspace_test

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-goal/internal/testenv"
	"pi-goal/internal/workspace"
)

func TestTheRootIsTheEnclosingRepositoryUnlessThatIgnoresTheFolder(t *testing.T) {
	p := testenv.NewProject(t, testenv.Repository+"mkdir -p src/deep ignored.log hollow/.git ../plain")
	for folder, want := range map[string]struct{ root, prefix string }{
		".":           {".", "."},
		"src/deep":    {".", "src/deep"},
		"hollow":      {".", "hollow"},
		"ignored.log": {"ignored.log", "."},
		"../plain":    {"../plain", "."},
	} {
		w := p.Open(folder)
		assert.Equal(t, filepath.Join(p.Dir, want.root), w.Root(), folder)
		assert.Equal(t, want.prefix, w.Prefix(), folder)
	}
	assert.Equal(t, "src/a.js", workspace.FromRoot(p.Open("src/deep"), "../a.js"))
}

func TestCredentialsAndTheCacheAreNeverRead(t *testing.T) {
	p := testenv.NewProject(t, `mkdir -p agent; touch agent/auth.json agent/settings.json
		cd; git init -q; mkdir .ssh code; echo A_KEY=one-in-the-home-folder > .env`)
	t.Setenv("PI_CODING_AGENT_DIR", filepath.Join(p.Dir, "agent"))
	assert.Equal(t, "agent/settings.json", pathsOf(p.Scan(p.Open(".")).Files))

	for _, dir := range []string{"~", "~/..", "~/.ssh"} {
		w := workspace.Open(workspace.ExpandHome(dir), "")
		_, err := w.Scan(t.Context())
		require.ErrorContains(t, err, "home folder", dir)
		assert.Empty(t, w.Secrets(t.Context()), dir)
	}
	assert.Equal(t, ".", workspace.Open(workspace.ExpandHome("~/code"), "").Prefix(), "a repository of dotfiles is no project")

	for name, value := range testenv.HomeVariables(filepath.Join(p.Dir, "home")) {
		t.Setenv(name, value)
	}
	w := p.Open(".")
	cache, err := w.InCache("workspaces")
	require.NoError(t, err)
	inner, isInside := w.Relative(cache)
	assert.True(t, isInside && w.Skips(inner))
}

func TestLinksAreFollowedOnlyWithinTheWorkspace(t *testing.T) {
	p := testenv.NewProject(t, "mkdir -p src/deep; touch src/a ../outside; ln -s src inner; ln -s ../outside outer")
	w := p.Open(".")
	resolved, err := w.Resolve("inner/a")
	require.NoError(t, err)
	assert.Equal(t, "src/a", resolved)
	_, err = w.Resolve("outer")
	require.ErrorContains(t, err, "outside the workspace")

	assert.True(t, w.IsFolder("src"))
	assert.False(t, w.IsFolder("inner"))
	for path, isBlocked := range map[string]bool{"src/deep/b": false, "new/b": false, "inner/deep/b": true, "src/a/b": true} {
		_, found := w.NonFolderAbove(path)
		assert.Equal(t, isBlocked, found, path)
	}
}

func TestEachAliasInTheEnvironmentIsFoundOnce(t *testing.T) {
	p := testenv.NewProject(t, "mkdir src; ln -s project ../link; ln -s . ../elsewhere")
	outside := filepath.Dir(p.Dir)
	t.Setenv("PLACES", outside+"/link/src:"+outside+"/link:"+outside+"/elsewhere:"+p.Dir+":link")
	// On macOS, the short form of the temporary folder is a further alias.
	aliases := slices.DeleteFunc(workspace.UsualAliases(p.Dir), func(alias workspace.Alias) bool { return "/private"+alias.Path == p.Dir })
	assert.Equal(t, []workspace.Alias{{Path: outside + "/link", Real: p.Dir}}, aliases)
}

func TestAPathThroughALinkLiesInTheWorkspace(t *testing.T) {
	p := testenv.NewProject(t, "mkdir src; ln -s . ../above; ln -s project/src ../part; ln -s ../.. src/out")
	w := p.Open(".")
	for typed, want := range map[string]string{
		"above/project/src/new.js": "src/new.js",
		"above/project/src/*.js":   "src/*.js",
		"part/a.js":                "src/a.js",
		"above/project/src/out":    "src/out",
		"above/other":              "../above/other",
	} {
		assert.Equal(t, want, workspace.FromRoot(w, filepath.Join(p.Dir, "..", typed)))
	}
}

func TestAnAliasMayLeadThroughALinkAboveTheWorkspace(t *testing.T) {
	p := testenv.NewProject(t, "ln -s . ../above")
	throughLink := filepath.Join(filepath.Dir(p.Dir), "above", filepath.Base(p.Dir))
	t.Setenv("PLACES", throughLink+"/src")
	assert.Contains(t, workspace.UsualAliases(p.Dir), workspace.Alias{Path: throughLink, Real: p.Dir})
}
