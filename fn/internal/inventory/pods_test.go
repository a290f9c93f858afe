package inventory

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/setscheduling/set-scheduling/fn/internal/config"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
)

func TestReplicasShareAnOwnerOnlyIfTheyAskTheSame(t *testing.T) {
	replica := func(number int, nodeName, cpu, phase string) string {
		const pod = "---\n{apiVersion: v1, kind: Pod, metadata: {name: db-%[1]d, labels: {apps.kubernetes.io/pod-index: '%[1]d'}, " +
			"annotations: {address: '%[1]d'}, ownerReferences: [{kind: StatefulSet, name: db}]}, status: {phase: %[4]s}, " +
			"spec: {nodeName: '%[2]s', volumes: [{name: token-%[1]d}], containers: [{resources: {requests: {cpu: %[3]s}}}]}}\n"
		return fmt.Sprintf(pod, number, nodeName, cpu, phase)
	}
	dump := replica(0, "a", "1", "Running") + replica(1, "b", "2", "Running") + replica(2, "", "1", "Pending") + replica(3, "a", "1", "Failed")
	// The pod that both files have counts once.
	files := []workspace.Input{{Data: []byte(node + replica(0, "b", "1", "Running"))}, {Data: []byte(dump)}}

	known, findings := Load(&config.Config{}, []Argument{{Files: files}}, workspace.Open(nil))
	require.Empty(t, findings)
	var got []string
	for _, owner := range known.Owners {
		got = append(got, fmt.Sprintf("%s %s %q", owner.ID, owner.Needs.Requests.Cpu(), owner.Nodes))
	}
	assert.Equal(t, []string{`StatefulSet/db 1 ["a" ""]`, `StatefulSet/db 2 ["b"]`}, got)
}

func TestADebugContainerIsNoPartOfAPod(t *testing.T) {
	const pod = "---\n{apiVersion: v1, kind: Pod, metadata: {name: web}, status: {phase: Running}, " +
		"spec: {containers: [{name: c}], ephemeralContainers: [{name: debug, securityContext: {privileged: true}}]}}\n"
	known, findings := Load(&config.Config{}, []Argument{{Files: []workspace.Input{{Data: []byte(node + pod)}}}}, workspace.Open(nil))
	require.Empty(t, findings)
	require.Len(t, known.Owners, 1)
	assert.Empty(t, known.Owners[0].Host.Privileged)
}
