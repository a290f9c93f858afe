//go:build unix

package files

import (
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestRunsWaitOnlyIfTheyMayShareAFile(t *testing.T) {
	inFolder(t, "repo/apps/web/a.yaml", "repo/apps/b.yaml", "repo/infra/c.yaml", "other/d.yaml")
	require.NoError(t, os.Mkdir("links", 0o755))
	require.NoError(t, os.Symlink("../repo/apps/b.yaml", "links/b.yaml"))
	var told []string
	locker := Locker{Patience: time.Millisecond, Tell: func(message string) { told = append(told, message) }}
	lock := func(path string) (*Lock, error) { return locker.Lock(Reader{}.Find([]string{path}).Top()) }

	for path, waits := range map[string]bool{
		"repo/apps": true, "repo": true, "repo/apps/web": true, "repo/apps/b.yaml": true, "links": true,
		"repo/infra": false, "other": false,
	} {
		told = nil
		first, err := lock("repo/apps")
		require.NoError(t, err)

		second, err := lock(path)
		if waits {
			require.ErrorContains(t, err, "run the command again when it has ended", path)
			require.Len(t, told, 1)
			assert.Contains(t, told[0], "waiting for another run")
		} else {
			require.NoError(t, err, path)
			assert.Empty(t, told)
			require.NoError(t, second.Release())
		}
		require.NoError(t, first.Release())
	}
}
