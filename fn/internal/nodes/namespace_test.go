package nodes

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
)

const (
	kubernetesSelector = "scheduler.alpha.kubernetes.io/node-selector"
	openShiftSelector  = "openshift.io/node-selector"
)

func TestANamespacesSelectorCountsInTheFit(t *testing.T) {
	cluster := clusterOf(t, nodeYAML("apps", "tier: apps, worker: ''")+nodeYAML("infra", "tier: infra")+
		nodePoolYAML("pool", "spec: {requirements: [{key: tier, operator: In, values: [apps, infra]}]}"))
	for _, test := range []struct {
		name        string
		annotations labels
		pod, want   string
	}{
		{"none", labels{"team": "a"}, "", "apps infra pool"},
		{"Kubernetes'", labels{kubernetesSelector: "tier=apps"}, "", "apps pool"},
		{"OpenShift's", labels{openShiftSelector: "tier=infra"}, "", "infra pool"},
		{"spaces and an empty value", labels{openShiftSelector: " tier = apps , worker="}, "", "apps"},
		{"the last value of a key wins", labels{openShiftSelector: "tier=apps,tier=infra"}, "", "infra pool"},
		{"Kubernetes' wins", labels{kubernetesSelector: "tier=apps", openShiftSelector: "tier=infra"}, "", "apps pool"},
		{"also if it is empty", labels{kubernetesSelector: "", openShiftSelector: "tier=infra"}, "", "apps infra pool"},
		{"a placeholder may be anything", labels{kubernetesSelector: "tier=${TIER},worker="}, "", "apps"},
		{"sets are no part of the syntax", labels{kubernetesSelector: "tier in (apps,web),tier!=apps"}, "", "apps infra pool"},
		{"one node must meet both selectors", labels{kubernetesSelector: "tier=apps"}, "nodeSelector: {tier: infra}", ""},
		{"nodeName does not bypass it", labels{kubernetesSelector: "tier=apps"}, "nodeName: infra", ""},
	} {
		pod := placementOf(t, test.pod)
		verdict := cluster.Judge(Edit{Before: pod, After: pod, Namespace: NewNamespace("edge", test.annotations)})
		assert.Equal(t, test.want, strings.Join(cluster.Names(verdict.After), " "), test.name)
	}
}

func TestAStrandedPodIsToldOfItsNamespace(t *testing.T) {
	verdict := clusterOf(t, nodeYAML("a", "tier: apps")+nodeYAML("b", "disk: ssd")).Judge(Edit{
		Before:    placementOf(t, ""),
		After:     placementOf(t, "nodeSelector: {disk: ssd}"),
		Namespace: NewNamespace("edge", labels{openShiftSelector: "tier=apps"}),
	})
	require.Len(t, verdict.Findings, 1)
	assert.Equal(t, finding.Stranded, verdict.Findings[0].Code)
	assert.Contains(t, verdict.Findings[0].Message, "1 didn't match nodeSelector tier=apps of Namespace edge")
}

func TestAnEditThatContradictsTheNamespace(t *testing.T) {
	namespace := NewNamespace("edge", labels{openShiftSelector: "tier=apps,kubernetes.io/os=linux"})
	const infra, noNode = "nodeSelector: {tier: infra}", "no node could also meet"
	notApps := termYAML("tier", "NotIn", "apps")
	for _, test := range []struct{ name, before, after, says string }{
		{"another value", "", infra, "admission would refuse this one for its nodeSelector tier=infra"},
		{"node affinity", "", affinityYAML(notApps), noNode},
		{"another spelling of the label", "", "nodeSelector: {beta.kubernetes.io/os: windows}", noNode},
		{"the same value", "", "nodeSelector: {tier: apps}", ""},
		{"another label", "", "nodeSelector: {disk: ssd}", ""},
		{"one term is left", "", affinityYAML(notApps + "," + termYAML("disk", "Exists", "")), ""},
		{"the edit is not the cause", infra, "nodeSelector: {tier: infra, disk: ssd}", ""},
		{"the edit mends it", infra, "", ""},
		{"the pod contradicts itself", "", "nodeSelector: {disk: ssd}, " + affinityYAML(termYAML("disk", "DoesNotExist", "")), ""},
	} {
		findings := namespace.Contradiction(placementOf(t, test.before), placementOf(t, test.after))
		if test.says == "" {
			assert.Empty(t, findings, test.name)
			continue
		}
		require.Len(t, findings, 1, test.name)
		assert.Equal(t, finding.NamespaceSelector, findings[0].Code)
		assert.Contains(t, findings[0].Message, "Namespace edge gives each pod the selector kubernetes.io/os=linux,tier=apps by its annotation "+openShiftSelector)
		assert.Contains(t, findings[0].Message, test.says, test.name)
	}
	assert.Empty(t, NewNamespace("plain", nil).Contradiction(placementOf(t, ""), placementOf(t, infra)))
}
