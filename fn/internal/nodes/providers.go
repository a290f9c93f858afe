package nodes

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// provider is what one of Karpenter's cloud providers does to the labels of its nodes.
type provider struct {
	// group and kind are those of its node class.
	group, kind string
	// wellKnown are the labels that a pod may ask for although the pool does not name them.
	wellKnown []string
	// added are on each of its nodes.
	added         map[string]string
	capacityTypes []string
	diskZone      string
}

const (
	capacityTypeLabel = "karpenter.sh/capacity-type"
	awsZoneID         = "topology.k8s.aws/zone-id"
)

// ec2Labels come from pkg/apis/v1/labels.go of aws/karpenter-provider-aws.
var ec2Labels = []string{
	"capacity-reservation-id", "capacity-reservation-interruptible", "capacity-reservation-type",
	"instance-accelerator-count", "instance-accelerator-manufacturer", "instance-accelerator-name",
	"instance-capability-flex", "instance-category", "instance-family", "instance-generation", "instance-size",
	"instance-cpu", "instance-cpu-manufacturer", "instance-cpu-sustained-clock-speed-mhz", "instance-memory",
	"instance-ebs-bandwidth", "instance-network-bandwidth", "instance-local-nvme",
	"instance-encryption-in-transit-supported", "instance-hypervisor", "instance-tenancy", "nitro-sandbox",
	"instance-gpu-count", "instance-gpu-manufacturer", "instance-gpu-memory", "instance-gpu-name",
	"placement-group-id", "placement-group-partition",
}

var awsProvider = provider{
	group:         "karpenter.k8s.aws",
	kind:          "EC2NodeClass",
	wellKnown:     append(prefixed("karpenter.k8s.aws", ec2Labels...), awsZoneID),
	capacityTypes: []string{"on-demand", "spot", "reserved"},
	diskZone:      ebsZone,
}

// autoModeProvider is EKS Auto Mode, whose manual gives the AWS provider's labels under another prefix.
var autoModeProvider = provider{
	group:         "eks.amazonaws.com",
	kind:          "NodeClass",
	wellKnown:     append(prefixed("eks.amazonaws.com", ec2Labels...), awsZoneID),
	added:         map[string]string{"eks.amazonaws.com/compute-type": "auto", corev1.LabelOSStable: "linux"},
	capacityTypes: awsProvider.capacityTypes,
	diskZone:      ebsZone,
}

// azureProvider comes from pkg/apis/v1beta1/labels.go and pkg/providers/labels of Azure/karpenter-provider-azure.
var azureProvider = provider{
	group: "karpenter.azure.com",
	kind:  "AKSNodeClass",
	wellKnown: slices.Concat(
		prefixed("karpenter.azure.com",
			"sku-name", "sku-family", "sku-series", "sku-version", "sku-cpu", "sku-memory", "sku-networking-accelerated",
			"sku-storage-premium-capable", "sku-storage-ephemeralos-maxsize", "sku-storage-ultra-ssd",
			"sku-gpu-name", "sku-gpu-manufacturer", "sku-gpu-count", "placement-scope"),
		prefixed("kubernetes.azure.com",
			"sku-cpu", "sku-memory", "cluster", "mode", "scalesetpriority", "priority", "os-sku", "fips_enabled"),
	),
	added:         map[string]string{"kubernetes.azure.com/role": "agent"},
	capacityTypes: []string{"on-demand", "spot"},
	diskZone:      azureDiskZone,
}

var providers = []provider{awsProvider, autoModeProvider, azureProvider}

func prefixed(prefix string, names ...string) []string {
	keys := make([]string, len(names))
	for i, name := range names {
		keys[i] = prefix + "/" + name
	}
	return keys
}

// prefixOf is what stands before the slash in a label key or an API version, or "" if there is none.
func prefixOf(key string) string {
	prefix, _, found := strings.Cut(key, "/")
	if !found {
		return ""
	}
	return prefix
}

// nodeClassRef is a NodePool's reference to its provider's settings. Before v1 it had an apiVersion, and only needed a name.
type nodeClassRef struct {
	Group      string `json:"group"`
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Name       string `json:"name"`
}

// newKarpenterPool returns a pool with all that Karpenter and the provider add to the labels or leave open.
func newKarpenterPool(name string, class nodeClassRef) *pool {
	p := newPool()
	p.growsForPods = true
	p.set("karpenter.sh/nodepool", name)
	p.set("karpenter.sh/registered", "true")
	p.set("karpenter.sh/initialized", "true")
	p.require(expression(capacityTypeLabel, corev1.NodeSelectorOpExists))
	p.leaveOpen(corev1.LabelWindowsBuild)

	group := cmp.Or(class.Group, prefixOf(class.APIVersion))
	known := slices.IndexFunc(providers, func(candidate provider) bool {
		return candidate.group == group || group == "" && candidate.kind == class.Kind
	})
	switch {
	case known >= 0:
		group = providers[known].group
		providers[known].addLabels(p)
	case group != "":
		p.openPrefix = group
	default:
		// The pool does not say whose it is, so it may be anyone's.
		for _, candidate := range providers {
			candidate.leaveOpen(p)
		}
	}
	if group != "" && class.Kind != "" {
		p.set(group+"/"+strings.ToLower(class.Kind), class.Name)
	}
	return p
}

func (v provider) leaveOpen(p *pool) {
	p.leaveOpen(v.wellKnown...)
	p.diskZones = append(p.diskZones, v.diskZone)
}

func (v provider) addLabels(p *pool) {
	v.leaveOpen(p)
	p.set(capacityTypeLabel, v.capacityTypes...)
	for key, value := range v.added {
		p.set(key, value)
	}
}
