// Package chart knows which values of a Helm chart place which of its pods.
//
// An Entry describes a chart. With a release's values it gives an Installation, which predicts what each pod
// renders to, and works out the values that make the pods render to something else. Nothing here runs Helm.
package chart

import (
	"slices"
	"strconv"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/catalog"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Entry says which pods a chart renders, and which values place them.
type Entry struct {
	// Chart is the name in Chart.yaml.
	Chart string `json:"chart"`
	// Version is the version of the chart that the entry was made from. It is for the reader.
	Version string `json:"version,omitempty"`
	// Since is the first version that the entry is for. The default is the chart's first.
	Since string `json:"since,omitempty"`
	// Before is the first version that the entry is no longer for. The default is none.
	Before string `json:"before,omitempty"`
	// Defaults are the chart's own values at the paths that the pods name.
	Defaults *yamltree.Node `json:"defaults,omitempty"`
	// Pods are the pods that the chart can render. None means that it renders no pod.
	Pods []Template `json:"pods"`

	// isOutdated is set if the release has a later version than any that the built-in entry was compared on.
	isOutdated bool
}

// Template is one pod that a chart can render. Of several with one component, the first that is on counts.
type Template struct {
	// Component is what selectors and findings call the pod. With each, the default is the key or the item's name.
	Component string `json:"component,omitempty"`
	// APIVersion is that of the resource that holds the pod. The kinds of Kubernetes itself need none.
	APIVersion string `json:"apiVersion,omitempty"`
	// Kind is that of the resource that holds the pod.
	Kind string `json:"kind,omitempty"`
	// Files are the chart's templates that render the pod. They are left alone where values.yaml reaches the pod.
	Files []string `json:"files,omitempty"`
	// Each is the path of a map or list with one pod for each member. In the pod's other paths, "*" is the member.
	Each string `json:"each,omitempty"`
	// When lists what must all hold for the pod to be on: "path", "!path", "path=a|b" or "path!=a|b".
	When []Condition `json:"when,omitempty"`
	// Indirect means that the chart does not render the pod, but passes its values on to a controller that makes it.
	Indirect bool `json:"indirect,omitempty"`
	// Shadows means that a field set here replaces a wider level's, so only fields that are set are edited.
	Shadows bool `json:"shadows,omitempty"`
	// HostPaths are the folders of the node that a DaemonSet mounts, which may show it to be a node agent.
	HostPaths []string `json:"hostPaths,omitempty"`
	// Seed gives values by path. One that is absent is written first when a field below it is written.
	Seed map[string]*yamltree.Node `json:"seed,omitempty"`
	// Fields says where each field of the pod comes from. The chart never sets one that is not listed.
	Fields map[string]Source `json:"fields,omitempty"`
	// Cases replace the kind or some of the fields while their conditions hold. The later wins.
	Cases []Case `json:"cases,omitempty"`
}

// IsReached reports whether any value feeds a field of the pod.
func (t *Template) IsReached() bool {
	for _, source := range t.Fields {
		if len(source.From) > 0 {
			return true
		}
	}
	return false
}

// Case is what a switch changes about a pod.
type Case struct {
	// When lists what must all hold.
	When []Condition `json:"when"`
	// Kind replaces the pod's kind.
	Kind string `json:"kind,omitempty"`
	// Fields replace the pod's fields of the same names.
	Fields map[string]Source `json:"fields,omitempty"`
}

// Source says how a chart makes one field of a pod.
type Source struct {
	// From lists the paths of the values that feed the field. The first that is not empty wins.
	From []string `json:"from,omitempty"`
	// Merge means that all of those values apply. Lists are joined, and in maps the first wins key by key.
	Merge bool `json:"merge,omitempty"`
	// EmptyWins means that a value written as {} or [] wins too, and so hides the later ones.
	EmptyWins bool `json:"emptyWins,omitempty"`
	// AsText means that the values are text, as in "key:value; ..." for labels and "key=value:NoSchedule; ..." for tolerations.
	AsText bool `json:"asText,omitempty"`
	// Ignores lists the parts of an affinity value that the chart does not pass on.
	Ignores []string `json:"ignores,omitempty"`
	// Fixed is what the chart adds to the values.
	Fixed *yamltree.Node `json:"fixed,omitempty"`
	// Implied is what the chart applies while the values are empty.
	Implied *yamltree.Node `json:"implied,omitempty"`
	// Computed means that what the chart applies while the values are empty is not known, so they stay empty.
	Computed bool `json:"computed,omitempty"`
	// Opaque means that what the chart makes of the values is not known, so none of them is written.
	Opaque bool `json:"opaque,omitempty"`
}

// Condition tests one value. "path" holds where a template's "if" would, and "!path" where it would not.
// "path=a|b" holds if the value is one of those texts, and "path!=a|b" if it is none of them.
type Condition string

// parse takes a condition apart. There are no texts if it is about the value's truth.
func (c Condition) parse() (path string, negated bool, texts []string) {
	left, right, compares := strings.Cut(string(c), "=")
	if !compares {
		path, negated = strings.CutPrefix(left, "!")
		return path, negated, nil
	}
	path, negated = strings.CutSuffix(left, "!")
	return path, negated, strings.Split(right, "|")
}

func (c Condition) holds(values *yamltree.Node, member yamltree.Path) bool {
	path, negated, texts := c.parse()
	value := values.At(catalog.Path(path, member))
	if texts == nil {
		return IsTrue(value) != negated
	}
	text := value.Text()
	if value.Type() == yamltree.Boolean {
		text = strconv.FormatBool(value.Bool())
	}
	return slices.Contains(texts, text) != negated
}

// AllHold reports whether values, which include the chart's defaults, meet every condition.
// A "*" in a path stands for the last step of member.
func AllHold(conditions []Condition, values *yamltree.Node, member yamltree.Path) bool {
	return !slices.ContainsFunc(conditions, func(c Condition) bool { return !c.holds(values, member) })
}

// IsTrue reports whether a Go template's "if" takes a value as true.
func IsTrue(value *yamltree.Node) bool {
	switch value.Type() {
	case yamltree.Boolean:
		return value.Bool()
	case yamltree.Integer, yamltree.Float:
		number, err := strconv.ParseFloat(value.Value, 64)
		return err != nil || number != 0
	default:
		return !IsBlank(value)
	}
}
