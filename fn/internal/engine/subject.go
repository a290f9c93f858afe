package engine

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/config"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/decode"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

var metadataPath = yamltree.Path{}.Child("metadata")

// subject is what selectors see of the pod, but for its OS.
func (p *pod) subject() *config.Subject {
	if !p.selection.selective {
		return &config.Subject{}
	}
	s := &config.Subject{
		Kind:        p.header.Kind,
		Component:   p.site.Component,
		Name:        p.known(metadataPath.Child("name")),
		Namespace:   p.known(metadataPath.Child("namespace")),
		Labels:      p.knownMap(metadataPath.Child("labels")),
		Annotations: p.knownMap(metadataPath.Child("annotations")),
		PodLabels:   p.knownMap(p.labelsPath()),
	}
	if p.record.path != nil {
		delete(s.Annotations, p.record.path[2].Key)
	}
	if s.Name == "" {
		s.Name = p.known(metadataPath.Child("generateName"))
	}
	if s.Group, s.Version = p.header.GroupVersion(); p.undecided(p.input, "apiVersion") {
		s.Group, s.Version = config.Unknown, config.Unknown
	}
	if p.undecided(p.input, "kind") {
		s.Kind = config.Unknown
	}
	for _, list := range containerLists[:2] {
		path := p.site.Object.Child(list)
		for i := range p.input.At(path).Items() {
			if image := p.known(path.Item(i).Child("image")); image != "" {
				s.Images = append(s.Images, image)
			}
			for _, kind := range []string{"requests", "limits"} {
				for name := range p.knownMap(path.Item(i).Child("resources", kind)) {
					s.Requests = append(s.Requests, name)
				}
			}
		}
		if p.template.MayHaveMoreItems(p.input, path) {
			s.Images, s.Requests = append(s.Images, config.Unknown), append(s.Requests, config.Unknown)
		}
	}
	return s
}

var containerLists = []string{"containers", "initContainers", "ephemeralContainers"}

// known is the text at a path, or config.Unknown if the template decides it.
func (r *resource) known(path yamltree.Path) string {
	n := r.input.At(path)
	if r.template.Opaque(n) || r.template.Decides(r.input, path, 0) {
		return config.Unknown
	}
	return n.Text()
}

// knownMap is the mapping at a path, with config.Unknown where the template decides.
func (r *resource) knownMap(path yamltree.Path) map[string]string {
	if path == nil {
		return nil
	}
	n := r.input.At(path)
	decided := r.template.Decides(r.input, path, 0) || !n.IsMapping() && r.template.Opaque(n)
	if n.IsEmpty() && !decided {
		return nil
	}
	values := map[string]string{}
	for key, value := range n.Entries() {
		switch {
		case r.template.Opaque(key), decided && !r.template.SameBranch(r.input, key):
			decided = true
		case r.template.Opaque(value):
			values[key.Value] = config.Unknown
		default:
			values[key.Value] = value.Text()
		}
	}
	if decided {
		values[config.Unknown] = config.Unknown
	}
	return values
}

// labelsPath leads to the pod's labels. It is nil if only the operator knows them.
func (p *pod) labelsPath() yamltree.Path {
	if p.site.Pod.Labels != "" {
		return p.site.Object.Child(sites.Keys(p.site.Pod.Labels)...)
	}
	if metadata := p.site.Metadata(); metadata != nil {
		return metadata.Child("labels")
	}
	if p.entry != nil && isBuiltIn(p.entry) {
		return metadataPath.Child("labels")
	}
	return nil
}

// ownPods selects the pod and its replicas. It reports false if the template decides how.
func (p *pod) ownPods() (*metav1.LabelSelector, bool) {
	path := p.labelsPath()
	if keys := sites.Keys(p.site.Pod.Selector); keys != nil {
		selector := yamltree.Path{}.Child(keys...)
		if !selectsAll(p.input.At(selector)) || p.template.Decides(p.input, selector, 0) {
			path = selector
		}
	}
	if path == nil {
		return nil, true
	}
	n := p.input.At(path)
	if p.template.Opaque(n) || p.template.Decides(p.input, path, 0) {
		return nil, false
	}
	// A ReplicationController's selector is plain labels.
	selector := &metav1.LabelSelector{}
	var target any = &selector.MatchLabels
	if !isScalar(n.Get("matchLabels")) || !isScalar(n.Get("matchExpressions")) {
		target = selector
	}
	p.reportFaults(path, decode.Into(n, target, decode.Lenient))
	return selector, true
}

func selectsAll(selector *yamltree.Node) bool {
	return selector.IsEmpty() || selector.Set("matchLabels", nil).Set("matchExpressions", nil).IsEmpty() &&
		selector.Get("matchLabels").IsEmpty() && selector.Get("matchExpressions").IsEmpty()
}

func isScalar(n *yamltree.Node) bool { return n == nil || n.Kind == yamltree.Scalar }

// hostAccess reads what the pod can do to its node.
func (p *pod) hostAccess() schedule.HostAccess {
	var access schedule.HostAccess
	spec := p.input.At(p.site.Object)
	mounted, writable := map[string]bool{}, map[string]bool{}
	for _, list := range containerLists {
		for _, container := range spec.Get(list).Items() {
			if container.Get("securityContext", "privileged").Bool() {
				access.Privileged = append(access.Privileged, "the privileged container "+p.template.TextOf(container.Get("name")))
			}
			for _, mount := range container.Get("volumeMounts").Items() {
				name := p.template.TextOf(mount.Get("name"))
				mounted[name], writable[name] = true, writable[name] || !mount.Get("readOnly").Bool()
			}
		}
	}
	noData := []corev1.HostPathType{corev1.HostPathSocket, corev1.HostPathCharDev}
	for _, volume := range spec.Get("volumes").Items() {
		name, hostPath := p.template.TextOf(volume.Get("name")), volume.Get("hostPath")
		if hostPath.IsNull() || !mounted[name] {
			continue
		}
		text := "the hostPath volume " + name + " (" + p.template.TextOf(hostPath.Get("path")) + ")"
		access.Mounts = append(access.Mounts, text)
		if writable[name] && !slices.Contains(noData, corev1.HostPathType(hostPath.Get("type").Text())) {
			access.Data = append(access.Data, text)
		}
	}
	return access
}
