package report

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/setscheduling/set-scheduling/fn/internal/explain"
	"github.com/setscheduling/set-scheduling/fn/internal/nodes"
)

func TestExplanationWithMoreSetsThanAreRemembered(t *testing.T) {
	all := make([]nodes.Node, 2*recentNodeLists)
	for i := range all {
		all[i].Name = fmt.Sprintf(`node "%d"`, i)
	}
	result := Result{Cluster: nodes.NewCluster(all)}
	for i := range 1000 {
		result.Pods = append(result.Pods, &explain.Explanation{
			Before: result.Cluster.Fit(nodes.PodRequirements{NodeName: all[i%len(all)].Name}),
			After:  result.Cluster.Fit(nodes.PodRequirements{NodeName: all[i%3].Name}),
		})
	}
	var out strings.Builder
	require.NoError(t, Write(&out, PodJSON, Options{}, &result))
	require.Greater(t, out.Len(), 64<<10, "more than one buffer")

	var parsed struct {
		Workloads []struct{ Before, After []string }
	}
	require.NoError(t, json.Unmarshal([]byte(out.String()), &parsed))
	require.Len(t, parsed.Workloads, len(result.Pods))
	for i, workload := range parsed.Workloads {
		assert.Equal(t, []string{all[i%len(all)].Name}, workload.Before)
		assert.Equal(t, []string{all[i%3].Name}, workload.After)
	}
}
