package files

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
)

// inFolder makes the test work in a new folder with these files, each holding "old".
func inFolder(t *testing.T, names ...string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for _, name := range names {
		require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o755))
		require.NoError(t, os.WriteFile(name, []byte("old"), 0o644))
	}
}

func TestLimitIsOverAllInputs(t *testing.T) {
	inFolder(t, "a.yaml", "b.yaml")
	for limit, blamed := range map[int64]string{2: "a.yaml", 5: "b.yaml", 9: StdinName, 10: ""} {
		found, faults := Reader{Stdin: strings.NewReader("pipe"), Limit: limit}.Paths([]string{Stdin, "."})
		if blamed == "" {
			assert.Len(t, found, 3)
			assert.Empty(t, faults)
			continue
		}
		assert.Empty(t, found)
		require.Len(t, faults, 1)
		assert.Equal(t, finding.Limit, faults[0].Code)
		assert.Equal(t, blamed, faults[0].File)
	}
}

func TestFileOverTheLimitIsNotRead(t *testing.T) {
	inFolder(t, "a.yaml")
	stdin, err := os.Open("a.yaml")
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, stdin.Close()) })

	_, faults := Reader{Stdin: stdin, Limit: 2}.One(Stdin)
	require.Len(t, faults, 1)
	assert.Equal(t, finding.Limit, faults[0].Code)
	rest, err := readAll(stdin, 3)
	require.NoError(t, err)
	assert.Equal(t, "old", string(rest))
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func TestEndlessPipeStopsAtTheLimit(t *testing.T) {
	_, faults := Reader{Stdin: endless{}, Limit: 1 << 20}.One(Stdin)
	require.Len(t, faults, 1)
	assert.Equal(t, finding.Limit, faults[0].Code)
}

func TestPipeIsReadWhole(t *testing.T) {
	for _, size := range []int{0, 1, firstChunk - 1, firstChunk, firstChunk + 1, 5 * firstChunk} {
		want := bytes.Repeat([]byte("0123456"), size/7+1)[:size]
		got, err := readAll(iotest.HalfReader(bytes.NewReader(want)), int64(size))
		require.NoError(t, err)
		assert.True(t, bytes.Equal(want, got), "%d bytes", size)
	}
}

func TestFailedReadIsNamed(t *testing.T) {
	_, faults := Reader{Stdin: iotest.ErrReader(errors.New("bad sector")), Limit: 10}.Paths([]string{Stdin})
	require.Len(t, faults, 1)
	assert.Contains(t, faults[0].String(), "<stdin>: cannot be read: bad sector")
}
