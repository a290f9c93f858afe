package nodes

import (
	"maps"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"

	"github.com/setscheduling/set-scheduling/fn/internal/validate"
)

func TestKarpenterPool(t *testing.T) {
	cluster := clusterOf(t, nodePoolYAML("p", `
  metadata: {labels: {team: batch}},
  spec: {
    nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: large},
    startupTaints: [{key: agent, effect: NoExecute}],
    requirements: [
      {key: karpenter.sh/capacity-type, operator: In, values: [spot, on-demand]},
      {key: beta.kubernetes.io/arch, operator: NotIn, values: [arm64]},
      {key: karpenter.k8s.aws/instance-cpu, operator: Gte, values: ["4"]},
      {key: karpenter.k8s.aws/instance-cpu, operator: Lte, values: ["16"]},
      {key: tenant, operator: Exists},
      {key: rack, operator: In, values: [r1, r2]}]}`))
	const cpu = "karpenter.k8s.aws/instance-cpu"
	for _, test := range []struct {
		name, pod string
		fits      bool
	}{
		{"start-up taints do not count", "", true},
		{"its own label", "nodeSelector: {team: batch}", true},
		{"another value of its own label", "nodeSelector: {team: web}", false},
		{"a listed value", "nodeSelector: {karpenter.sh/capacity-type: spot}", true},
		{"a value that is not listed", "nodeSelector: {karpenter.sh/capacity-type: reserved}", false},
		{"a well-known label that is left open", "nodeSelector: {topology.kubernetes.io/zone: z}", true},
		{"every node has a zone", affinityYAML(termYAML(corev1.LabelTopologyZone, "DoesNotExist", "")), false},
		{"not every node has a GPU", affinityYAML(termYAML("karpenter.k8s.aws/instance-gpu-name", "DoesNotExist", "")), true},
		{"the provider's label", "nodeSelector: {karpenter.k8s.aws/instance-gpu-name: t4}", true},
		{"a misspelt label of the provider", "nodeSelector: {karpenter.k8s.aws/instance-gpu: t4}", false},
		{"another provider's label", "nodeSelector: {karpenter.azure.com/sku-family: D}", false},
		{"a custom label that it does not name", "nodeSelector: {disk: ssd}", false},
		{"the absence of such a label", affinityYAML(termYAML("disk", "NotIn", "ssd")), true},
		{"any value of a custom label that exists", "nodeSelector: {tenant: acme}", true},
		{"the pool's name", "nodeSelector: {karpenter.sh/nodepool: p}", true},
		{"another pool's name", "nodeSelector: {karpenter.sh/nodepool: q}", false},
		{"a beta label is the present one", "nodeSelector: {kubernetes.io/arch: arm64}", false},
		{"two spellings of the zone differ", "nodeSelector: {topology.kubernetes.io/zone: a, topology.ebs.csi.aws.com/zone: b}", false},
		{"two spellings of the zone agree", "nodeSelector: {topology.kubernetes.io/zone: a, topology.ebs.csi.aws.com/zone: a}", true},
		{"on the lower bound", "nodeSelector: {" + cpu + ": '4'}", true},
		{"under the lower bound", affinityYAML(termYAML(cpu, "Lt", "'4'")), false},
		{"on the upper bound", affinityYAML(termYAML(cpu, "Gt", "'15'")), true},
		{"over the upper bound", affinityYAML(termYAML(cpu, "Gt", "'16'")), false},
		{"one node must meet both", "nodeSelector: {rack: r1}, " + affinityYAML(termYAML("rack", "NotIn", "r1")), false},
		{"a later term", "nodeSelector: {rack: r1}, " + affinityYAML(termYAML("rack", "In", "r2")+","+termYAML("team", "Exists", "")), true},
		{"an empty term", affinityYAML("{}"), false},
		{"a host", "nodeSelector: {kubernetes.io/hostname: p}", false},
		{"not that host", affinityYAML(termYAML(corev1.LabelHostname, "NotIn", "p")), false},
		{"nodeName", "nodeName: p", false},
		{"a node's name", affinityYAML("{matchFields: [{key: metadata.name, operator: In, values: [p]}]}"), false},
		{"not that name", affinityYAML("{matchFields: [{key: metadata.name, operator: NotIn, values: [p]}]}"), false},
		{"a spread over hosts", spreadYAML(corev1.LabelHostname, ""), true},
		{"a spread over its own label", spreadYAML("rack", ""), true},
		{"a spread over a label that it lacks", spreadYAML("row", ""), false},
	} {
		assert.Equal(t, test.fits, fitting(t, cluster, test.pod) == "p", test.name)
	}
}

