package nodes

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	resourcehelper "k8s.io/component-helpers/resource"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Needs is what one pod takes from its node, and which volume drivers it brings there. It holds no text of the pod's
// environment or arguments but the names of those drivers.
type Needs struct {
	// Requests are what the scheduler reserves. A figure that cannot be read is left out.
	Requests corev1.ResourceList
	// Drivers are the CSI drivers of its inline volumes, and Registers those that it runs for other pods.
	Drivers, Registers []string
	// Ends is set for a pod that runs to completion, and then leaves its room to the next.
	Ends bool
	// Yields is set for a live pod with a priority below 0, which any ordinary pod may preempt.
	Yields bool
}

// Scale is how many like pods run at once.
type Scale struct {
	// Replicas is the fewest. With IsOpen an autoscaler or a person may have made it more.
	Replicas int64
	IsOpen   bool
	// NeedsSpare is set if a rollout takes no old pod down before a new one runs.
	NeedsSpare bool
}

// NeedsOf reads a PodSpec.
func NeedsOf(podSpec *yamltree.Node) Needs {
	pod := &corev1.Pod{Spec: corev1.PodSpec{
		Containers:     containersIn(podSpec.Get("containers")),
		InitContainers: containersIn(podSpec.Get("initContainers")),
		Resources:      &corev1.ResourceRequirements{Requests: Quantities(podSpec.Get("resources", "requests"))},
		Overhead:       Quantities(podSpec.Get("overhead")),
	}}
	needs := Needs{Requests: resourcehelper.PodRequests(pod, resourcehelper.PodResourcesOptions{})}
	for _, volume := range podSpec.Get("volumes").Items() {
		if driver := volume.Get("csi", "driver").Text(); driver != "" {
			needs.Drivers = append(needs.Drivers, driver)
		}
	}
	needs.Registers = registeredDrivers(podSpec)
	policy := corev1.RestartPolicy(podSpec.Get("restartPolicy").Text())
	needs.Ends = policy == corev1.RestartPolicyNever || policy == corev1.RestartPolicyOnFailure
	needs.Yields = numberOr(podSpec.Get("priority"), 0) < 0
	return needs
}

func containersIn(list *yamltree.Node) []corev1.Container {
	var containers []corev1.Container
	for _, written := range list.Items() {
		// The API server takes the limit for a request that is not given.
		requests := written.Get("resources", "requests")
		for name, limit := range written.Get("resources", "limits").Entries() {
			if requests.Get(name.Value) == nil {
				requests = requests.Set(name.Value, limit)
			}
		}
		container := corev1.Container{Resources: corev1.ResourceRequirements{Requests: Quantities(requests)}}
		if written.Get("restartPolicy").Text() == string(corev1.ContainerRestartPolicyAlways) {
			container.RestartPolicy = new(corev1.ContainerRestartPolicyAlways)
		}
		containers = append(containers, container)
	}
	return containers
}

// Quantities reads a mapping such as {cpu: 500m}, less the entries that are no quantity. It is nil if there are none.
func Quantities(mapping *yamltree.Node) corev1.ResourceList {
	var list corev1.ResourceList
	for name, written := range mapping.Entries() {
		if strings.ContainsAny(written.Text(), "eE") && hugeExponent().MatchString(written.Text()) {
			continue
		}
		quantity, err := resource.ParseQuantity(written.Text())
		if err != nil || quantity.Sign() < 0 {
			continue
		}
		if list == nil {
			list = corev1.ResourceList{}
		}
		list[corev1.ResourceName(name.Value)] = quantity
	}
	return list
}

// hugeExponent finds the likes of 1e999999999, which take minutes to work out.
var hugeExponent = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[eE][-+]?\d{3}`) })

// pluginFolder finds a driver's name in the path of its socket. Such a name has a dot.
var pluginFolder = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`/plugins/([-a-z0-9]+(?:\.[-a-z0-9]+)+)(?:/|$)`)
})

// registeredDrivers finds the folders, under the kubelet's plugins, that a pod mounts or passes to its registrar.
func registeredDrivers(podSpec *yamltree.Node) []string {
	var paths []*yamltree.Node
	for _, volume := range podSpec.Get("volumes").Items() {
		paths = append(paths, volume.Get("hostPath", "path"))
	}
	for _, container := range podSpec.Get("containers").Items() {
		paths = append(paths, container.Get("args").Items()...)
	}
	var drivers []string
	for _, path := range paths {
		match := pluginFolder().FindStringSubmatch(path.Text())
		// The folder kubernetes.io has the volumes themselves.
		if match != nil && match[1] != "kubernetes.io" && !slices.Contains(drivers, match[1]) {
			drivers = append(drivers, match[1])
		}
	}
	return drivers
}
