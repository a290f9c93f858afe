package nodes

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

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

func readClusterConfig(root *yamltree.Node) (Object, error) {
	var cluster clusterConfig
	if err := decodeInto(root, &cluster); err != nil {
		return Object{}, err
	}
	unmanaged, err := cluster.readGroups("nodeGroups", cluster.NodeGroups, addUnmanagedLabels)
	if err != nil {
		return Object{}, err
	}
	managed, err := cluster.readGroups("managedNodeGroups", cluster.ManagedNodeGroups, addManagedLabels)
	if err != nil {
		return Object{}, err
	}
	nodes := slices.Concat(unmanaged, managed)
	if !cluster.AutoModeConfig.Enabled {
		return Object{nodes: nodes}, nil
	}

	// An empty list turns the built-in pools off, and no list turns both on.
	names := cluster.AutoModeConfig.NodePools
	if root.Get("autoModeConfig", "nodePools").IsNull() {
		names = autoModePools
	}
	for i, name := range names {
		if err := checkOneOf(fmt.Sprintf("autoModeConfig.nodePools[%d]", i), "built-in pool", name, autoModePools); err != nil {
			return Object{}, err
		}
		nodes = append(nodes, autoModePool(name))
	}
	return Object{nodes: nodes}, nil
}

func (c *clusterConfig) readGroups(field string, written []*yamltree.Node, addLabels func(*pool, *nodeGroup)) ([]Node, error) {
	var nodes []Node
	for i, root := range written {
		name := root.Get("name").Text()
		if name == "" {
			return nil, faultf(fmt.Sprintf("%s[%d].name", field, i), "is missing; give the node group a name")
		}
		node, err := c.readGroup(root, addLabels)
		if err != nil {
			return nil, fmt.Errorf("node group %s: %s[%d].%w", name, field, i, err)
		}
		nodes = append(nodes, node)
	}
	return nodes, nil
}

func (c *clusterConfig) readGroup(root *yamltree.Node, addLabels func(*pool, *nodeGroup)) (Node, error) {
	var group nodeGroup
	if err := decodeInto(root, &group); err != nil {
		return Node{}, err
	}
	if err := checkLabels("labels", group.Labels); err != nil {
		return Node{}, err
	}
	taints, err := readGroupTaints(root)
	if err != nil {
		return Node{}, err
	}

	p := newPool()
	p.diskZones = []string{ebsZone}
	p.require(expression(awsZoneID, corev1.NodeSelectorOpExists))
	c.addPlaceLabels(p, &group)
	addMachineLabels(p, &group)
	addLabels(p, &group)
	for key, value := range group.Labels {
		p.set(key, value)
	}
	p.set("alpha.eksctl.io/cluster-name", c.Metadata.Name)
	p.set("alpha.eksctl.io/nodegroup-name", group.Name)
	return Node{Name: group.Name, Taints: taints, pool: p}, nil
}

// readGroupTaints takes a list, or a map from each key to "value:effect".
func readGroupTaints(group *yamltree.Node) ([]corev1.Taint, error) {
	if !group.Get("taints").IsMapping() {
		var asList struct {
			Taints []writtenTaint `json:"taints"`
		}
		if err := decodeInto(group, &asList); err != nil {
			return nil, err
		}
		return readTaints("taints", asList.Taints)
	}

	var taints []corev1.Taint
	for key, text := range group.Get("taints").Entries() {
		written := writtenTaint{Key: key.Value, Effect: text.Text()}
		if value, effect, hasValue := strings.Cut(text.Text(), ":"); hasValue {
			written.Value = value
			written.Effect = effect
		}
		taint, err := written.read("taints." + key.Value)
		if err != nil {
			return nil, err
		}
		taints = append(taints, taint)
	}
	return taints, nil
}
