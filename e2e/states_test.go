//go:build e2e

package e2e

import (
	"encoding/json"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestStatesAddUpToWhatIsDeployed(t *testing.T) {
	t.Parallel()
	podSpec := regexp.MustCompile(`(?m)^ *containers:`)
	const eachEnvironment = "for e in dev prod; do " +
		"flux build kustomization $e --path base --kustomization-file clusters/$e.yaml --dry-run --kubeconfig /dev/null; " +
		"helmfile --quiet --selector namespace=$e template --skip-deps; done"
	for _, c := range []struct{ example, paths, deploy string }{
		{"environments", ".", eachEnvironment},
		{"kustomize-overlays", "base overlays", "kustomize build overlays/dev; kustomize build overlays/prod"},
		{"helm", "chart", "helm template disks chart"},
		{"flux", "ledger", "helm template books ledger"},
		{"kustomize-exec", "app.yaml", "kustomize build --enable-alpha-plugins --enable-exec ."},
		{"pipe", "app.yaml", "cat app.yaml"},
		{"gpu-pool", "app.yaml", "cat app.yaml"},
		{"kustomize-container", "app.yaml", "cat app.yaml"},
		{"recipes", "deploy", "cat deploy/*.yaml"},
	} {
		t.Run(c.example, func(t *testing.T) {
			s, dir := newSandbox(t), copyExample(t, c.example)
			s.run(t, dir, "git init --quiet")
			states := func() map[string]int {
				var explained struct{ Workloads []struct{ State string } }
				require.NoError(t, json.Unmarshal([]byte(s.run(t, dir, "set-scheduling explain -o json -c scheduling.yaml "+c.paths)), &explained))
				counts := map[string]int{}
				for _, row := range explained.Workloads {
					counts[row.State]++
				}
				return counts
			}
			deployed := len(podSpec.FindAllString(s.run(t, dir, c.deploy), -1))
			before := states()
			assert.Positive(t, before["changes"])
			assert.Equal(t, deployed, before["changes"]+before["done"], before)
			s.run(t, dir, "set-scheduling -c scheduling.yaml --write "+c.paths)
			assert.Equal(t, map[string]int{"done": deployed}, states())
		})
	}
}
