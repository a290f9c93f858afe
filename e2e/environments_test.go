//go:build e2e

package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEachEnvironmentDeploysWhatTheFunctionMakesOfIt(t *testing.T) {
	t.Parallel()
	flux := func(name string) string {
		return "flux build kustomization " + name + " --path base --kustomization-file clusters/" + name + ".yaml --dry-run --kubeconfig /dev/null"
	}
	helmfile := func(name string) string {
		return "helmfile --quiet --selector namespace=" + name + " template --skip-deps"
	}
	for paths, moved := range map[string][]string{".": {"dev", "prod"}, "clusters/dev.yaml values/dev.yaml": {"dev"}} {
		s := newSandbox(t)
		dir := copyExample(t, "environments")
		s.run(t, dir, "git init --quiet")
		wanted := map[string]string{}
		for _, deploy := range []func(string) string{flux, helmfile} {
			wanted[deploy("prod")] = s.run(t, dir, deploy("prod"))
			for _, name := range moved {
				wanted[deploy(name)] = s.run(t, dir, deploy(name)+" | set-scheduling --quiet --config scheduling.yaml")
				require.Contains(t, wanted[deploy(name)], "example.com/pool")
			}
		}

		s.run(t, dir, "set-scheduling --config scheduling.yaml --write "+paths)
		for command, want := range wanted {
			assert.Equal(t, documents(t, want), documents(t, s.run(t, dir, command)), "after a run on %s: %s", paths, command)
		}
		s.run(t, dir, "set-scheduling --config scheduling.yaml --check --strict --accept no-match "+paths)
	}
}
