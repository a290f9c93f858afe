//go:build e2e

package e2e

import (
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/setscheduling/set-scheduling/internal/checkout"
)

// copyExample returns a copy of one example's folder.
func copyExample(t *testing.T, name string) string {
	t.Helper()
	return filepath.Join(checkout.CopyExamples(t), "examples", name)
}

// copySource returns a folder with the files that a clone would have if all work were committed.
func (s sandbox) copySource(t *testing.T) string {
	t.Helper()
	root, dir := checkout.Root(t), t.TempDir()
	deleted := s.run(t, root, "git -c safe.directory=\"$PWD\" ls-files --deleted")
	for name := range strings.Lines(s.run(t, root, "git -c safe.directory=\"$PWD\" -c core.quotePath=false ls-files --cached --others --exclude-standard")) {
		if !strings.Contains("\n"+deleted, "\n"+name) {
			name = strings.TrimSuffix(name, "\n")
			write(t, dir, name, read(t, root, name))
		}
	}
	return dir
}

func read(t *testing.T, dir, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, name))
	require.NoError(t, err)
	return string(data)
}

func write(t *testing.T, dir, name, text string) {
	t.Helper()
	path := filepath.Join(dir, name)
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(t, os.WriteFile(path, []byte(text), 0o644))
}

// replace changes the first occurrence of old in a file, which has to have one.
func replace(t *testing.T, dir, name, old, replacement string) {
	t.Helper()
	text := read(t, dir, name)
	require.Contains(t, text, old)
	write(t, dir, name, strings.Replace(text, old, replacement, 1))
}

// readTree returns the content of each file below dir, by its path.
func readTree(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	require.NoError(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = read(t, dir, name)
		}
		return err
	}))
	return files
}

func toJSON[T any](t *testing.T, value T) string {
	t.Helper()
	data, err := json.Marshal(value)
	require.NoError(t, err)
	return string(data)
}

func fromJSON[T any](t *testing.T, text string) T {
	t.Helper()
	var value T
	require.NoError(t, json.Unmarshal([]byte(text), &value), text)
	return value
}

// documents returns each document of a YAML or JSON stream as JSON.
func documents(t *testing.T, stream string) []string {
	t.Helper()
	var all []string
	decoder := yaml.NewYAMLOrJSONDecoder(strings.NewReader(stream), 4096)
	for {
		var document json.RawMessage
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return all
		}
		require.NoError(t, err)
		if len(document) > 0 && string(document) != "null" {
			all = append(all, string(document))
		}
	}
}
