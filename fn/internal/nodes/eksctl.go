package nodes

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/validate"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/decode"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// clusterConfig is the part of eksctl's ClusterConfig that decides which pods fit its node groups.
type clusterConfig struct {
	Metadata struct {
		Name   string `json:"name"`
		Region string `json:"region"`
	} `json:"metadata"`
	AvailabilityZones []string `json:"availabilityZones"`
	// Each group is decoded by itself, so that a fault can name it.
	NodeGroups        []*yamltree.Node `json:"nodeGroups"`
	ManagedNodeGroups []*yamltree.Node `json:"managedNodeGroups"`
	AutoModeConfig    struct {
		Enabled   bool     `json:"enabled"`
		NodePools []string `json:"nodePools"`
	} `json:"autoModeConfig"`
}

type nodeGroup struct {
	Name                  string            `json:"name"`
	Labels                map[string]string `json:"labels"`
	AMIFamily             string            `json:"amiFamily"`
	AvailabilityZones     []string          `json:"availabilityZones"`
	LocalZones            []string          `json:"localZones"`
	InstanceType          string            `json:"instanceType"`
	InstanceTypes         []string          `json:"instanceTypes"`
	InstancesDistribution struct {
		InstanceTypes []string `json:"instanceTypes"`
	} `json:"instancesDistribution"`
	InstanceSelector      *yamltree.Node `json:"instanceSelector"`
	LaunchTemplate        *yamltree.Node `json:"launchTemplate"`
	OutpostARN            string         `json:"outpostARN"`
	Spot                  bool           `json:"spot"`
	InstanceMarketOptions struct {
		MarketType string `json:"marketType"`
	} `json:"instanceMarketOptions"`
}

func readClusterConfig(at validate.Cursor) Object {
	var cluster clusterConfig
	at.Decode(&cluster, decode.Lenient)
	var nodes []Node
	for i := range cluster.NodeGroups {
		nodes = append(nodes, cluster.readGroup(at.Child("nodeGroups").Item(i), addUnmanagedLabels))
	}
	for i := range cluster.ManagedNodeGroups {
		nodes = append(nodes, cluster.readGroup(at.Child("managedNodeGroups").Item(i), addManagedLabels))
	}
	if !cluster.AutoModeConfig.Enabled {
		return Object{nodes: nodes}
	}

	// An empty list turns the built-in pools off, and no list turns both on.
	at = at.Child("autoModeConfig", "nodePools")
	names := cluster.AutoModeConfig.NodePools
	if at.Node().IsNull() {
		names = autoModePools
	}
	for i, name := range names {
		at.Item(i).CheckOneOf("built-in pool", name, autoModePools)
		nodes = append(nodes, autoModePool(name))
	}
	return Object{nodes: nodes}
}

func (c *clusterConfig) readGroup(at validate.Cursor, addLabels func(*pool, *nodeGroup)) Node {
	name := at.Child("name").Node().Text()
	if name == "" {
		at.Child("name").Fault("is missing; give the node group a name")
	}
	at = at.Titled("node group " + name)
	var group nodeGroup
	at.Decode(&group, decode.Lenient)
	checkLabels(at.Child("labels"), group.Labels)

	p := newPool()
	p.diskZones = []string{ebsZone}
	p.require(expression("topology.k8s.aws/zone-id", corev1.NodeSelectorOpExists))
	if c.Metadata.Region != "" {
		p.set(corev1.LabelTopologyRegion, c.Metadata.Region)
	}
	// A group's own zones replace the cluster's.
	p.set(corev1.LabelTopologyZone, c.AvailabilityZones...)
	p.set(corev1.LabelTopologyZone, slices.Concat(group.AvailabilityZones, group.LocalZones)...)
	addMachineLabels(p, &group)
	addLabels(p, &group)
	for key, value := range group.Labels {
		p.set(key, value)
	}
	p.set("alpha.eksctl.io/cluster-name", c.Metadata.Name)
	p.set("alpha.eksctl.io/nodegroup-name", group.Name)
	return Node{Name: group.Name, Taints: readGroupTaints(at.Child("taints")), pool: p}
}

