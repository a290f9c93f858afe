package engine_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/setscheduling/set-scheduling/fn/internal/config"
	"github.com/setscheduling/set-scheduling/fn/internal/engine"
	"github.com/setscheduling/set-scheduling/fn/internal/inventory"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// BenchmarkDump reports how many times as long it takes to read a dump of 5,000 nodes and 50,000 pods as to parse it
// and no more, and the same for a whole run, in which each owner is decided and named. It also reports the dump and all
// that the run allocates, which bounds its peak memory, as a multiple of the dump.
func BenchmarkDump(b *testing.B) {
	for _, format := range []dumpFormat{yamlDump, jsonDump} {
		for _, replicas := range []int{10, 1} {
			b.Run(fmt.Sprintf("%s/%d-replicas", format.name, replicas), func(b *testing.B) {
				dump := format.dump(b, 5000, 50_000, replicas)
				request := engine.Request{
					Inputs: []engine.Input{{Data: []byte(deployment(""))}},
					Nodes:  []inventory.Argument{{Files: []engine.Input{{Data: dump}}}},
					Config: configFile("{nodeSelector: {pool: pool-1}}"),
				}
				var parsing, reading, running time.Duration
				var allocated uint64
				for b.Loop() {
					start := time.Now()
					_, err := krm.Map(dump, func(root *yamltree.Node) (int, error) { return len(root.Content), nil })
					require.NoError(b, err)
					parsing += time.Since(start)

					start = time.Now()
					known, _ := inventory.Load(&config.Config{}, request.Nodes, workspace.Open(nil))
					reading += time.Since(start)
					require.Len(b, known.Owners, 50_000/replicas)

					allocated -= totalAllocated()
					start = time.Now()
					result := engine.Run(request)
					running += time.Since(start)
					allocated += totalAllocated()
					require.Len(b, result.Findings, 50_000/replicas)
				}
				b.ReportMetric(float64(len(dump))/1e6, "MB")
				b.ReportMetric(float64(reading)/float64(parsing), "read/parse")
				b.ReportMetric(float64(running)/float64(parsing), "run/parse")
				b.ReportMetric(1+float64(allocated)/float64(b.N*len(dump)), "times-size")
			})
		}
	}
}

func totalAllocated() uint64 {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return stats.TotalAlloc
}

// dumpFormat prints a list with the libraries that kubectl has for it.
type dumpFormat struct {
	name, head, separator, tail string
	item                        func(compact []byte) ([]byte, error)
}

var (
	yamlDump = dumpFormat{
		name: "yaml", head: "apiVersion: v1\nitems:\n", tail: "kind: List\nmetadata:\n  resourceVersion: \"\"\n",
		item: func(item []byte) ([]byte, error) { return yaml.JSONToYAML(fmt.Appendf(nil, "[%s]", item)) },
	}
	jsonDump = dumpFormat{
		name: "json", head: "{\n    \"apiVersion\": \"v1\",\n    \"items\": [\n", separator: ",\n",
		tail: "\n    ],\n    \"kind\": \"List\",\n    \"metadata\": {\n        \"resourceVersion\": \"\"\n    }\n}\n",
		item: func(item []byte) ([]byte, error) {
			const margin = "        "
			printed := bytes.NewBufferString(margin)
			err := json.Indent(printed, item, margin, "    ")
			return printed.Bytes(), err
		},
	}
)

// dump makes copies of the node and the pod in testdata/dump.
func (f dumpFormat) dump(t testing.TB, nodes, pods, replicas int) []byte {
	t.Helper()
	node, pod := f.print(t, "node.yaml"), f.print(t, "pod.yaml")
	dump := bytes.NewBuffer(make([]byte, 0, nodes*len(node)+pods*len(pod)+1<<20))
	dump.WriteString(f.head)
	for i := range nodes {
		dump.WriteString(strings.NewReplacer("NODE", fmt.Sprint(i), "POOL", fmt.Sprint(i%20)).Replace(node) + f.separator)
	}
	for i := range pods {
		dump.WriteString(strings.NewReplacer("NODE", fmt.Sprint(i%nodes), "OWNER", fmt.Sprint(i/replicas), "REPLICA", fmt.Sprint(i)).Replace(pod) + f.separator)
	}
	dump.Truncate(dump.Len() - len(f.separator))
	dump.WriteString(f.tail)
	return dump.Bytes()
}

func (f dumpFormat) print(t testing.TB, name string) string {
	t.Helper()
	written, err := os.ReadFile("testdata/dump/" + name)
	require.NoError(t, err)
	converted, err := yaml.YAMLToJSON(written)
	require.NoError(t, err)
	printed, err := f.item(converted)
	require.NoError(t, err)
	return string(printed)
}
