package nodes

import (
	"maps"
	"slices"
	"strings"

	k8slabels "k8s.io/apimachinery/pkg/labels"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
)

// selectorAnnotations are read by Kubernetes' plugin PodNodeSelector and by OpenShift's own.
// OpenShift's stands back where the first is present, even if that is empty.
var selectorAnnotations = []string{"scheduler.alpha.kubernetes.io/node-selector", "openshift.io/node-selector"}

// Namespace is the node selector that admission adds to each pod of a namespace.
type Namespace struct {
	name, annotation string
	selector         map[string]string
}

// NewNamespace is nil if the annotations say nothing of nodes.
func NewNamespace(name string, annotations map[string]string) *Namespace {
	for _, annotation := range selectorAnnotations {
		if text, found := annotations[annotation]; found {
			return &Namespace{name: name, annotation: annotation, selector: parseSelector(text)}
		}
	}
	return nil
}

// parseSelector reads "a=b, c=d", the only form that either plugin takes. An entry of another form is left out:
// it is a placeholder, or else admission refuses every pod, whatever a run does to it.
func parseSelector(text string) map[string]string {
	selector := map[string]string{}
	for entry := range strings.SplitSeq(text, ",") {
		if parsed, err := k8slabels.ConvertSelectorToLabelsMap(entry); err == nil {
			maps.Copy(selector, parsed)
		}
	}
	return selector
}

// Namespace returns the one of that name among the cluster's objects, or nil. The cluster may be nil too.
func (c *Cluster) Namespace(name string) *Namespace {
	if c == nil {
		return nil
	}
	return c.namespaces[name]
}

// Contradiction warns if an edit makes a pod ask for what the selector rules out. It needs no nodes. The Namespace may be nil.
func (n *Namespace) Contradiction(before, after *schedule.Placement) []finding.Finding {
	if n == nil || n.clashWith(before) != "" {
		return nil
	}
	clash := n.clashWith(after)
	if clash == "" {
		return nil
	}
	return []finding.Finding{finding.New(finding.NamespaceSelector,
		"Namespace %s gives each pod the selector %s by its annotation %s, so %s; change the annotation, or exclude the namespace",
		n.name, clip(k8slabels.Set(n.selector).String()), n.annotation, clash)}
}

// clashWith says what keeps a pod from running with the selector added, or "" if nothing does.
func (n *Namespace) clashWith(pod *schedule.Placement) string {
	for _, key := range slices.Sorted(maps.Keys(n.selector)) {
		if own, found := pod.NodeSelector[key]; found && own != n.selector[key] {
			return "admission would refuse this one for its nodeSelector " + label{key, own}.String()
		}
	}
	admitted := *pod
	admitted.NodeSelector = k8slabels.Merge(n.selector, pod.NodeSelector)
	if pod.Satisfiable() && !admitted.Satisfiable() {
		return "no node could also meet this one's node constraints"
	}
	return ""
}
