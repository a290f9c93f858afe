package inventory

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/setscheduling/set-scheduling/fn/internal/config"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/kustomize"
	"github.com/setscheduling/set-scheduling/fn/internal/nodes"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
)

const (
	node     = "apiVersion: v1\nkind: Node\nmetadata: {name: w, labels: {team: a}}\n"
	poolHead = "apiVersion: karpenter.sh/v1\nkind: NodePool\nmetadata:\n  name: p\nspec:\n  template:\n"
)

func poolWithTeam(value string) string {
	return poolHead + "    metadata:\n      labels:\n        team: " + value + "\n"
}

// The inputs and a folder are read alike. Each case has a sound node beside its file.
func TestFilesAmongOthers(t *testing.T) {
	const listHead = "apiVersion: v1\nkind: List\nitems:\n"
	for _, test := range []struct {
		name, text string
		isPatch    bool
		// fits are the nodes with the label team=a, and code is that of the only finding.
		fits string
		code finding.Code
	}{
		{name: "a pool", text: poolWithTeam("a"), fits: "w p"},
		{name: "a pool with another label", text: poolWithTeam("b"), fits: "w"},
		{name: "a variable", text: poolWithTeam("${TEAM}"), fits: "w p"},
		{name: "an expression for a value", text: poolWithTeam("{{ .Values.team }}"), fits: "w p"},
		{name: "an expression elsewhere", text: poolWithTeam("b") + "  weight: {{ .Values.weight }}\n", fits: "w"},
		{
			name: "a condition around the taints", fits: "w", code: finding.Templated,
			text: poolWithTeam("a") + "    {{- if .Values.taints }}\n    spec:\n      taints: []\n    {{- end }}\n",
		},
		{name: "a printed template", text: poolHead + "    {{- toYaml .Values.template | nindent 4 }}\n", fits: "w", code: finding.Templated},
		{name: "a patch", text: poolWithTeam("a"), isPatch: true, fits: "w", code: finding.NotVerified},
		{name: "a bad field", text: poolWithTeam("[a]"), code: finding.InvalidInput},
		{name: "a pool that does not parse", text: poolWithTeam("[a"), code: finding.InvalidInput},
		{name: "one in flow style", text: "{kind: NodePool, spec: [}", code: finding.InvalidInput},
		{name: "one in a list", text: listHead + "- apiVersion: v1\n  kind: Node\n  metadata: {name: \"x}\n", code: finding.InvalidInput},
		{
			name: "an anchor in another item", fits: "w x y",
			text: listHead + "- {apiVersion: v1, kind: Node, metadata: {name: x, labels: &l {team: a}}}\n" +
				"- {apiVersion: v1, kind: Node, metadata: {name: \"y\", labels: *l}}\n",
		},
		{name: "another kind that does not parse", text: "apiVersion: v1\nkind: ConfigMap\ndata: [a\n", fits: "w"},
		{name: "another group's NodePool", text: strings.Replace(poolWithTeam("a"), "karpenter.sh", "example.com", 1), fits: "w"},
	} {
		inputs := []workspace.Input{{Name: "node.yaml", Data: []byte(node)}, {Name: "case.yaml", Data: []byte(test.text)}}
		if test.isPatch {
			const fromHost = "metadata:\n  annotations: {config.kubernetes.io/path: %s}\n"
			inputs[1].Data = []byte(strings.Replace(test.text, "metadata:\n", fmt.Sprintf(fromHost, "case.yaml"), 1))
			listing := "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\npatches: [{path: case.yaml}]\n" + fromHost
			inputs = append(inputs, workspace.Input{Name: "k.yaml", Data: fmt.Appendf(nil, listing, "kustomization.yaml")})
		}
		check := func(known Inventory, findings []finding.Finding) {
			fits := ""
			if cluster := known.Cluster; cluster != nil {
				fits = strings.Join(cluster.Names(cluster.Fit(nodes.PodRequirements{NodeSelector: map[string]string{"team": "a"}})), " ")
			}
			assert.Equal(t, test.fits, fits, test.name)
			if test.code == "" {
				assert.Empty(t, findings, test.name)
			} else if assert.Len(t, findings, 1, test.name) {
				assert.Equal(t, test.code, findings[0].Code, test.name)
				assert.Equal(t, "case.yaml", findings[0].File, test.name)
			}
		}
		opened := kustomize.Load(workspace.Open(inputs), false).Inputs
		check(Load(&config.Config{NodesFromInput: true}, nil, opened))
		check(Load(&config.Config{}, []Argument{{Name: "folder", IsFolder: true, Files: inputs}}, workspace.Open(nil)))
	}
}

func TestInputsAreNotReadWithoutNodes(t *testing.T) {
	const badVolume = "apiVersion: v1\nkind: PersistentVolume\nmetadata: {name: v}\nspec: {nodeAffinity: 1}\n"
	inputs := workspace.Open([]workspace.Input{{Data: []byte(node + "---\n" + badVolume)}})

	known, findings := Load(&config.Config{}, nil, inputs)
	assert.Nil(t, known.Cluster)
	assert.Empty(t, findings)

	_, findings = Load(&config.Config{Nodes: []nodes.Node{{Name: "entry"}}}, nil, inputs)
	if assert.Len(t, findings, 1) {
		assert.Contains(t, findings[0].Message, "PersistentVolume v: spec.nodeAffinity")
	}
}

func TestABuildsObjectsWin(t *testing.T) {
	class := func(team string) *workspace.Workspace {
		text := "{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: r}, scheduling: {nodeSelector: {team: " + team + "}}}"
		return workspace.Open([]workspace.Input{{Data: []byte(text)}})
	}
	entries := []nodes.Node{{Name: "a", Labels: map[string]string{"team": "a"}}, {Name: "b", Labels: map[string]string{"team": "b"}}}
	known, _ := Load(&config.Config{Nodes: entries}, nil, class("a"))
	ofFiles := known.Cluster
	ofBuild := ForBuild(ofFiles, class("b"))

	pod := &schedule.Placement{RuntimeClassName: "r"}
	assert.Equal(t, []string{"b"}, ofFiles.Names(ofBuild.Judge(nodes.Edit{Before: pod, After: pod}).After))
	assert.Equal(t, []string{"a"}, ofFiles.Names(ofFiles.Judge(nodes.Edit{Before: pod, After: pod}).After))
}
