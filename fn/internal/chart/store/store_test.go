package store

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAChartIsFoundByNameAndVersion(t *testing.T) {
	s := &Store{Folder: t.TempDir()}
	pulled := filepath.Base(s.folderOf("https://other.example")) + "/shop-1.0.0.tgz"
	for name, text := range map[string]string{
		"shop-1.0.0.tgz": "", "shop-1.10.0.tgz": "", "shop-3.0.0-rc.1.tgz": "", "shop-api-9.0.0.tgz": "", "till-v1.0.0+a.tgz": "",
		"unpacked/Chart.yaml": "{name: shop, version: 2.0.0}", pulled: "",
	} {
		location := filepath.Join(s.Folder, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(location), 0o700))
		require.NoError(t, os.WriteFile(location, []byte(text), 0o600))
	}
	for wanted, want := range map[Reference]string{
		{Name: "shop"}:                                                          "unpacked",
		{Name: "shop", Versions: "1.x"}:                                         "shop-1.10.0.tgz",
		{Name: "shop", Versions: "v1.0.0"}:                                      "shop-1.0.0.tgz",
		{Name: "shop", Versions: "3.0.0-rc.1"}:                                  "shop-3.0.0-rc.1.tgz",
		{Name: "till", Versions: "v1.0.0_a"}:                                    "till-v1.0.0+a.tgz",
		{Name: "shop", Versions: "1.1.0"}:                                       "",
		{Name: "shop", Versions: "${VERSION}"}:                                  "",
		{Name: "shop", Versions: "1.0.0", Repository: "https://other.example/"}: pulled,
	} {
		location, err := s.Find(wanted)
		require.NoError(t, err)
		if want != "" {
			want = filepath.Join(s.Folder, want)
		}
		assert.Equal(t, want, location, wanted)
	}
}

func TestHelmsMessageHasNoLogin(t *testing.T) {
	const stderr = "WARNING: old\nError: looks like \"https://me:hunter2@charts.example/a@b\" is\n not valid\n"
	assert.Equal(t, `looks like "https://charts.example/a@b" is not valid`, messageOf(stderr))
}
