package nodes

import (
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
)

const (
	awsClass          = "nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: large}"
	capacityTypeLabel = "karpenter.sh/capacity-type"
	familyKey         = "karpenter.k8s.aws/instance-family"
	categoryKey       = "karpenter.k8s.aws/instance-category"
	typeKey           = "node.kubernetes.io/instance-type"
)

// preferringYAML is node affinity with required terms, if any, and preferred ones, of which the last is the heaviest.
func preferringYAML(required string, preferences ...string) string {
	var weighted []string
	for i, preference := range preferences {
		weighted = append(weighted, "{weight: "+strings.Repeat("1", i+1)+", preference: "+preference+"}")
	}
	if required != "" {
		required = "requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [" + required + "]}, "
	}
	return "affinity: {nodeAffinity: {" + required + "preferredDuringSchedulingIgnoredDuringExecution: [" + strings.Join(weighted, ",") + "]}}"
}

func annotated(pool, annotation string) string {
	return strings.Replace(pool, "metadata: {", "metadata: {annotations: {"+annotation+"}, ", 1)
}

func TestWhichPodsKarpenterIgnores(t *testing.T) {
	const template = "metadata: {labels: {team: a}}, spec: {" + awsClass + "}"
	cluster := clusterOf(t, nodePoolYAML("v1", template)+
		strings.Replace(nodePoolYAML("beta", template), "/v1,", "/v1beta1,", 1)+
		strings.Replace(nodePoolYAML("static", template), "spec: {template", "spec: {replicas: 2, template", 1))
	const all, notBeta, none = "v1 beta static", "v1 static", "static"
	lacks := func(key string) string { return termYAML(key, "DoesNotExist", "") }
	team, notHost, noPool := termYAML("team", "In", "a"), termYAML(hostKey, "NotIn", "bad"), lacks(nodePoolLabel)
	const notName = "{matchFields: [{key: metadata.name, operator: NotIn, values: [bad]}]}"
	for _, test := range []struct{ name, pod, want string }{
		{"a hostname", affinityYAML(notHost), none},
		{"any hostname", affinityYAML(termYAML(hostKey, "Exists", "")), none},
		{"a hostname in a term that is not needed", affinityYAML(team + "," + termYAML(hostKey, "In", "a")), none},
		{"a preferred hostname", preferringYAML("", notHost), notBeta},
		{"a spread over hosts", spreadYAML(hostKey, ""), all},
		{"matchFields", affinityYAML(notName), none},
		{"preferred matchFields", preferringYAML("", notName), notBeta},

		{"a label that Karpenter adds later", "nodeSelector: {karpenter.sh/initialized: 'true'}", none},
		{"the label of the node class", "nodeSelector: {karpenter.k8s.aws/ec2nodeclass: large}", none},
		{"the old name of the pool", affinityYAML(termYAML("karpenter.sh/provisioner-name", "In", "a") + "," + team), none},
		{"a subdomain", affinityYAML(lacks("compatibility.karpenter.sh/a")), none},
		{"a domain that only ends alike", affinityYAML(lacks("mykarpenter.sh/a")), all},
		{"a key without a domain", affinityYAML(lacks("karpenter.sh")), all},
		{"another provider's domain", affinityYAML(lacks("karpenter.azure.com/a")), all},
		{"well-known labels", "nodeSelector: {karpenter.sh/capacity-type: spot, beta.kubernetes.io/arch: arm64, " + familyKey + ": m5}", all},
		{"a role", affinityYAML(lacks("node-role.kubernetes.io/control-plane")), notBeta},
		{"Kubernetes' other domain", affinityYAML(lacks("example.k8s.io/a")), notBeta},
		{"the kubelet's domain", affinityYAML(lacks("node.kubernetes.io/a")), all},
		{"the administrators' domain", affinityYAML(lacks("example.node-restriction.kubernetes.io/a")), all},
		{"kOps' domain", affinityYAML(lacks("kops.k8s.io/instancegroup")), all},
		{"a preferred restricted label", preferringYAML("", lacks("karpenter.sh/registered")), notBeta},

		{"only unknown values", affinityYAML(termYAML(capacityTypeLabel, "In", "ON_DEMAND") + "," + team), "beta static"},
		{"one known value", affinityYAML(termYAML(capacityTypeLabel, "In", "ON_DEMAND, on-demand")), all},
		{"a bound that is no number", affinityYAML(termYAML("size", "Gt", "big") + "," + team), none},

		{"no pool is preferred", preferringYAML("", noPool), none},
		{"no pool is the lighter preference", preferringYAML("", noPool, team), all},
		{"no pool is the first term", affinityYAML(noPool + "," + team), none},
		{"no pool is a later term", affinityYAML(team + "," + noPool), all},
		{"another pool is preferred", preferringYAML("", termYAML(nodePoolLabel, "In", "other")), all},
		{"a pool is preferred that is ruled out",
			preferringYAML(termYAML(nodePoolLabel, "NotIn", "other"), termYAML(nodePoolLabel, "In", "other")), none},

		{"the first term goes with no preference", preferringYAML(team+","+termYAML("b", "Exists", ""), termYAML("c", "Exists", "")), none},
		{"the last term need not", preferringYAML(termYAML("b", "Exists", "")+","+team, termYAML("c", "Exists", "")), all},
		{"the first term goes with the preference", preferringYAML(team+","+termYAML("b", "Exists", ""), lacks("c")), all},
	} {
		assert.Equal(t, test.want, fitting(t, cluster, test.pod), test.name)
		pod := placementOf(t, test.pod)
		assert.Equal(t, 3, cluster.Judge(Edit{Before: pod, After: pod, IsDaemon: true}).After.Len(), "a DaemonSet with %s", test.name)
	}
}

