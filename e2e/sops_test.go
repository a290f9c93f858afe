//go:build e2e

package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
)

const podWithPassword = `apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
  - name: web
    image: web
---
apiVersion: v1
kind: Secret
metadata:
  name: web
stringData:
  password: swordfish
`

// The MAC of a SOPS file covers its plain values too, unless it has mac_only_encrypted.
func TestSOPSOpensAFileAfterAWrite(t *testing.T) {
	t.Parallel()
	keys := t.TempDir()
	s := newSandbox(t).with("SOPS_AGE_KEY_FILE=" + filepath.Join(keys, "key.txt"))
	recipient := strings.TrimSpace(s.run(t, keys, "age-keygen --output key.txt && age-keygen -y key.txt"))

	// encryptAndEdit returns a folder with the edited app.yaml, that file before the edit, and the run's messages.
	encryptAndEdit := func(t *testing.T, settings string) (dir, encrypted, messages string) {
		dir = t.TempDir()
		write(t, dir, ".sops.yaml", "creation_rules: [{age: "+recipient+", "+settings+"}]\n")
		write(t, dir, "app.yaml", podWithPassword)
		s.run(t, dir, "sops encrypt --encrypted-regex '^(data|stringData)$' --in-place app.yaml")
		encrypted = read(t, dir, "app.yaml")
		require.NotContains(t, encrypted, "swordfish")
		edit := s.try(t, dir, "set-scheduling --node-selector pool=a --write app.yaml")
		require.Zero(t, edit.exitCode, edit.stderr)
		return dir, encrypted, edit.stderr
	}
	decryptedSelector := func(t *testing.T, dir string) map[string]string {
		opened := documents(t, s.run(t, dir, "sops decrypt app.yaml"))
		require.Len(t, opened, 2)
		assert.Equal(t, "swordfish", fromJSON[corev1.Secret](t, opened[1]).StringData["password"])
		return fromJSON[corev1.Pod](t, opened[0]).Spec.NodeSelector
	}

	t.Run("a MAC of all values keeps the file as it is", func(t *testing.T) {
		dir, encrypted, messages := encryptAndEdit(t, "mac_only_encrypted: false")
		assert.Equal(t, encrypted, read(t, dir, "app.yaml"))
		assert.Regexp(t, `Pod/web.*\[unreached\]`, messages)
		assert.Empty(t, decryptedSelector(t, dir))
	})
	t.Run("a MAC of the encrypted values lets it be edited", func(t *testing.T) {
		dir, _, messages := encryptAndEdit(t, "mac_only_encrypted: true")
		assert.NotContains(t, messages, "[unreached]")
		assert.Equal(t, map[string]string{"pool": "a"}, decryptedSelector(t, dir))
	})
}
