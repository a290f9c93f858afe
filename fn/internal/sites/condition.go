package sites

import (
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/catalog"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// always stands in Computed in place of a path.
const always = "always"

// isOff reports whether the resource's settings mean that there is no such pod.
func (p *PodEntry) isOff(root *yamltree.Node) bool {
	isOn := func(condition string) bool { return IsOn(root, condition) }
	isOff := func(condition string) bool { return !IsOn(root, condition) }
	return slices.ContainsFunc(p.WhenSet, isOff) || slices.ContainsFunc(p.UnlessSet, isOn) || anyMatches(root, p.Unless)
}

// IsDaemon reports whether one such pod of the resource runs on each node.
func (p *PodEntry) IsDaemon(root *yamltree.Node) bool {
	return p.Daemon || anyMatches(root, p.DaemonWhen)
}

// Computes reports whether the operator makes a default for a field of the resource that cannot be written out.
func (p *PodEntry) Computes(root *yamltree.Node, name string) bool {
	condition := ForField(p.Computed, name)
	return condition == always || condition != "" && IsOn(root, condition)
}

// IsSet reports whether any node at a pattern is not empty.
func IsSet(root *yamltree.Node, pattern string) bool {
	return anyAt(root, pattern, func(n *yamltree.Node) bool { return !n.IsEmpty() })
}

// IsOn reports whether any node at a pattern is there and not false. Operators take {} for "on, with the defaults".
// After "=" the condition lists the values that count, with "|" between them.
func IsOn(root *yamltree.Node, condition string) bool {
	pattern, values, hasValues := strings.Cut(condition, "=")
	return anyAt(root, pattern, func(n *yamltree.Node) bool {
		if hasValues {
			return slices.Contains(strings.Split(values, "|"), n.Text())
		}
		isFalse := n.Type() == yamltree.Boolean && !n.Bool()
		return !n.IsNull() && !isFalse
	})
}

// When is one condition of a Case.
type When struct {
	Negated bool
	// Kind is set if the condition is about any input of that kind, and not about the pod's resource.
	Kind      string
	Condition string
}

// ParseWhen reads a condition with its optional "!" and "Kind:".
func ParseWhen(text string) When {
	condition, negated := strings.CutPrefix(text, "!")
	if kind, rest, hasKind := strings.Cut(condition, ":"); hasKind && !strings.ContainsAny(kind, ".=") {
		return When{Negated: negated, Kind: kind, Condition: rest}
	}
	return When{Negated: negated, Condition: condition}
}

func anyAt(root *yamltree.Node, pattern string, holds func(*yamltree.Node) bool) bool {
	found := false
	search := Search{intoText: true}
	search.walk(root, nil, stepsOf(pattern), "", func(n *yamltree.Node, _ yamltree.Path, _ string) {
		found = found || holds(n)
	})
	return found
}

// anyMatches reports whether one of the paths leads to its value.
func anyMatches(root *yamltree.Node, values map[string]string) bool {
	for path, value := range values {
		n := root.Get(catalog.Keys(path)...)
		if n != nil && n.Text() == value {
			return true
		}
	}
	return false
}
