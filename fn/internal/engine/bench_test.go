package engine_test

import (
	"fmt"
	"runtime"
	"strconv"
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

// BenchmarkRules reports how many times as long 100 rules take as 10, when all match one pod. Linear is 10.
func BenchmarkRules(b *testing.B) {
	for name, rule := range map[string]string{
		"nodeSelector": "{nodeSelector: {kubernetes.io/os: linux, k#: v}}",
		"tolerations":  "{tolerations: [{key: k#, operator: Exists, effect: NoExecute, tolerationSeconds: #}]}",
		"nodeAffinity": "{" + required(on("pool", "In", "a")+", "+on("k#", "Exists")) + "}",
		"antiAffinity": "{affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: k#}]}}}",
	} {
		timeOf := func(count int) time.Duration {
			rules := make([]string, count)
			for i := range rules {
				rules[i] = strings.ReplaceAll(rule, "#", strconv.Itoa(i))
			}
			start := time.Now()
			require.Equal(b, 1, run(b, "{rules: ["+strings.Join(rules, ", ")+"]}", deployment("")).Edited)
			return time.Since(start)
		}
		b.Run(name, func(b *testing.B) {
			var few, many time.Duration
			for b.Loop() {
				few += timeOf(10)
				many += timeOf(100)
			}
			b.ReportMetric(float64(many)/float64(few), "times-10")
		})
	}
}

// BenchmarkData reports how many bytes a run allocates for each byte of an input that has no resource.
// A parse would take more than ten.
func BenchmarkData(b *testing.B) {
	for name, text := range map[string]string{
		"json":      `{"rows": [` + strings.Repeat(`{"id": 1, "kind": "row"}, `, 600_000) + "{}]}",
		"documents": strings.Repeat("a: 1\n---\n", 2_000_000),
	} {
		b.Run(name, func(b *testing.B) {
			request := engine.Request{Inputs: []engine.Input{{Data: []byte(text)}}}
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			for b.Loop() {
				require.Empty(b, engine.Run(request).Findings)
			}
			runtime.ReadMemStats(&after)
			b.ReportMetric(float64(after.TotalAlloc-before.TotalAlloc)/float64(b.N*len(text)), "times-input")
		})
	}
}
