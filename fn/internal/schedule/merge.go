package schedule

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
)

// merger adds a config's constraints to a pod's own.
type merger struct {
	policy Policy
	// protects keeps a pod's OS, architecture and critical priority class. It is off between a config's layers.
	protects bool
	// os is the pod's spec.os.name.
	os         string
	migrations Migrations
	notes      []Note
}

func (m *merger) merge(own, config Placement) (Placement, error) {
	if wanted := config.demand(""); !wanted.isZero() {
		merged, err := m.mergeNodes(own.demand(m.os), wanted)
		if err != nil {
			return own, err
		}
		own.NodeSelector = merged.selector
		own.Required = merged.terms
	}
	own.Tolerations = mergeList(m, Tolerations, tolerationKind, own.Tolerations, config.Tolerations)
	own.Preferred = mergeList(m, PreferredNodes, preferredKind, own.Preferred, config.Preferred)
	own.PodAffinity = m.mergePodTerms(RequiredPods, PreferredPods, own.PodAffinity, config.PodAffinity)
	own.PodAntiAffinity = m.mergePodTerms(RequiredAntiPods, PreferredAntiPods, own.PodAntiAffinity, config.PodAntiAffinity)
	own.Spread = mergeList(m, Spread, spreadKind, own.Spread, config.Spread)

	for f := range (config.Filled() & names).All() {
		*own.name(f) = m.mergeName(f, *own.name(f), *config.name(f))
	}
	return own, nil
}

// configWins notes a conflict, and reports whether the config's side wins.
func (m *merger) configWins(field Field, own, config string, protected bool, keys ...string) bool {
	var note Note
	switch {
	case m.policy == Fail:
		note = newNote(finding.Conflict, field,
			"%s: the workload's %s conflicts with the config's %s; change one, or set onConflict to override or keep",
			field, own, config)
	case m.policy == Keep:
		note = newNote(finding.Kept, field, "%s: kept the workload's %s, not the config's %s", field, own, config)
	case protected && m.protects:
		note = newNote(finding.Protected, field,
			"%s: kept the workload's %s, not the config's %s, as the pod depends on it; exclude the workload, or name it in remove",
			field, own, config)
	default:
		note = newNote(finding.Overridden, field,
			"%s: replaced the workload's %s with the config's %s; to keep it, exclude the workload or set onConflict to keep",
			field, own, config)
	}
	note.own, note.config = own, config
	m.notes = append(m.notes, note.about(keys...))
	return note.Code == finding.Overridden
}

func (m *merger) mergeNodes(own, config demand) (demand, error) {
	// Each round takes a requirement from one side, so there are no more rounds than requirements.
	for range own.size() + config.size() {
		keys, protected := m.contested(m.migrations.asOneLabel(own), m.migrations.asOneLabel(config))
		if len(keys) == 0 {
			break
		}
		names := m.migrations.withOldKeys(keys)
		field := RequiredNodes
		if slices.ContainsFunc(names, demand{selector: own.selector, os: own.os}.names) {
			field = NodeSelector
		}
		contested := m.migrations.hasKeyByEitherName(keys)
		if m.configWins(field, List(own.on(names)), List(config.on(names)), protected, names...) {
			own = own.without(contested)
		} else {
			config = config.without(contested)
		}
	}
	merged, err := own.intersect(config)
	if !m.protects {
		merged = merged.withDeadTermsNarrowed(config.terms)
	}
	return m.migrations.withoutCrossedTerms(merged, own), err
}

// contested returns the keys of the next conflict to resolve, and whether the pod's side of it is protected.
func (m *merger) contested(own, config demand) (keys []string, protected bool) {
	if m.policy != Override || !m.protects {
		return own.conflicts(config), false
	}
	// The config gives way on OS and architecture only if overriding the rest would not be enough.
	keys = own.cheapestConflict(config, func(a, b []string) int {
		return cmp.Or(fewerKeys(protectedAmong(a), protectedAmong(b)), fewerKeys(a, b))
	})
	if kept := protectedAmong(keys); len(kept) > 0 {
		return kept, true
	}
	return keys, false
}

func protectedAmong(keys []string) []string {
	return except(keys, func(key string) bool { return !isProtected(key) })
}

// mergeList appends the config's entries that the pod lacks. One that wins a conflict replaces the pod's in its place.
func mergeList[T any](m *merger, field Field, kind entryKind[T], own, config []T) []T {
	if len(config) == 0 {
		return own
	}
	merged := append(make([]T, 0, len(own)+len(config)), own...)
	first := make(map[string]int, len(own))
	for i, entry := range slices.Backward(own) {
		first[kind.identity(entry)] = i
	}
	for _, entry := range config {
		identity := kind.identity(entry)
		i, found := first[identity]
		switch {
		case !found:
			first[identity] = len(merged)
			merged = append(merged, entry)
		case kind.content(merged[i]) == kind.content(entry):
			// The pod has it already.
		case m.configWins(field, kind.describe(merged[i]), kind.describe(entry), false):
			merged[i] = entry
		}
	}
	return merged
}

func (m *merger) mergePodTerms(required, preferred Field, own, config PodTerms) PodTerms {
	return PodTerms{
		Required:  mergeList(m, required, podTermKind, own.Required, config.Required),
		Preferred: mergeList(m, preferred, weightedPodTermKind, own.Preferred, config.Preferred),
	}
}

func (m *merger) mergeName(field Field, own, config string) string {
	if own == config {
		return own
	}
	critical := field == PriorityClassName && (own == "system-cluster-critical" || own == "system-node-critical")
	if isUnset(field, own) || m.configWins(field, own, config, critical) {
		return config
	}
	return own
}

func isUnset(field Field, name string) bool {
	return name == "" || field == SchedulerName && name == corev1.DefaultSchedulerName
}
