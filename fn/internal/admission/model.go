package admission

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
)

// model is a config as the templates in cel/ take it.
type model struct {
	Top                scope
	Rules              []scope
	OptedOut, WithData []string
	MayLeaveData       []selector
	Overrides, Fails   bool
	ConflictAnnotation string

	Migrations schedule.Migrations
	// These have the new key for each old one: of all labels, of those that tell the same nodes apart as before, and of taints.
	NewKeys, OneToOneKeys, NewTaintKeys map[string]string
	// Renames are the old labels that keep their values. Complete has all the old values of each complete mapping, in order.
	Renames  []string
	Complete map[string][]string

	// The last two are what the rules ask for that single out a pod with a device.
	Nodes, DefaultNodes, DeviceNodes, DeviceDefaults nodeChain
	RemovedLabels                                    chain
	Preferred, Tolerations, Spread                   field
	PodAffinities                                    []podAffinity
	Names                                            []field
}

func newModel(config *policy.Policy) *model {
	m := &model{
		Top: newScope(config.Scope), MayLeaveData: accepted(config.Accept, finding.NodeLocalData),
		Overrides: config.OnConflict == schedule.Override, Fails: config.OnConflict == schedule.Fail,
	}
	m.Top.Title = "the top level"
	m.Top.NarrowsAgent = append(m.Top.NarrowsAgent, accepted(config.Accept, finding.DaemonSetNarrowed)...)
	m.addMigrations(config.Migrations)
	layers := []layer{{config.Base, m.Top}}
	for i := range config.Rules {
		m.Rules = append(m.Rules, newRuleScope(i, &config.Rules[i]))
		layers = append(layers, layer{config.Rules[i].Layer, m.Rules[i]})
	}
	m.addLists(layers)
	m.addNodes(layers)
	return m
}

func (m *model) addMigrations(migrations schedule.Migrations) {
	m.Migrations = migrations
	m.NewKeys, m.OneToOneKeys, m.NewTaintKeys = map[string]string{}, map[string]string{}, map[string]string{}
	m.Complete = map[string][]string{}
	for _, label := range migrations.Labels {
		m.NewKeys[label.From] = label.To
		switch {
		case label.IsRename():
			m.Renames = append(m.Renames, label.From)
			m.OneToOneKeys[label.From] = label.To
		case label.Complete:
			m.Complete[label.From] = slices.Sorted(maps.Keys(label.Values))
			m.OneToOneKeys[label.From] = label.To
		}
	}
	for _, taint := range migrations.Taints {
		m.NewTaintKeys[taint.From] = taint.To
	}
}

func (m *model) addLists(layers []layer) {
	newField := func(name string, f schedule.Field, isMigrated bool) field {
		isName := f.Shape() == schedule.TextShape
		result := field{
			Name: name, Key: f.Path()[len(f.Path())-1], Overrides: m.Overrides, isMigrated: isMigrated,
			IsWeighted: f == schedule.PreferredPods || f == schedule.PreferredAntiPods,
			Wanted:     chain{Name: "wanted", hasStrings: isName},
			Defaults:   chain{Name: "defaults", hasStrings: isName},
			Removed:    chain{Name: "removed", hasStrings: true},
		}
		for _, l := range layers {
			result.add(l, f)
		}
		return result
	}
	hasRenames := len(m.OneToOneKeys) > 0
	m.Tolerations = newField("tolerations", schedule.Tolerations, len(m.NewTaintKeys) > 0)
	m.Spread = newField("spread", schedule.Spread, hasRenames)
	m.Preferred = newField("preferred", schedule.PreferredNodes, false)
	m.Preferred.Wanted.Name, m.Preferred.Defaults.Name = "preferredWanted", "preferredDefaults"
	m.RemovedLabels = m.Preferred.Removed
	m.PodAffinities = []podAffinity{
		{"podAffinity", []field{newField("requiredPods", schedule.RequiredPods, hasRenames), newField("preferredPods", schedule.PreferredPods, hasRenames)}},
		{"podAntiAffinity", []field{newField("requiredAntiPods", schedule.RequiredAntiPods, hasRenames), newField("preferredAntiPods", schedule.PreferredAntiPods, hasRenames)}},
	}
	for _, f := range []schedule.Field{schedule.PriorityClassName, schedule.SchedulerName, schedule.RuntimeClassName} {
		m.Names = append(m.Names, newField(f.Key(), f, false))
	}
}

func (m *model) addNodes(layers []layer) {
	for name, c := range map[string]*nodeChain{"wanted": &m.Nodes, "defaults": &m.DefaultNodes, "deviceWanted": &m.DeviceNodes, "deviceDefaults": &m.DeviceDefaults} {
		c.Name, c.Pairs.Name = name, name
	}
	for _, l := range layers {
		s := step{Layer: l.Title, When: l.decidesNodes(), Removes: l.Remove.NodeLabels}
		m.Nodes.add(s, l.Constraints)
		m.DefaultNodes.add(s, l.Defaults)
		if l.Variable != "" && len(l.MovesDevice) > 0 {
			s.When = l.matches() + "MovesDevice"
			m.DeviceNodes.add(s, l.Constraints)
			m.DeviceDefaults.add(s, l.Defaults)
		}
	}
}

