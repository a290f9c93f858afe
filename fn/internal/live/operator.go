package live

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
)

// A dump of pods does not show who owns a StatefulSet or a Deployment. This file tells by names and labels which
// custom resource an operator has made one from.

// notCustom are the kinds that a release renders with their pods in them, and those that only deploy others.
var notCustom = strings.Fields("Pod PodTemplate ReplicationController Deployment ReplicaSet StatefulSet DaemonSet Job CronJob " +
	"ConfigMap Secret Rollout Application ApplicationSet HelmRelease Kustomization values")

// isCustom reports whether an operator makes the pods of a workload.
func isCustom(workload finding.Resource) bool {
	return workload.Kind != "" && !slices.Contains(notCustom, workload.Kind)
}

func (in *inputs) byOperator(owner *Owner) []row {
	var found []row
	for _, rows := range in.custom {
		resource := workloadOf(rows[0])
		if !mayBeIn(resource.Namespace, owner.Namespace()) {
			continue
		}
		names := []string{resource.Name}
		if resource.Name == "" && rows[0].Release != "" {
			names = namesStartingWith(rows[0].Release, owner)
		}
		isMaker := func(name string) bool {
			resource.Name = name
			return name != "" && operatorHasMade(resource, owner)
		}
		if slices.ContainsFunc(names, isMaker) {
			found = append(found, rows...)
		}
	}
	return found
}

// namesStartingWith guesses the name of a resource that a chart renders. That starts with the release's.
func namesStartingWith(release string, owner *Owner) []string {
	names := []string{release}
	for _, value := range owner.Labels {
		if strings.HasPrefix(value, release+"-") {
			names = append(names, value)
		}
	}
	return names
}

// operatorHasMade reports whether an owner shows both a resource's name and its operator. A name alone is no sign,
// as an application is often called what its database is.
func operatorHasMade(resource finding.Resource, owner *Owner) bool {
	if owner.ID.Kind == resource.Kind {
		return false // It would have the same name.
	}
	if isListedWorkload(resource, owner) {
		return true
	}
	inName := hasPart(owner.ID.Name, resource.Name)
	var keys []string
	for key, value := range owner.Labels {
		if value == resource.Name {
			keys = append(keys, key)
		}
	}
	if !inName && len(keys) == 0 {
		return false
	}

	kind, vendor := strings.ToLower(resource.Kind), vendorOf(resource)
	// An operator may be named after one of its kinds, and prometheus-operator also makes the pods of an Alertmanager.
	manager, application := owner.Labels[managedByLabel], cmp.Or(owner.Labels[nameLabel], kind)
	isManaged := hasWord(manager, vendor) || hasWord(manager, kind) && hasWord(application, kind)
	// As in strimzi.io/cluster: events. Argo CD shares its domain with other projects, and marks whatever it deploys.
	isOperatorsKey := func(key string) bool {
		domain, _, hasDomain := strings.Cut(key, "/")
		return hasDomain && key != argoLabel && (hasWord(domain, vendor) || hasWord(domain, kind))
	}
	// As in prometheus-main and thanos-ruler-main.
	joined, name := withoutDashes(owner.ID.Name), withoutDashes(resource.Name)
	hasKindInName := joined == kind+name || joined == name+kind
	// As a VirtualMachineInstance is of a VirtualMachine.
	isOfVendor := vendor != "" && vendorOf(owner.ID) == vendor && owner.ID.Kind != "Rollout"
	return hasKindInName || isOfVendor || isManaged || slices.ContainsFunc(keys, isOperatorsKey)
}

// vendorOf is "strimzi" for a resource of kafka.strimzi.io, and "" for one of Kubernetes' own.
func vendorOf(resource finding.Resource) string {
	group, _ := krm.Header{APIVersion: resource.APIVersion}.GroupVersion()
	parts := strings.Split(group, ".")
	if len(parts) < 2 {
		return ""
	}
	return parts[len(parts)-2]
}

// hasPart reports whether a name has another in it, between dashes or its ends.
func hasPart(name, part string) bool {
	return strings.Contains(name, part) && strings.Contains("-"+name+"-", "-"+part+"-")
}

func hasWord(text, word string) bool {
	return slices.Contains(strings.FieldsFunc(text, func(r rune) bool { return r == '.' || r == '-' }), word)
}

func withoutDashes(name string) string { return strings.ReplaceAll(name, "-", "") }

// workloadsByKind has the workloads of the operators that leave none of the usual signs. "@" is the resource's name,
// and "*" is any text. The rows are model-labelled.
var workloadsByKind = map[string][]string{
	"APIServer":       {"Deployment/calico-apiserver"},
	"ArgoCD":          {"Deployment/@-server", "Deployment/@-*-server", "*/@-*-controller", "*/@-redis", "*/@-redis-ha-*"},
	"EnvoyProxy":      {"*/envoy-*-????????"},
	"EventBus":        {"StatefulSet/eventbus-@-*"},
	"EventSource":     {"Deployment/@-eventsource-*"},
	"FlinkDeployment": {"Deployment/@", "Deployment/@-taskmanager"},
	"FluxInstance":    {"Deployment/source-*", "Deployment/kustomize-controller", "Deployment/helm-controller", "Deployment/notification-controller", "Deployment/image-*-controller"},
	"Goldmane":        {"Deployment/goldmane"},
	"Grafana":         {"Deployment/@-deployment"},
	"Installation":    {"*/calico-node*", "Deployment/calico-typha", "Deployment/calico-kube-controllers", "DaemonSet/csi-node-driver"},
	"IstioOperator":   {"Deployment/istiod*", "Deployment/istio-*gateway", "DaemonSet/istio-cni-node*", "DaemonSet/ztunnel"},
	"KubeVirt":        {"*/virt-*"},
	"MariaDB":         {"StatefulSet/@", "Deployment/@-metrics"},
	"MaxScale":        {"StatefulSet/@", "Deployment/@-metrics"},
	"PrometheusAgent": {"*/prom-agent-@", "*/prom-agent-@-shard-*"},
	"RabbitmqCluster": {"StatefulSet/@-server"},
	"Sensor":          {"Deployment/@-sensor-*"},
	"VLCluster":       {"*/vlinsert-@", "*/vlselect-@", "*/vlstorage-@"},
	"VMCluster":       {"*/vminsert-@", "*/vmselect-@", "*/vmstorage-@"},
	"VTCluster":       {"*/vtinsert-@", "*/vtselect-@", "*/vtstorage-@"},
	"Whisker":         {"Deployment/whisker"},
	"postgresql":      {"StatefulSet/@", "Deployment/@-pooler*", "CronJob/logical-backup-@"},
}

func isListedWorkload(resource finding.Resource, owner *Owner) bool {
	return slices.ContainsFunc(workloadsByKind[resource.Kind], func(pattern string) bool {
		matches, _ := path.Match(strings.ReplaceAll(pattern, "@", resource.Name), owner.ID.String()) // A name that is no pattern names nothing.
		return matches
	})
}
