package nodes

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
)

// Each of these writes one document, so that they can be joined. Their arguments are the insides of flow collections.

func nodeYAML(name, labels string, taintKeys ...string) string {
	var taints []string
	for _, key := range taintKeys {
		taints = append(taints, "{key: "+key+", effect: NoSchedule}")
	}
	return "---\n{apiVersion: v1, kind: Node, metadata: {name: " + name + ", labels: {" + labels + "}}, spec: {taints: [" + strings.Join(taints, ",") + "]}}\n"
}

func nodePoolYAML(name, template string) string {
	return "---\n{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: " + name + "}, spec: {template: {" + template + "}}}\n"
}

func clusterConfigYAML(fields string) string {
	return "---\n{apiVersion: eksctl.io/v1alpha5, kind: ClusterConfig, metadata: {name: shop, region: eu-west-1}, " + fields + "}\n"
}

func volumeYAML(name, terms string) string {
	return "---\n{apiVersion: v1, kind: PersistentVolume, metadata: {name: " + name + "}, spec: {nodeAffinity: {required: {nodeSelectorTerms: [" + terms + "]}}}}\n"
}

func claimYAML(name, volume string) string {
	return "---\n{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: " + name + "}, spec: {volumeName: " + volume + "}}\n"
}

func runtimeClassYAML(name, scheduling string) string {
	return "---\n{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: " + name + "}, scheduling: {" + scheduling + "}}\n"
}

func termYAML(key, operator, values string) string {
	return "{matchExpressions: [{key: " + key + ", operator: " + operator + ", values: [" + values + "]}]}"
}

func affinityYAML(terms string) string {
	return "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [" + terms + "]}}}"
}

func spreadYAML(key, more string) string {
	return "topologySpreadConstraints: [{maxSkew: 1, whenUnsatisfiable: DoNotSchedule, topologyKey: " + key + ", " + more + "}]"
}

func fileOf(t *testing.T, name, text string) []Object {
	t.Helper()
	objects, err := Read([]byte(text))
	require.NoError(t, err, text)
	for i := range objects {
		objects[i].File = name
	}
	return objects
}

func clusterOf(t *testing.T, text string, entries ...Node) *Cluster {
	t.Helper()
	cluster, findings := Assemble(Sources{Entries: entries, Given: fileOf(t, "nodes.yaml", text)})
	require.Empty(t, findings)
	return cluster
}

// placementOf reads the fields of a pod spec.
func placementOf(t *testing.T, fields string) *schedule.Placement {
	t.Helper()
	var spec corev1.PodSpec
	require.NoError(t, yaml.UnmarshalStrict([]byte("{"+fields+"}"), &spec), fields)
	constraints := schedule.Constraints{
		NodeSelector:              spec.NodeSelector,
		Tolerations:               spec.Tolerations,
		Affinity:                  spec.Affinity,
		TopologySpreadConstraints: spec.TopologySpreadConstraints,
	}
	placement := constraints.Placement()
	placement.NodeName = spec.NodeName
	if spec.RuntimeClassName != nil {
		placement.RuntimeClassName = *spec.RuntimeClassName
	}
	return &placement
}

// fitting names the nodes that a pod with these fields fits.
func fitting(t *testing.T, cluster *Cluster, fields string) string {
	t.Helper()
	pod := placementOf(t, fields)
	return strings.Join(cluster.Names(cluster.Judge(Edit{Before: pod, After: pod}).After), " ")
}
