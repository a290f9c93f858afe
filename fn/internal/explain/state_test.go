package explain

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

func TestOnlyAJobThatIsNoHookHasToBeCreatedAgain(t *testing.T) {
	for annotations, want := range map[string]Restart{
		"{}":                                 Recreate,
		"{helm.sh/hook: pre-upgrade}":        NextStart,
		"{argocd.argoproj.io/hook: PreSync}": NextStart,
	} {
		job, err := yamltree.Parse("metadata: {annotations: " + annotations + "}")
		require.NoError(t, err)
		assert.Equal(t, want, RestartOf(finding.Resource{APIVersion: "batch/v1", Kind: "Job"}, job.Root), annotations)
	}
}
