package schedule

import (
	"maps"
	"math"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Pins say which single nodes a pod is tied to. They have the values that the pod allows, by the key of each label
// that names a node. All three ways to give a node's own name stand under its hostname.
type Pins map[string][]string

// PinsOf finds the pins that hold on every node that the pod allows.
func (m Migrations) PinsOf(p *Placement) Pins {
	pins := Pins{}
	for i, alternative := range p.demand("").alternatives() {
		own := m.pinsIn(alternative)
		if i == 0 {
			pins = own
		}
		for key := range pins {
			pins[key] = asSet(slices.Concat(pins[key], own[key]))
			if own[key] == nil {
				delete(pins, key)
			}
		}
	}
	if p.NodeName != "" {
		pins[corev1.LabelHostname] = asSet(append(pins[corev1.LabelHostname], p.NodeName))
	}
	return pins
}

func (m Migrations) pinsIn(c conjunction) Pins {
	pins := Pins{}
	for key, onKey := range c {
		listing := slices.IndexFunc(onKey, func(r requirement) bool { return r.operator == corev1.NodeSelectorOpIn })
		if listing < 0 || !m.namesNode(key) {
			continue
		}
		if key == nodeNameField {
			key = corev1.LabelHostname
		}
		allowed := except(onKey[listing].values, func(value string) bool { return !allHold(onKey, label{value, true}) })
		// A node's name may differ from its hostname, and a pod may give both.
		pins[key] = asSet(slices.Concat(pins[key], allowed))
	}
	return pins
}

const nodeNameField = fieldPrefix + metav1.ObjectNameField

// namesNode reports whether a label tells single nodes apart. Its name says so, or a mapping puts its values into groups.
func (m Migrations) namesNode(key string) bool {
	for _, migration := range m.Labels {
		if migration.From == key && !migration.isOneToOne() || migration.To == key && migration.isOneToOne() && isHostLabel(migration.From) {
			return true
		}
	}
	return key == nodeNameField || isHostLabel(key)
}

// isHostLabel is true for kubernetes.io/hostname, and for the likes of k3s.io/hostname and openebs.io/nodename.
func isHostLabel(key string) bool {
	name := key[strings.LastIndexByte(key, '/')+1:]
	return strings.EqualFold(name, "hostname") || strings.EqualFold(name, "nodename")
}

// AreKeptBy reports whether a pod with the other pins is still tied to these nodes, or to some of them.
func (p Pins) AreKeptBy(others Pins) bool {
	fewest := math.MaxInt
	for _, values := range p {
		fewest = min(fewest, len(values))
	}
	for key, values := range others {
		if len(values) <= fewest && len(minus(values, p[key])) == 0 {
			return true
		}
	}
	return len(p) == 0
}

// String spells the pins as kubectl -l does.
func (p Pins) String() string {
	var texts []string
	for _, key := range slices.Sorted(maps.Keys(p)) {
		texts = append(texts, describeRequirement(corev1.NodeSelectorRequirement{Key: key, Operator: corev1.NodeSelectorOpIn, Values: p[key]}))
	}
	return List(texts)
}