// readGroupTaints takes a list, or a map from each key to "value:effect".
func readGroupTaints(at validate.Cursor) []corev1.Taint {
	if !at.Node().IsMapping() {
		var written []writtenTaint
		at.Decode(&written, decode.Lenient)
		return readTaints(at, written)
	}
	var taints []corev1.Taint
	for key, text := range at.Node().Entries() {
		value, effect, hasValue := strings.Cut(text.Text(), ":")
		if !hasValue {
			value, effect = "", text.Text()
		}
		taints = append(taints, newTaint(at.Child(key.Value), key.Value, value, effect))
	}
	return taints
}

// defaultInstanceType is what eksctl gives a group that names no instance type.
const defaultInstanceType = "m5.large"

// gravitonType matches the names of EC2's arm64 instance types, which have a "g" after the generation.
var gravitonType = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(a1|[a-z]+[0-9]+g[a-z0-9-]*)\.`) })

func addMachineLabels(p *pool, group *nodeGroup) {
	p.set(corev1.LabelOSStable, string(corev1.Linux))
	if strings.HasPrefix(strings.ToLower(group.AMIFamily), "windows") {
		p.set(corev1.LabelOSStable, string(corev1.Windows))
		p.require(expression(corev1.LabelWindowsBuild, corev1.NodeSelectorOpExists))
	}

	instanceTypes := group.instanceTypes()
	if slices.ContainsFunc(instanceTypes, isPlaceholder) {
		return
	}
	var architectures []string
	for _, instanceType := range instanceTypes {
		if gravitonType().MatchString(instanceType) {
			architectures = append(architectures, "arm64")
		} else {
			architectures = append(architectures, "amd64")
		}
	}
	p.set(corev1.LabelInstanceTypeStable, instanceTypes...)
	p.set(corev1.LabelArchStable, architectures...)
}

// instanceTypes is empty if only AWS knows them.
func (g *nodeGroup) instanceTypes() []string {
	listed := slices.Concat(g.InstanceTypes, g.InstancesDistribution.InstanceTypes)
	switch {
	case len(listed) > 0:
		return listed
	case g.InstanceType != "" && g.InstanceType != "mixed":
		return []string{g.InstanceType}
	case g.InstanceSelector.IsEmpty() && g.LaunchTemplate.IsEmpty() && g.OutpostARN == "":
		return []string{defaultInstanceType}
	default:
		return nil
	}
}

// addUnmanagedLabels leaves the labels of eksctl's start-up script open, as only some AMI families run that.
func addUnmanagedLabels(p *pool, _ *nodeGroup) {
	p.leaveOpen("node-lifecycle", "alpha.eksctl.io/instance-id")
}

// addManagedLabels adds those that EKS gives the nodes of a managed group.
func addManagedLabels(p *pool, group *nodeGroup) {
	capacityType := "ON_DEMAND"
	if group.InstanceMarketOptions.MarketType == "capacity-block" {
		capacityType = "CAPACITY_BLOCK"
	} else if group.Spot {
		capacityType = "SPOT"
	}
	p.set("eks.amazonaws.com/capacityType", capacityType)
	p.set("eks.amazonaws.com/nodegroup", group.Name)
	for _, name := range []string{"nodegroup-image", "sourceLaunchTemplateId", "sourceLaunchTemplateVersion"} {
		p.require(expression("eks.amazonaws.com/"+name, corev1.NodeSelectorOpExists))
	}
}

// autoModePools are the pools that are built into EKS Auto Mode.
var autoModePools = []string{"general-purpose", "system"}

func autoModePool(name string) Node {
	p := newKarpenterPool("karpenter.sh/v1", name, nodeClassRef{Group: "eks.amazonaws.com", Kind: "NodeClass", Name: "default"})
	p.set(capacityTypeLabel, "on-demand")
	p.set("eks.amazonaws.com/instance-category", "c", "m", "r")
	p.require(expression("eks.amazonaws.com/instance-generation", corev1.NodeSelectorOpGt, "4"))
	if name == "system" {
		p.set(corev1.LabelArchStable, "amd64", "arm64")
		return Node{Name: name, pool: p, Taints: []corev1.Taint{{Key: "CriticalAddonsOnly", Effect: corev1.TaintEffectNoSchedule}}}
	}
	p.set(corev1.LabelArchStable, "amd64")
	return Node{Name: name, pool: p}
}
