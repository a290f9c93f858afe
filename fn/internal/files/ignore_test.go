package files

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestIgnore(t *testing.T) {
	inFolder(t, "work/repo/a.yaml", "work/repo/tests/b.yaml", "work/repo/app/tests/c.json", "tests/shop/d.yaml")
	shop, err := filepath.Abs("tests/shop")
	require.NoError(t, err)
	t.Chdir("work")

	for _, test := range []struct{ glob, path, want string }{
		{"tests", "repo", "a"},
		{"tests/", "repo", "a"},
		{"**/tests/**", ".", "a"},
		{"*.json", "repo", "ab"},
		{"*.{json,yaml}", "repo", ""},
		{"repo/tests/b.yaml", "repo", "ac"},
		{"./repo/tests", "./repo/", "ac"},
		{"./tests", "repo", "ac"},
		{"tests/*.yaml", "repo", "ac"},
		{"repo/*.yaml", "repo", "cb"},
		{"repo/**/*.yaml", "repo", "c"},
		{"tests", "repo/tests/b.yaml", ""},
		{"test", "repo", "acb"},
		{".*", "../tests/shop", "d"},
		// What lies above the given folder and the working folder does not count, unless the glob starts there.
		{"tests", shop, "d"},
		{"shop/d.yaml", shop, ""},
		{"../tests", shop, ""},
		{shop + "/*.yaml", "../tests", ""},
	} {
		ignore, err := NewIgnore([]string{test.glob})
		require.NoError(t, err)
		got := ""
		for _, file := range (Reader{Ignore: ignore}).Find([]string{test.path}).files {
			got += filepath.Base(file.Name)[:1]
		}
		assert.Equal(t, test.want, got, "--ignore %s %s", test.glob, test.path)
	}
}
