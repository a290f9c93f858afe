package engine_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/setscheduling/set-scheduling/fn/internal/engine"
	"github.com/setscheduling/set-scheduling/fn/internal/inventory"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

const benchNode = `- apiVersion: v1
  kind: Node
  metadata:
    name: node-%[1]d
    labels:
      kubernetes.io/hostname: node-%[1]d
      kubernetes.io/os: linux
      pool: pool-%[2]d
      zone: zone-%[3]d
  spec:
    taints:
    - {key: dedicated, value: pool-%[2]d, effect: NoSchedule}
  status:
    allocatable: {cpu: "16", memory: 64Gi, pods: "110"}
    conditions:
%[4]s    images:
%[5]s`

// BenchmarkNodes reports how many times as long a run with nodes takes as parsing its two inputs and no more.
// No two nodes have the same labels, and no two workloads the same constraints.
func BenchmarkNodes(b *testing.B) {
	conditions := strings.Repeat("    - lastHeartbeatTime: \"2026-01-01T00:00:00Z\"\n      message: kubelet is posting ready status\n      reason: KubeletReady\n      status: \"True\"\n      type: Ready\n", 4)
	images := strings.Repeat("    - names:\n      - example.com/team/app:1.0.0\n      sizeBytes: 1000000\n", 10)
	var nodes, workloads strings.Builder
	nodes.WriteString("apiVersion: v1\nkind: List\nitems:\n")
	for i := range 5000 {
		fmt.Fprintf(&nodes, benchNode, i, i%20, i%3, conditions, images)
	}
	for i := range 2000 {
		workloads.WriteString("---\n" + deployment(fmt.Sprintf("nodeSelector: {pool: pool-%[1]d}, tolerations: [{key: dedicated, value: pool-%[1]d}], ", i%20)+
			required(on("kubernetes.io/hostname", "NotIn", fmt.Sprint("node-", i)))))
	}
	request := engine.Request{
		Inputs: []engine.Input{{Data: []byte(workloads.String())}},
		Nodes:  []inventory.Argument{{Files: []engine.Input{{Data: []byte(nodes.String())}}}},
		Config: configFile("{nodeSelector: {zone: zone-1}}"),
	}

	var reading, running time.Duration
	for b.Loop() {
		start := time.Now()
		for _, input := range [][]byte{request.Nodes[0].Files[0].Data, request.Inputs[0].Data} {
			_, err := krm.Map(input, func(root *yamltree.Node) (int, error) { return len(root.Content), nil })
			require.NoError(b, err)
		}
		read := time.Now()
		result := engine.Run(request)
		reading, running = reading+read.Sub(start), running+time.Since(read)
		require.Empty(b, result.Findings)
		require.Equal(b, 2000, result.Edited)
	}
	b.ReportMetric(float64(running)/float64(reading), "times-reading")
}
