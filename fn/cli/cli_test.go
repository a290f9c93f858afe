package cli

import (
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// These tests cover what a script cannot set up: terminals, and streams that fail.

const pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: web}\nspec:\n  nodeSelector: {nodename: worker1}\n"

// testConsole has the pod on standard input.
func testConsole(out, err io.Writer, terminals ...any) console {
	return console{
		in: strings.NewReader(pod), out: out, err: err,
		isTerminal: func(stream any) bool { return slices.Contains(terminals, stream) },
	}
}

func contentOf(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(name)
	require.NoError(t, err)
	return string(content)
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, syscall.ENOSPC }

func TestTerminalInputGetsAHint(t *testing.T) {
	var out, errs strings.Builder
	con := testConsole(&out, &errs)
	con.isTerminal = func(stream any) bool { return stream == con.in }

	assert.Equal(t, 2, execute(nil, con))
	assert.Contains(t, errs.String(), "no input: name files or folders, or pipe manifests in; see set-scheduling --help")
	assert.Equal(t, 0, execute([]string{"-"}, con), "a user who asks to type may")
	assert.Contains(t, out.String(), "nodetype")
}

func TestDiffIsColoredOnATerminal(t *testing.T) {
	t.Setenv("TERM", "xterm")
	for noColor, want := range map[string]bool{"": true, "1": false} {
		t.Setenv("NO_COLOR", noColor)
		var out strings.Builder
		require.Equal(t, 0, execute([]string{"--diff"}, testConsole(&out, io.Discard, &out)))
		assert.Contains(t, out.String(), "+  nodeSelector: {nodetype: worker}")
		assert.Equal(t, want, strings.Contains(out.String(), "\x1b[32m+"))
	}
}

func TestFailedOutputIsSaidOnce(t *testing.T) {
	for _, args := range [][]string{nil, {"--diff"}, {"--help"}, {"--version"}, {"explain"}, {"explain", "-o", "json"}, {"sites"}, {"schema"}, {"completion", "bash"}} {
		var errs strings.Builder
		assert.Equal(t, 2, execute(args, testConsole(fullDisk{}, &errs)), args)
		assert.Equal(t, 1, strings.Count(errs.String(), "cannot write to standard output: "+syscall.ENOSPC.Error()), args)
	}
}

func TestFailedDiffStopsTheWrite(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("pod.yaml", []byte(pod), 0o644))
	assert.Equal(t, 2, execute([]string{"--diff", "--write", "--report", "report.json", "pod.yaml"}, testConsole(fullDisk{}, io.Discard)))

	assert.Equal(t, pod, contentOf(t, "pod.yaml"))
	assert.Contains(t, contentOf(t, "report.json"), "cannot write to standard output")
}

func TestLostWarningFailsTheRun(t *testing.T) {
	assert.Equal(t, 2, execute([]string{"--node-selector", "nodetype=gpu"}, testConsole(io.Discard, fullDisk{})))
}

func TestExitCodeSaysThatFilesWereWrittenWithStandardErrorClosed(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("pod.yaml", []byte(pod), 0o644))
	args := []string{"--write", "--node-selector", "nodetype=gpu", "pod.yaml"}

	assert.Equal(t, 1, execute(append(args, "--strict"), testConsole(io.Discard, fullDisk{})))
	assert.Equal(t, pod, contentOf(t, "pod.yaml"))
	assert.Equal(t, 0, execute(args, testConsole(io.Discard, fullDisk{})))
	assert.Contains(t, contentOf(t, "pod.yaml"), "nodetype: gpu")
}

func TestRunsThatWriteAtOnceKeepEachOthersEdits(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.MkdirAll("repo/apps", 0o755))
	var names []string
	for i := range 40 {
		names = append(names, fmt.Sprintf("repo/apps/%d.yaml", i))
		require.NoError(t, os.WriteFile(names[i], []byte(pod), 0o644))
	}

	var runs sync.WaitGroup
	pathsByLabel := map[string][]string{"top=a": {"."}, "repo=a": {"repo"}, "apps=a": {"repo/apps"}, "files=a": names}
	for label, paths := range pathsByLabel {
		runs.Go(func() {
			var errs strings.Builder
			args := append([]string{"--write", "--node-selector", label}, paths...)
			assert.Equal(t, 0, execute(args, testConsole(io.Discard, &errs)), errs.String())
		})
	}
	runs.Wait()

	for _, name := range names {
		for label := range pathsByLabel {
			assert.Contains(t, contentOf(t, name), strings.Replace(label, "=", ": ", 1))
		}
	}
	for folder, want := range map[string]int{".": 1, "repo": 1, "repo/apps": len(names)} {
		entries, err := os.ReadDir(folder)
		require.NoError(t, err)
		assert.Len(t, entries, want, "nothing is left behind")
	}
}

func TestProgress(t *testing.T) {
	var out strings.Builder
	short := startProgress(&out, time.Hour)
	short.phase("reading")(1, 2)
	short.clear()
	assert.Empty(t, out.String())

	long := startProgress(&out, 0)
	long.phase("reading")(1, 2)
	long.clear()
	assert.Equal(t, "\rreading: 1 of 2 files\r"+strings.Repeat(" ", 21)+"\r", out.String())
}

func TestVersion(t *testing.T) {
	assert.Equal(t, "v1.2.3", version(&debug.BuildInfo{Main: debug.Module{Version: "v1.2.3"}}, true))
	assert.Equal(t, "(devel)", version(nil, false))
}

func TestHelpExampleIsAValidConfig(t *testing.T) {
	_, rest, _ := strings.Cut(rootHelp, "functionConfig):\n\n")
	example, _, _ := strings.Cut(rest, "\n\n")
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("config.yaml", []byte(example), 0o644))

	var out, errs strings.Builder
	require.Equal(t, 0, execute([]string{"-c", "config.yaml"}, testConsole(&out, &errs)), errs.String())
	assert.Contains(t, out.String(), "pool: general")
}
