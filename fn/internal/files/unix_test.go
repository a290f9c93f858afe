//go:build unix

package files

import (
	"io/fs"
	"os"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

func TestReplaceKeepsModeAndOwner(t *testing.T) {
	inFolder(t, "a.yaml")
	uid, gid := os.Getuid(), os.Getgid()
	if uid == 0 {
		uid, gid = 1234, 5678
	}
	const mode = 0o751 | fs.ModeSetgid
	require.NoError(t, os.Chown("a.yaml", uid, gid))
	require.NoError(t, os.Chmod("a.yaml", mode))

	require.Empty(t, Writer{}.Replace(t.Context(), changesOf(t, "a.yaml")))
	info, err := os.Stat("a.yaml")
	require.NoError(t, err)
	owner, ok := info.Sys().(*syscall.Stat_t)
	require.True(t, ok)
	assert.Equal(t, mode, info.Mode())
	assert.Equal(t, []int{uid, gid}, []int{int(owner.Uid), int(owner.Gid)})
	assert.Equal(t, map[string]string{"a.yaml": "new"}, onDisk(t))
}

func TestPipeInAFolderIsNamedAndNotRead(t *testing.T) {
	inFolder(t)
	require.NoError(t, unix.Mkfifo("pipe.yaml", 0o644))
	_, faults := Reader{Limit: 10}.Paths([]string{"."})
	assert.Contains(t, lines(faults), "pipe.yaml: is not a regular file")
}

func TestDeviceIsReadButNotReplaced(t *testing.T) {
	changes := changesOf(t, os.DevNull)
	require.Len(t, changes, 1)
	assert.ErrorContains(t, writable(changes[0].File), "is not a regular file")
}

func TestUnreadablePlacesAreAllNamed(t *testing.T) {
	if os.Getuid() == 0 {
		t.Skip("root reads everything")
	}
	inFolder(t, "a.yaml", "b.yaml", "sub/c.yaml")
	require.NoError(t, os.Chmod("a.yaml", 0))
	require.NoError(t, os.Chmod("sub", 0))
	t.Cleanup(func() { assert.NoError(t, os.Chmod("sub", 0o755)) })

	found, faults := Reader{Limit: 10}.Paths([]string{"."})
	assert.Len(t, found, 1)
	assert.Contains(t, lines(faults), "a.yaml: cannot be read: permission denied")
	assert.Contains(t, lines(faults), "sub: cannot be read: permission denied")
}
