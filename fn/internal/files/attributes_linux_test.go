package files

import (
	"encoding/binary"
	"errors"
	"io/fs"
	"os"
	"testing"

	"github.com/pkg/xattr"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// aclFor lets the owner and one other user read and write, and the group do nothing.
func aclFor(t *testing.T, user uint32) []byte {
	t.Helper()
	const version, owner, namedUser, group, mask, others, nobody = 2, 0x01, 0x02, 0x04, 0x10, 0x20, 0xffffffff
	type entry struct {
		Tag, Rights uint16
		ID          uint32
	}
	entries := []entry{{owner, 6, nobody}, {namedUser, 6, user}, {group, 0, nobody}, {mask, 6, nobody}, {others, 0, nobody}}
	acl, err := binary.Append(binary.LittleEndian.AppendUint32(nil, version), binary.LittleEndian, entries)
	require.NoError(t, err)
	return acl
}

func setAttribute(t *testing.T, path, name string, value []byte) {
	t.Helper()
	err := xattr.Set(path, name, value)
	if errors.Is(err, errors.ErrUnsupported) {
		t.Skip("the file system does not keep " + name)
	}
	require.NoError(t, err)
}

func TestReplaceKeepsAttributesAndInheritsNoACL(t *testing.T) {
	inFolder(t, "own.yaml", "none.yaml")
	require.NoError(t, os.Chmod("none.yaml", 0o640))
	kept := map[string][]byte{accessACL: aclFor(t, 1234), "user.origin": []byte("team a"), "user.empty": {}}
	for name, value := range kept {
		setAttribute(t, "own.yaml", name, value)
	}
	setAttribute(t, ".", "system.posix_acl_default", aclFor(t, 5678))

	require.Empty(t, Writer{}.Replace(t.Context(), changesOf(t, ".")))
	assert.Equal(t, map[string]string{"own.yaml": "new", "none.yaml": "new"}, onDisk(t))
	for name, want := range kept {
		value, err := xattr.Get("own.yaml", name)
		require.NoError(t, err)
		assert.Equal(t, string(want), string(value), name)
	}
	names, err := xattr.List("none.yaml")
	require.NoError(t, err)
	assert.NotContains(t, names, accessACL)
	for name, want := range map[string]fs.FileMode{"own.yaml": 0o660, "none.yaml": 0o640} {
		info, err := os.Stat(name)
		require.NoError(t, err)
		assert.Equal(t, want, info.Mode(), name)
	}
}

func TestAttributeThatCannotBeKeptIsAnError(t *testing.T) {
	inFolder(t, "a.yaml")
	setAttribute(t, "a.yaml", "user.origin", []byte("team a"))
	// A pipe takes no user's attribute, even from root.
	reader, writer, err := os.Pipe()
	require.NoError(t, err)
	require.ErrorContains(t, copyAttributes(writer, "a.yaml"), "its extended attribute user.origin cannot be kept: ")
	require.NoError(t, errors.Join(reader.Close(), writer.Close()))
}