// Fields are all but the node constraints.
func (m *model) Fields() []field {
	return slices.Concat([]field{m.Preferred, m.Tolerations, m.Spread}, m.PodAffinities[0].Lists, m.PodAffinities[1].Lists, m.Names)
}

// NameField is the one field of a node that a term can ask about.
func (*model) NameField() string { return metav1.ObjectNameField }

// Protected are the labels on which a config gives way even under override.
func (*model) Protected() []string { return []string{corev1.LabelArchStable, corev1.LabelOSStable} }

// ControllerLabels are those that controllers add to a pod's template. With them, a pod might select only itself.
func (*model) ControllerLabels() []string {
	return []string{
		"pod-template-hash", "rollouts-pod-template-hash", "controller-revision-hash", "statefulset.kubernetes.io/pod-name",
		"apps.kubernetes.io/pod-index", "job-name", "controller-uid", "batch.kubernetes.io/job-name", "batch.kubernetes.io/controller-uid",
		"batch.kubernetes.io/job-completion-index",
	}
}

// VolatileFolders is a pattern for the paths that hold no data.
func (*model) VolatileFolders() string {
	return "^(" + strings.Join(policy.VolatileFolders, "|") + ")(/|$)"
}

// Twins has the name by which conflicts know a label, where that is another. The name field sorts first, as in package schedule.
func (m *model) Twins() map[string]string {
	twins := maps.Clone(schedule.BetaLabels)
	if slices.Contains(slices.Concat(m.Nodes.keys, m.DefaultNodes.keys), metav1.ObjectNameField) {
		twins[metav1.ObjectNameField] = "." + metav1.ObjectNameField
	}
	return twins
}

// Labels are those that the config requires, by the names in Twins and in order.
func (m *model) Labels() []string {
	labels, twins := slices.Concat(m.Nodes.keys, m.DefaultNodes.keys), m.Twins()
	for i, key := range labels {
		if twin, found := twins[key]; found {
			labels[i] = twin
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(labels)))
}

// PinLabels are the labels that tell single nodes apart, although their names do not say so.
func (m *model) PinLabels() []string {
	var labels []string
	for _, migration := range m.Migrations.Labels {
		for _, key := range []string{migration.From, migration.To} {
			if m.isPin(key) && !hostLabel().MatchString(key) {
				labels = append(labels, key)
			}
		}
	}
	return labels
}

var hostLabel = lazyPattern(`(?i)(^|/)(host|node)name$`)

// PinPattern matches the labels whose names say that they tell single nodes apart, and the name field.
func (*model) PinPattern() string { return hostLabel().String() + `|^[.]?metadata[.]name$` }

// OtherPins are the labels beside the hostname by which the config names single nodes.
func (m *model) OtherPins() []string {
	return slices.DeleteFunc(m.Labels(), func(key string) bool { return key == corev1.LabelHostname || !m.isPin(key) })
}

func (m *model) isPin(key string) bool {
	return len(m.Migrations.PinsOf(&schedule.Placement{NodeSelector: map[string]string{key: "node"}})) > 0
}

// IsPlain reports whether the template plainNodes is enough.
func (m *model) IsPlain() bool {
	return !m.Nodes.HasTerms && !m.DefaultNodes.HasTerms && len(m.RemovedLabels.Steps) == 0 && !m.MovesDevice() &&
		!slices.ContainsFunc(slices.Concat(m.Nodes.keys, m.DefaultNodes.keys), m.isPin)
}

func (m *model) MovesDevice() bool {
	return m.Overrides && len(m.DeviceNodes.Steps)+len(m.DeviceDefaults.Steps) > 0
}

func (m *model) ContestsProtected() bool {
	return slices.ContainsFunc(m.Protected(), func(label string) bool { return slices.Contains(m.Nodes.keys, label) })
}

// DefaultsMayConflict reports whether anything could rule out a default label that the pod does not name.
func (m *model) DefaultsMayConflict() bool {
	return m.DefaultNodes.HasTerms || slices.ContainsFunc(m.DefaultNodes.keys, schedule.IsOSLabel)
}

// MayNarrow reports whether the config could keep a pod off a node.
func (m *model) MayNarrow() bool {
	return len(m.Nodes.Steps)+len(m.DefaultNodes.Steps)+len(m.Tolerations.Removed.Steps) > 0
}

func (m *model) IsNarrow() bool { return m.Top.IsNarrow() || len(m.OptedOut) > 0 }

func (m *model) EditsNodes() bool {
	return len(m.NewKeys)+len(m.Nodes.Steps)+len(m.DefaultNodes.Steps) > 0 || m.Preferred.IsEdited()
}

func (m *model) EditsAffinity() bool {
	return m.EditsNodes() || slices.ContainsFunc(m.PodAffinities, podAffinity.IsEdited)
}

func (m *model) Edits() bool {
	return m.EditsNodes() || slices.ContainsFunc(m.Fields(), field.IsEdited)
}