func TestKarpenterSeesWhatAdmissionAdds(t *testing.T) {
	const initialized = "karpenter.sh/initialized"
	cluster := clusterOf(t, nodePoolYAML("p", "")+runtimeClassYAML("r", "nodeSelector: {"+initialized+": 'true'}"))
	assert.Empty(t, fitting(t, cluster, "runtimeClassName: r"))

	pod := placementOf(t, "")
	namespace := NewNamespace("edge", labels{kubernetesSelector: initialized + "=true"})
	assert.Zero(t, cluster.Judge(Edit{Before: pod, After: pod, Namespace: namespace}).After.Len())
}

func TestMinValues(t *testing.T) {
	const (
		twoFamilies   = "{key: " + familyKey + ", operator: In, values: [m5, m6i, c5], minValues: 2}"
		twoCategories = "{key: " + categoryKey + ", operator: Exists, minValues: 2}"
		twoZones      = "{key: " + zoneKey + ", operator: In, values: [a, b, c], minValues: 2}"
		oneFamily     = "nodeSelector: {" + familyKey + ": m5}"
	)
	in := func(key, values string) string { return affinityYAML(termYAML(key, "In", values)) }
	for _, test := range []struct {
		name, requirements, pod string
		fits                    bool
	}{
		{"no constraints", twoFamilies, "", true},
		{"one value", twoFamilies, oneFamily, false},
		{"two values", twoFamilies, in(familyKey, "m5, c5"), true},
		{"one value twice", twoFamilies, in(familyKey, "m5, m5"), false},
		{"a value that the pool lacks does not count", twoFamilies, in(familyKey, "m5, r5"), false},
		{"all but one", twoFamilies, affinityYAML(termYAML(familyKey, "NotIn", "m5")), true},
		{"all but two", twoFamilies, affinityYAML(termYAML(familyKey, "NotIn", "m5, c5")), false},
		{"terms do not add up", twoFamilies, affinityYAML(termYAML(familyKey, "In", "m5") + "," + termYAML(familyKey, "In", "c5")), false},
		{"a later term", twoFamilies, affinityYAML(termYAML(familyKey, "In", "m5") + "," + termYAML(familyKey, "In", "m5, c5")), true},
		{"a preference is given up", twoFamilies, preferringYAML("", termYAML(familyKey, "In", "m5")), true},
		{"another label", twoFamilies, "nodeSelector: {" + zoneKey + ": a}", true},
		{"one instance type is of one family", twoFamilies, in(typeKey, "m5.large"), false},
		{"two may be of two", twoFamilies, in(typeKey, "m5.large, c5.large"), true},
		{"one instance type is of one category", twoCategories, in("beta.kubernetes.io/instance-type", "m5.large"), false},
		{"one category has many families", twoFamilies, in(categoryKey, "m"), true},
		{"the pool lists no values", twoCategories, in(categoryKey, "m"), false},
		{"nobody lists any", twoCategories, affinityYAML(termYAML(categoryKey, "NotIn", "m")), true},
		{"the label is absent", "{key: size, operator: NotIn, values: [a], minValues: 1}", affinityYAML(termYAML("size", "DoesNotExist", "")), false},
		{"the greater of two", twoCategories + ", {key: " + categoryKey + ", operator: Exists, minValues: 3}", in(categoryKey, "m, c"), false},
		{"the pool itself leaves too few", twoFamilies + ", {key: " + familyKey + ", operator: NotIn, values: [m5, c5]}", "", false},
		{"a zone", twoZones, "nodeSelector: {topology.ebs.csi.aws.com/zone: a}", false},
		{"a hard spread picks one zone", twoZones, spreadYAML(zoneKey, ""), false},
		{"a placeholder", "{key: " + familyKey + ", operator: Exists, minValues: $LEAST}", oneFamily, true},
	} {
		pool := nodePoolYAML("p", "spec: {"+awsClass+", requirements: ["+test.requirements+"]}")
		assert.Equal(t, test.fits, fitting(t, clusterOf(t, pool), test.pod) == "p", test.name)
		assert.Equal(t, "p", fitting(t, clusterOf(t, annotated(pool, minValuesAnnotation+": BestEffort")), test.pod), "%s, relaxed", test.name)
		pod := placementOf(t, test.pod)
		assert.Equal(t, 1, clusterOf(t, pool).Judge(Edit{Before: pod, After: pod, IsDaemon: true}).After.Len(), "%s, as a DaemonSet", test.name)
	}
}

