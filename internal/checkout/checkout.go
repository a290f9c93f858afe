// Package checkout gives tests the project's files and the command built from them.
package checkout

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// Root is the folder that holds go.mod.
func Root(t *testing.T) string {
	t.Helper()
	out, err := exec.Command("go", "env", "GOMOD").Output()
	require.NoError(t, err)
	return filepath.Dir(strings.TrimSpace(string(out)))
}

// Build builds set-scheduling and returns the folder that holds it.
func Build(t *testing.T) string {
	t.Helper()
	root, bin := Root(t), t.TempDir()

	// go test reuses a result until a file that the test itself looked at changes.
	_, err := os.Stat(filepath.Join(root, "main.go"))
	require.NoError(t, err)
	require.NoError(t, filepath.WalkDir(filepath.Join(root, "fn"), func(_ string, _ fs.DirEntry, err error) error { return err }))

	out, err := exec.Command("go", "build", "-C", root, "-o", bin, ".").CombinedOutput()
	require.NoError(t, err, "%s", out)
	return bin
}

// CopyExamples returns a new folder with a copy of examples in it, for commands that write files.
func CopyExamples(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(filepath.Join(dir, "examples"), os.DirFS(filepath.Join(Root(t), "examples"))))
	return dir
}
