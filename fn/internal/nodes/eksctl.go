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
		nodes = append(nodes, cluster.readGroup(at.Child("nodeGroups").Item(i), false))
	}
	for i := range cluster.ManagedNodeGroups {
		nodes = append(nodes, cluster.readGroup(at.Child("managedNodeGroups").Item(i), true))
	}
	if cluster.AutoModeConfig.Enabled {
		nodes = append(nodes, readAutoMode(at.Child("autoModeConfig", "nodePools"), cluster.AutoModeConfig.NodePools)...)
	}
	return Object{nodes: nodes}
}

// readAutoMode gives the built-in pools that are turned on: those in the list, or all if there is none.
func readAutoMode(at validate.Cursor, listed []string) []Node {
	var known []string
	var pools []Node
	for _, root := range autoModePools() {
		known = append(known, nameOf(root))
		if at.Node().IsNull() || slices.Contains(listed, nameOf(root)) {
			pools = append(pools, readNodePool(validate.Start(validate.Source{Root: root})).nodes...)
		}
	}
	for i, name := range listed {
		at.Item(i).CheckOneOf("built-in pool", name, known)
	}
	return pools
}

func (c *clusterConfig) readGroup(at validate.Cursor, isManaged bool) Node {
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
	p.add("eksctl")
	if strings.HasPrefix(strings.ToLower(group.AMIFamily), "windows") {
		p.add("eksctl-windows")
	}
	if c.Metadata.Region != "" {
		p.set(corev1.LabelTopologyRegion, c.Metadata.Region)
	}
	// A group's own zones replace the cluster's.
	p.set(corev1.LabelTopologyZone, c.AvailabilityZones...)
	p.set(corev1.LabelTopologyZone, slices.Concat(group.AvailabilityZones, group.LocalZones)...)
	addInstanceTypes(p, group.instanceTypes())
	if isManaged {
		p.add("eksctl-managed")
		p.set("eks.amazonaws.com/nodegroup", group.Name)
		p.set("eks.amazonaws.com/capacityType", group.capacityType())
	} else {
		p.add("eksctl-unmanaged")
	}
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

func addInstanceTypes(p *pool, instanceTypes []string) {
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

func (g *nodeGroup) capacityType() string {
	switch {
	case g.InstanceMarketOptions.MarketType == "capacity-block":
		return "CAPACITY_BLOCK"
	case g.Spot:
		return "SPOT"
	default:
		return "ON_DEMAND"
	}
}
