//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/setscheduling/set-scheduling/internal/checkout"
)

// kpt deletes the files of every item that a function leaves out while exiting with 0.
func TestKptKeepsThePackage(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	const eval = "kpt fn eval package --exec set-scheduling --fn-config package/scheduling.yaml"
	const render = "kpt fn render package --allow-exec"
	newPackage := func(t *testing.T) string {
		dir := copyExample(t, "kpt-render")
		replace(t, dir, "package/Kptfile", "image: localhost/set-scheduling:latest", "exec: set-scheduling")
		return dir
	}
	failsAndKeeps := func(t *testing.T, dir, command, code string) {
		before := readTree(t, dir)
		got := s.try(t, dir, command)
		assert.NotZero(t, got.exitCode, command)
		assert.Contains(t, got.stderr, "["+code+"]", command)
		assert.Equal(t, before, readTree(t, dir), command)
	}

	for _, c := range []struct{ name, file, old, replacement, code string }{
		{"unknown field", "scheduling.yaml", "priorityClassName:", "priorityClass:", "invalid-config"},
		{"config of another kind", "scheduling.yaml", "kind: SetScheduling", "kind: SetLabels", "invalid-config"},
		{"field of the wrong type", "cache.yaml", "      containers:", "      tolerations: all\n      containers:", "invalid-input"},
		{"conflict", "scheduling.yaml", "\nspec:", "\nspec:\n  onConflict: fail\n  nodeSelector: {nodetype: storage}", "conflict"},
		{"stranded pod", "scheduling.yaml", "\nspec:", "\nspec:\n  nodes: [{name: w1, labels: {nodename: caas_worker1}}]", "stranded"},
		{"check", "scheduling.yaml", "\nspec:", "\nspec:\n  check: true", "pending-change"},
	} {
		t.Run(c.name, func(t *testing.T) {
			dir := newPackage(t)
			replace(t, dir, "package/"+c.file, c.old, c.replacement)
			failsAndKeeps(t, dir, render, c.code)
			failsAndKeeps(t, dir, eval, c.code)
		})
	}
	t.Run("bad key after --", func(t *testing.T) {
		failsAndKeeps(t, newPackage(t), "kpt fn eval package --exec set-scheduling -- nodeSelecter=a=b", "invalid-config")
	})
	t.Run("check that passes", func(t *testing.T) {
		dir := newPackage(t)
		write(t, dir, "package/cache.yaml", read(t, dir, "expected.yaml"))
		replace(t, dir, "package/scheduling.yaml", "\nspec:", "\nspec:\n  check: true")
		replace(t, dir, "package/Kptfile", "mutators:", "validators:")
		before := readTree(t, dir)
		s.run(t, dir, render)
		s.run(t, dir, eval)
		assert.Equal(t, before, readTree(t, dir))
	})
	t.Run("no workload", func(t *testing.T) {
		dir := newPackage(t)
		write(t, dir, "package/cache.yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: cache\n")
		before := readTree(t, dir)
		s.run(t, dir, render)
		assert.Equal(t, before, readTree(t, dir))
	})
	t.Run("no config", func(t *testing.T) {
		dir := newPackage(t)
		want := readTree(t, dir)
		want["package/cache.yaml"] = strings.Replace(want["package/cache.yaml"], "nodename: caas_worker1", "nodetype: caas_worker", 1)
		s.run(t, dir, "kpt fn eval package --exec set-scheduling")
		assert.Equal(t, want, readTree(t, dir))
	})
	// These flags change what a run prints, and kpt would take that for the package.
	for _, flag := range []string{"--check", "--diff", "--write", "--quiet"} {
		t.Run(flag, func(t *testing.T) {
			dir := newPackage(t)
			write(t, dir, "package/cache.yaml", read(t, dir, "expected.yaml"))
			before := readTree(t, dir)
			got := s.try(t, dir, "kpt fn eval package --fn-config package/scheduling.yaml --exec 'set-scheduling "+flag+"'")
			assert.Contains(t, got.stderr, "[RUNNING]")
			assert.Equal(t, before, readTree(t, dir))
		})
	}
}

// kpt beta.61 passes --stdin to "run", a flag that podman does not have.
const podmanWithoutStdinFlag = `#!/bin/sh
for arg; do shift; [ "$arg" = --stdin ] || set -- "$@" "$arg"; done
exec %q "$@"
`

func TestKptCatalogueEntry(t *testing.T) {
	t.Parallel()
	root := checkout.Root(t)
	var metadata struct {
		Image              string   `json:"image"`
		SourceURL          string   `json:"sourceURL"`
		ExamplePackageURLs []string `json:"examplePackageURLs"`
	}
	require.NoError(t, yaml.Unmarshal([]byte(read(t, root, "metadata.yaml")), &metadata))
	require.NotEmpty(t, metadata.ExamplePackageURLs)
	for _, url := range metadata.ExamplePackageURLs {
		assert.DirExists(t, filepath.Join(root, strings.TrimPrefix(url, metadata.SourceURL+"/tree/main/")))
	}

	s := newSandbox(t).withImage(t)
	wrapper := fmt.Appendf(nil, podmanWithoutStdinFlag, hostProgram(t, "podman"))
	require.NoError(t, os.WriteFile(filepath.Join(s.links, "podman"), wrapper, 0o755))
	doc := s.run(t, root, "kpt fn doc --image "+metadata.Image+":latest")
	assert.Contains(t, doc, "SetScheduling")
	assert.Equal(t, strings.TrimSpace(s.run(t, root, "set-scheduling --help")), strings.TrimSpace(doc))
}
