//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/setscheduling/set-scheduling/internal/checkout"
)

// TestPages shows that the expected files are what the examples give.
func TestExamplesPassAServerSideDryRun(t *testing.T) {
	t.Parallel()
	// These hold one custom resource each, whose CRD belongs to its operator.
	withoutBuiltIns := []string{"runner-scale-set", "uniffle"}

	c := startCluster(t)
	s := newSandbox(t).with(c.kubeconfigVariable())
	root := filepath.Join(checkout.Root(t), "examples")
	examples, err := os.ReadDir(root)
	require.NoError(t, err)
	s.run(t, root, "for name in shop monitoring prod; do kubectl create namespace $name; done")

	for _, example := range examples {
		if !example.IsDir() || slices.Contains(withoutBuiltIns, example.Name()) {
			continue
		}
		t.Run(example.Name(), func(t *testing.T) {
			dir, resources := filepath.Join(root, example.Name()), 0
			for name, text := range readTree(t, dir) {
				if strings.HasPrefix(name, "expected") {
					created := s.run(t, dir, "kubectl create --dry-run=server --validate=strict --filename "+name)
					assert.Equal(t, len(documents(t, text)), strings.Count(created, "created (server dry run)"), created)
					resources += len(documents(t, text))
				}
			}
			assert.NotZero(t, resources, "the example has no expected output")
		})
	}
}