func TestAPoolsSettingsAreChecked(t *testing.T) {
	for want, text := range map[string]string{
		"BestEffort": annotated(nodePoolYAML("p", ""), minValuesAnnotation+": relaxed"),
		"Respect":    annotated(nodePoolYAML("p", ""), preferenceAnnotation+": never"),
		"minValues":  nodePoolYAML("p", "spec: {requirements: [{key: a, operator: Exists, minValues: two}]}"),
	} {
		_, err := Read([]byte(text))
		require.ErrorContains(t, err, want)
	}
}

func TestJudgeWithKarpenter(t *testing.T) {
	const (
		workload   = "{kind: Deployment, spec: {template: {spec: {volumes: [{persistentVolumeClaim: {claimName: data}}]}}}}"
		discovered = "nodeSelector: {gpu: ampere}"
	)
	pool := nodePoolYAML("p", "metadata: {labels: {team: a}}")
	twoZones := nodePoolYAML("p", "spec: {requirements: [{key: "+zoneKey+", operator: Exists, minValues: 2}]}")
	live := nodeYAML("n1", nodePoolLabel+": p, team: a, gpu: ampere")
	volume := func(terms string) string { return volumeYAML("disk", terms) + claimYAML("data", "disk") }
	notHost := affinityYAML(termYAML(hostKey, "NotIn", "bad"))
	firstTerm := preferringYAML(termYAML("team", "In", "a")+","+termYAML("b", "Exists", ""), termYAML("c", "Exists", ""))
	runAll(t, []judged{
		{name: "an ignored pod", objects: pool, after: notHost, code: finding.Stranded,
			says: []string{"1 had Karpenter ignore the pod, as it has a requirement with the restricted label kubernetes.io/hostname; take that out"}},
		{name: "minValues", objects: twoZones, after: "nodeSelector: {" + zoneKey + ": a}", code: finding.Stranded,
			says: []string{"1 had minValues 2 for " + zoneKey + ", of which the pod leaves 1", minValuesAnnotation + ": BestEffort"}},
		{name: "a term that is given up", objects: pool, after: firstTerm, code: finding.Stranded, says: []string{preferenceAnnotation + ": Ignore"}},
		{name: "preferences are ignored", objects: annotated(pool, preferenceAnnotation+": Ignore"), after: firstTerm, fits: "p"},
		{name: "a volume may name a restricted label", objects: pool + volume(termYAML(hostKey, "NotIn", "bad")), workload: workload, fits: "p"},
		{name: "a volume leaves one zone", objects: twoZones + volume(termYAML(zoneKey, "In", "a")), workload: workload, code: finding.NoFit},

		{name: "only a live node has the label", objects: pool + live, after: discovered, fits: "n1", code: finding.NoNewNode,
			says: []string{"would fit n1", "no other for it in p: 1 didn't match nodeSelector gpu=ampere; change the pool"}},
		{name: "only live nodes take an ignored pod", objects: pool + live + nodeYAML("fixed", ""), after: notHost, fits: "n1 fixed",
			code: finding.NoNewNode, says: []string{hostKey, "take that out"}},
		{name: "the pod comes from other nodes", objects: pool + live + nodeYAML("fixed", "old: a"), before: "nodeSelector: {old: a}",
			after: discovered, fits: "n1", code: finding.NoNewNode},
		{name: "it was so before", objects: pool + live, before: discovered, after: "nodeSelector: {gpu: ampere, team: a}", fits: "n1"},
		{name: "a volume ties it to the node", objects: pool + live + volume(termYAML("gpu", "Exists", "")), workload: workload,
			after: discovered, fits: "n1"},
		{name: "another pool can grow", objects: pool + live + nodePoolYAML("q", "metadata: {labels: {gpu: ampere}}"), after: discovered, fits: "n1 q"},
		{name: "the node's pool is not given", objects: nodePoolYAML("q", "") + live, after: discovered, fits: "n1"},
		{name: "the node is not Karpenter's", objects: pool + nodeYAML("fixed", "gpu: ampere"), after: discovered, fits: "fixed"},
		{name: "a static pool's next node may get the label too", after: discovered, fits: "n1",
			objects: strings.Replace(pool, "spec: {template", "spec: {replicas: 1, template", 1) + live},
		{name: "an entry stands for the nodes to come", objects: pool, after: discovered, fits: "e",
			entries: []Node{{Name: "e", Labels: labels{nodePoolLabel: "p", "gpu": "ampere"}}}},
	})

	daemon := Edit{Before: placementOf(t, ""), After: placementOf(t, discovered), IsDaemon: true}
	assert.Empty(t, clusterOf(t, pool+live).Judge(daemon).Findings)
}

func TestADaemonSetSeesAllLabelsOfAPoolsNodes(t *testing.T) {
	cluster := clusterOf(t, nodePoolYAML("azure", "spec: {nodeClassRef: {name: c, kind: AKSNodeClass}}")+nodePoolYAML("aws", "spec: {"+awsClass+"}"))
	pod := placementOf(t, "nodeSelector: {karpenter.azure.com/aksnodeclass: c, karpenter.sh/registered: 'true'}")
	assert.Equal(t, []string{"azure"}, cluster.Names(cluster.Judge(Edit{Before: pod, After: pod, IsDaemon: true}).After))
}

func BenchmarkJudgeOn50Pools(b *testing.B) {
	var text strings.Builder
	for i := range 50 {
		text.WriteString(nodePoolYAML("p"+strconv.Itoa(i), "spec: {"+awsClass+"}"))
	}
	objects, err := Read([]byte(text.String()))
	require.NoError(b, err)
	cluster, _ := Assemble(Sources{Given: objects})
	pod := &schedule.Placement{NodeSelector: labels{capacityTypeLabel: "spot", zoneKey: "a"}}
	for b.Loop() {
		require.Equal(b, 50, cluster.Judge(Edit{Before: pod, After: pod}).After.Len())
	}
}