func TestKarpenterProviders(t *testing.T) {
	withClass := func(name, class string) string {
		return nodePoolYAML(name, "spec: {nodeClassRef: {name: c, "+class+"}}")
	}
	cluster := clusterOf(t, withClass("aws", "group: karpenter.k8s.aws, kind: EC2NodeClass")+
		withClass("beta", "apiVersion: karpenter.k8s.aws/v1beta1")+
		withClass("auto", "group: eks.amazonaws.com, kind: NodeClass")+
		withClass("azure", "kind: AKSNodeClass")+
		withClass("other", "group: karpenter.example.com, kind: Class")+
		withClass("unsaid", ""))
	for selector, want := range map[string]string{
		"karpenter.k8s.aws/instance-family: m5":       "aws beta unsaid",
		"eks.amazonaws.com/instance-family: m5":       "auto unsaid",
		"eks.amazonaws.com/compute-type: auto":        "auto",
		"kubernetes.azure.com/scalesetpriority: spot": "azure unsaid",
		"karpenter.azure.com/aksnodeclass: c":         "",
		"karpenter.example.com/size: large":           "other",
		"topology.disk.csi.azure.com/zone: a":         "azure unsaid",
		"karpenter.sh/capacity-type: reserved":        "aws beta auto other unsaid",
		"karpenter.sh/capacity-type: ondemand":        "other unsaid",
		"kubernetes.io/os: windows":                   "aws beta azure other unsaid",
	} {
		assert.Equal(t, want, fitting(t, cluster, "nodeSelector: {"+selector+"}"), selector)
	}
}

func TestEksctlGroups(t *testing.T) {
	cluster := clusterOf(t, clusterConfigYAML(`availabilityZones: [a, b],
  nodeGroups: [
    {name: mixed, instancesDistribution: {instanceTypes: [m6g.large, c7gn.large]}},
    {name: mapped, taints: {gpu: "true:NoSchedule", slow: NoExecute}, instanceType: g5.xlarge},
    {name: windows, amiFamily: WindowsServer2022CoreContainer}],
  managedNodeGroups: [
    {name: plain, labels: {pool: plain}, availabilityZones: [b]},
    {name: spot, spot: true, instanceSelector: {vCPUs: 2}},
    {name: listed, taints: [{key: gpu, value: "true", effect: NoSchedule}]}]`))
	for pod, want := range map[string]string{
		"":                            "mixed windows plain spot",
		"nodeSelector: {pool: plain}": "plain",
		"nodeSelector: {alpha.eksctl.io/nodegroup-name: mixed}":            "mixed",
		"nodeSelector: {alpha.eksctl.io/cluster-name: other}":              "",
		"nodeSelector: {eks.amazonaws.com/nodegroup: mixed}":               "",
		"nodeSelector: {eks.amazonaws.com/nodegroup: spot}":                "spot",
		"nodeSelector: {eks.amazonaws.com/capacityType: ON_DEMAND}":        "plain",
		"nodeSelector: {eks.amazonaws.com/capacityType: SPOT}":             "spot",
		"nodeSelector: {karpenter.sh/capacity-type: spot}":                 "",
		"nodeSelector: {node.kubernetes.io/windows-build: '10'}":           "windows",
		"nodeSelector: {node-lifecycle: spot}":                             "mixed windows",
		"nodeSelector: {eks.amazonaws.com/nodegroup-image: ami}":           "plain spot",
		"nodeSelector: {kubernetes.io/os: windows}":                        "windows",
		"nodeSelector: {kubernetes.io/arch: arm64}":                        "mixed spot",
		"nodeSelector: {node.kubernetes.io/instance-type: m5.large}":       "windows plain spot",
		"nodeSelector: {topology.kubernetes.io/region: us-east-1}":         "",
		"nodeSelector: {topology.ebs.csi.aws.com/zone: a}":                 "mixed windows spot",
		"nodeSelector: {topology.kubernetes.io/zone: c}":                   "",
		"tolerations: [{key: gpu, value: 'true'}]":                         "mixed windows plain spot listed",
		"tolerations: [{key: gpu, value: 'true'}, {key: slow, value: ''}]": "mixed mapped windows plain spot listed",
	} {
		assert.Equal(t, want, fitting(t, cluster, pod), pod)
	}
}

