//go:build unix

package files

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestCheckSymlinks(t *testing.T) {
	inFolder(t, "repo/.git/HEAD", "repo/base/a.yaml", "repo/inside/README", "repo/file/README", "repo/folder/README",
		"repo/chain/README", "out/sub/b.yaml", "plain/c.yaml", "plain/sub/README", "loose/README")
	here, err := WorkDir()
	require.NoError(t, err)
	if _, found := WorkTree(here); found {
		t.Skip("the temporary folder is in a git work tree")
	}
	for link, target := range map[string]string{
		"repo/inside/a.yaml": "../base/a.yaml",
		"repo/file/b.yaml":   "../../out/sub/b.yaml",
		"repo/folder/out":    here + "/out",
		"repo/chain/b.yaml":  "../file/b.yaml",
		"plain/sub/c.yaml":   "../c.yaml",
		"plain/d.yaml":       "c.yaml",
		"loose/out":          "../out",
		"shortcut":           "repo",
	} {
		require.NoError(t, os.Symlink(target, link))
	}

	for paths, want := range map[string]string{
		"repo/inside":                "",
		"repo/inside/a.yaml":         "",
		"shortcut/inside":            "",
		"repo out":                   "",
		"repo out/sub/b.yaml":        "",
		"plain":                      "",
		"plain/d.yaml":               "",
		"loose/out":                  "",
		"loose/out/sub/b.yaml":       "",
		"repo/file":                  "repo/file/b.yaml leads out of the git work tree",
		"repo/file/b.yaml":           "repo/file/b.yaml leads out of the git work tree",
		"repo/chain":                 "repo/chain/b.yaml leads out of the git work tree",
		"repo/folder":                "repo/folder/out leads out of the git work tree",
		"repo/folder/out/":           "repo/folder/out leads out of the git work tree",
		"repo/folder/out/sub/b.yaml": "repo/folder/out leads out of the git work tree",
		"shortcut/folder":            "shortcut/folder/out leads out of the git work tree",
		"plain/sub":                  "plain/sub/c.yaml leads out of the given folders",
		"plain/sub/c.yaml":           "plain/sub/c.yaml leads out of the given folders",
		"loose":                      "loose/out leads out of the given folders",
	} {
		t.Run(paths, func(t *testing.T) {
			given := strings.Fields(paths)
			changes := changesOf(t, given...)
			require.NotEmpty(t, changes)
			faults := Reader{}.Find(given).CheckSymlinks(changes)
			if want == "" {
				assert.Empty(t, faults)
			} else {
				assert.Contains(t, lines(faults), "the symlink "+want)
			}
		})
	}
}

func TestHardLinks(t *testing.T) {
	inFolder(t, "app/a.yaml", "app/c.yaml", "app/d.yaml")
	require.NoError(t, os.Link("app/a.yaml", "app/b.yaml"))
	require.NoError(t, os.Link("app/c.yaml", "backup.yaml"))
	require.NoError(t, os.Link("app/d.yaml", "app/e.yaml"))
	changes := changesOf(t, "app")
	changes[4].Content = strings.NewReader("other")

	var parted []string
	require.Empty(t, Writer{Parted: func(name string) { parted = append(parted, name) }}.Replace(t.Context(), changes))
	assert.Equal(t, map[string]string{
		"app/a.yaml": "new", "app/b.yaml": "new", "app/c.yaml": "new", "backup.yaml": "old", "app/d.yaml": "new", "app/e.yaml": "other",
	}, onDisk(t))
	assert.Equal(t, []string{"app/c.yaml", "app/d.yaml"}, parted)
	a, err := os.Stat("app/a.yaml")
	require.NoError(t, err)
	b, err := os.Stat("app/b.yaml")
	require.NoError(t, err)
	assert.True(t, os.SameFile(a, b))
}
