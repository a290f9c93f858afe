package files

import (
	"context"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
)

// changesOf reads the paths, and gives each file the content "new".
func changesOf(t *testing.T, paths ...string) (changes []Change) {
	t.Helper()
	found, faults := Reader{Limit: 1 << 20}.Paths(paths)
	require.Empty(t, faults)
	for _, file := range found {
		changes = append(changes, Change{file, strings.NewReader("new")})
	}
	return changes
}

// onDisk is the content of every file below the working folder, temporary ones included.
func onDisk(t *testing.T) map[string]string {
	t.Helper()
	contents := map[string]string{}
	require.NoError(t, filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		contents[filepath.ToSlash(path)] = string(data)
		return err
	}))
	return contents
}

func lines(faults []finding.Finding) (text string) {
	for _, f := range faults {
		text += filepath.ToSlash(f.String()) + "\n"
	}
	return text
}

// writerTo is content that does something else while it is written.
type writerTo func(io.Writer) error

func (w writerTo) WriteTo(out io.Writer) (int64, error) { return 0, w(out) }

func TestReplace(t *testing.T) {
	long := strings.Repeat("n", 250) + ".yaml"
	inFolder(t, "a.yaml", "sub/b.yaml", long)
	var last [2]int
	faults := Writer{Progress: func(done, total int) { last = [2]int{done, total} }}.Replace(t.Context(), changesOf(t, "."))
	assert.Empty(t, faults)
	assert.Equal(t, map[string]string{"a.yaml": "new", "sub/b.yaml": "new", long: "new"}, onDisk(t))
	assert.Equal(t, [2]int{3, 3}, last)
}

func TestReadOnlyPlacesAreAllFoundFirst(t *testing.T) {
	inFolder(t, "a.yaml", "b.yaml", "sub/c.yaml")
	before := onDisk(t)
	require.NoError(t, os.Chmod("b.yaml", 0o444))
	require.NoError(t, os.Chmod("sub", 0o555))
	t.Cleanup(func() { assert.NoError(t, os.Chmod("sub", 0o755)) })

	faults := lines(Writer{}.Replace(t.Context(), changesOf(t, ".")))
	assert.Contains(t, faults, "b.yaml: is read-only")
	if runtime.GOOS != "windows" {
		assert.Contains(t, faults, "sub/c.yaml: is in a read-only folder")
	}
	assert.Equal(t, before, onDisk(t))
}

func TestFullDiskChangesNothing(t *testing.T) {
	inFolder(t, "a.yaml", "b.yaml", "c.yaml")
	before, changes := onDisk(t), changesOf(t, ".")
	changes[1].Content = writerTo(func(io.Writer) error { return syscall.ENOSPC })

	assert.Contains(t, lines(Writer{}.Replace(t.Context(), changes)), "b.yaml: cannot be written: "+syscall.ENOSPC.Error())
	assert.Equal(t, before, onDisk(t))
}

func TestAnotherProgramsEditIsKept(t *testing.T) {
	for _, theirs := range []string{"own", "longer", ""} {
		inFolder(t, "a.yaml", "b.yaml")
		changes := changesOf(t, ".")
		changes[0].Content = writerTo(func(io.Writer) error { return os.WriteFile("b.yaml", []byte(theirs), 0o644) })

		assert.Contains(t, lines(Writer{}.Replace(t.Context(), changes)), "b.yaml: was changed by another program")
		assert.Equal(t, map[string]string{"a.yaml": "old", "b.yaml": theirs}, onDisk(t))
	}
}

func TestInterruptLeavesNoTemporaryFile(t *testing.T) {
	inFolder(t, "a.yaml", "b.yaml")
	before, changes := onDisk(t), changesOf(t, ".")
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	changes[1].Content = writerTo(func(io.Writer) error { interrupt(); return nil })

	assert.Contains(t, lines(Writer{}.Replace(ctx, changes)), "interrupted")
	assert.Equal(t, before, onDisk(t))
}

func TestFailedRenameTakesBackTheEarlierOnes(t *testing.T) {
	inFolder(t, "a.yaml", "sub/b.yaml")
	before := onDisk(t)
	loseTheLastTemp := func(done, total int) {
		if done == total {
			temps, err := filepath.Glob("sub/.*.tmp")
			if assert.NoError(t, err) && assert.Len(t, temps, 1) {
				assert.NoError(t, os.Remove(temps[0]))
			}
		}
	}
	assert.Contains(t, lines(Writer{Progress: loseTheLastTemp}.Replace(t.Context(), changesOf(t, "."))), "sub/b.yaml: cannot be replaced")
	assert.Equal(t, before, onDisk(t))
}
