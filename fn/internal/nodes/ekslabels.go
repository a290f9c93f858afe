package nodes

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
)

func (c *clusterConfig) addPlaceLabels(p *pool, group *nodeGroup) {
	if c.Metadata.Region != "" {
		p.set(corev1.LabelTopologyRegion, c.Metadata.Region)
	}
	// A group's own zones replace the cluster's.
	p.set(corev1.LabelTopologyZone, c.AvailabilityZones...)
	p.set(corev1.LabelTopologyZone, slices.Concat(group.AvailabilityZones, group.LocalZones)...)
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
	for _, key := range prefixed("eks.amazonaws.com", "nodegroup-image", "sourceLaunchTemplateId", "sourceLaunchTemplateVersion") {
		p.require(expression(key, corev1.NodeSelectorOpExists))
	}
}

// autoModePools are the pools that are built into EKS Auto Mode.
var autoModePools = []string{"general-purpose", "system"}

func autoModePool(name string) Node {
	p := newKarpenterPool(name, nodeClassRef{Group: autoModeProvider.group, Kind: autoModeProvider.kind, Name: "default"})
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
