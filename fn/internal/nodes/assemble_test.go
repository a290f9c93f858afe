package nodes

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
)

func TestWhichSourceWins(t *testing.T) {
	entry := func(name string) Node { return Node{Name: name, Labels: labels{"from": "config"}} }
	inputs := nodeYAML("a", "from: inputs") + nodeYAML("b", "from: inputs") + runtimeClassYAML("r", "nodeSelector: {from: inputs}")
	given := nodeYAML("a", "from: flag") + runtimeClassYAML("r", "nodeSelector: {from: flag}")
	cluster, findings := Assemble(Sources{
		Entries: []Node{entry("a"), entry("b"), entry("c")},
		Inputs:  fileOf(t, "app.yaml", inputs),
		Given:   fileOf(t, "nodes.yaml", given),
	})
	assert.Empty(t, findings)
	assert.Equal(t, "a", fitting(t, cluster, "nodeSelector: {from: flag}"))
	assert.Equal(t, "b", fitting(t, cluster, "nodeSelector: {from: inputs}"))
	assert.Equal(t, "c", fitting(t, cluster, "nodeSelector: {from: config}"))
	assert.Equal(t, "b", fitting(t, cluster, "runtimeClassName: r"))
}

func TestAnObjectInTwoFiles(t *testing.T) {
	for title, write := range map[string]func(value string) string{
		"node w":                  func(value string) string { return nodeYAML("w", "team: "+value) },
		"pool p":                  func(value string) string { return nodePoolYAML("p", "metadata: {labels: {team: "+value+"}}") },
		"PersistentVolume v":      func(value string) string { return volumeYAML("v", termYAML("team", "In", value)) },
		"PersistentVolumeClaim c": func(value string) string { return claimYAML("c", value) },
		"RuntimeClass r":          func(value string) string { return runtimeClassYAML("r", "nodeSelector: {team: "+value+"}") },
	} {
		assemble := func(later string) []finding.Finding {
			files := slices.Concat(fileOf(t, "1.yaml", write("a")), fileOf(t, "2.yaml", write(later)))
			_, findings := Assemble(Sources{Entries: []Node{{Name: "entry"}}, Given: files})
			return findings
		}
		assert.Empty(t, assemble("a"), title)

		findings := assemble("b")
		require.Len(t, findings, 1, title)
		assert.Contains(t, findings[0].String(), "warning: 2.yaml: "+title+" differs from the one in 1.yaml")
	}
}

func TestTheLaterOfTwoNodesCounts(t *testing.T) {
	cluster, _ := Assemble(Sources{Given: slices.Concat(fileOf(t, "1.yaml", nodeYAML("w", "team: a")), fileOf(t, "2.yaml", nodeYAML("w", "team: b")))})
	assert.Empty(t, fitting(t, cluster, "nodeSelector: {team: a}"))
	assert.Equal(t, "w", fitting(t, cluster, "nodeSelector: {team: b}"))
}

func TestVolumesAloneMakeNoCluster(t *testing.T) {
	cluster, _ := Assemble(Sources{Inputs: fileOf(t, "app.yaml", claimYAML("c", "v"))})
	assert.Nil(t, cluster)
}