func TestAutoModePools(t *testing.T) {
	const critical = "tolerations: [{key: CriticalAddonsOnly, operator: Exists}]"
	for _, test := range []struct{ autoMode, pod, want string }{
		{"enabled: true", "", "g general-purpose"},
		{"enabled: true", critical, "g general-purpose system"},
		{"enabled: true", critical + ", nodeSelector: {kubernetes.io/arch: arm64}", "system"},
		{"enabled: true, nodePools: [system]", critical, "g system"},
		{"enabled: true, nodePools: []", critical, "g"},
		{"enabled: false", critical, "g"},
	} {
		cluster := clusterOf(t, clusterConfigYAML("nodeGroups: [{name: g}], autoModeConfig: {"+test.autoMode+"}"))
		assert.Equal(t, test.want, fitting(t, cluster, test.pod), test)
	}
}

func TestWhyNotAPool(t *testing.T) {
	cluster := clusterOf(t, nodePoolYAML("racks", "spec: {requirements: [{key: rack, operator: In, values: [r1, r2]}]}")+
		nodePoolYAML("none", "metadata: {labels: {rack: r1}}, spec: {requirements: [{key: rack, operator: In, values: [r2]}]}"))
	assert.Equal(t, "racks", fitting(t, cluster, ""))

	pod := cluster.podOf(placementOf(t, "nodeSelector: {rack: r1}, "+affinityYAML(termYAML("rack", "In", "r2"))))
	assert.Equal(t, "0/2 nodes are available: 1 had requirements that contradict each other, 1 didn't match node affinity rack In [r2]",
		cluster.whyNot(pod))
}

func TestASearchEnds(t *testing.T) {
	either := []corev1.NodeSelectorTerm{term(expression("a", "DoesNotExist")), term(expression("b", "DoesNotExist"))}
	var conditions []condition
	for range 64 {
		conditions = append(conditions, condition{terms: either})
	}
	assert.True(t, newPool().couldMeet(conditions))
	impossible := condition{terms: []corev1.NodeSelectorTerm{term(expression("a", "Exists"))}}
	assert.False(t, newPool().couldMeet(append(conditions, impossible)))
}

// The requirements name so few values that these stand for all: each that is named, each gap between them, and no number.
var (
	poolKeys      = []string{"a", "b"}
	namedValues   = []string{"2", "4", "x"}
	possibleValue = []string{"1", "2", "3", "4", "5", "x", "y"}
)

func validRequirement(t *rapid.T) corev1.NodeSelectorRequirement {
	r := expression(rapid.SampledFrom(poolKeys).Draw(t, "key"), corev1.NodeSelectorOperator(rapid.SampledFrom(validate.NodeOperators).Draw(t, "operator")))
	switch r.Operator {
	case "In", "NotIn":
		r.Values = rapid.SliceOfN(rapid.SampledFrom(namedValues), 1, 2).Draw(t, "values")
	case "Gt", "Lt":
		r.Values = []string{rapid.SampledFrom(namedValues[:2]).Draw(t, "bound")}
	}
	return r
}

// nodesMadeBy lists every node that meets the requirements, and has no label that they do not name.
func nodesMadeBy(requirements []corev1.NodeSelectorRequirement) []Node {
	made := []labels{{}}
	for _, key := range poolKeys {
		if !requiring(term(requirements...)).dependsOn(key) {
			continue
		}
		for _, without := range made {
			for _, value := range possibleValue {
				with := maps.Clone(without)
				with[key] = value
				made = append(made, with)
			}
		}
	}
	var nodes []Node
	for _, set := range made {
		if len(requirements) == 0 || termMatcher(term(requirements...))(&corev1.Node{ObjectMeta: metav1.ObjectMeta{Labels: set}}) {
			nodes = append(nodes, Node{Name: "made", Labels: set})
		}
	}
	return nodes
}

func TestAPodFitsAPoolIfItFitsANodeThatThePoolCouldMake(t *testing.T) {
	seedRapid(t)
	requirement := rapid.Custom(validRequirement)
	validTerm := rapid.Map(rapid.SliceOfN(requirement, 1, 3), func(all []corev1.NodeSelectorRequirement) corev1.NodeSelectorTerm { return term(all...) })
	rapid.Check(t, func(t *rapid.T) {
		requirements := rapid.SliceOfN(requirement, 0, 3).Draw(t, "pool")
		p := newPool()
		for _, r := range requirements {
			p.require(r)
		}
		cluster := NewCluster([]Node{{Name: "p", pool: p}})
		made := nodesMadeBy(requirements)
		for range 20 {
			pod := requiring(rapid.SliceOfN(validTerm, 1, 3).Draw(t, "terms")...)
			pod.NodeSelector = rapid.MapOfN(rapid.SampledFrom(poolKeys), rapid.SampledFrom(namedValues), 0, 1).Draw(t, "selector")
			require.Equal(t, len(schedulerFit(made, pod)) > 0, cluster.Fit(pod).Len() == 1)
		}
	})
}
