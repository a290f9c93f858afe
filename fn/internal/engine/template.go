package engine

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/config"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// findFrozen finds the fields whose presence or entries the template decides.
// A nodeSelector or toleration that only has an expression for a value can still be added to.
func (p *pod) findFrozen() {
	if !p.template.HasExpressions() {
		return
	}
	for f := range p.layout.taken.All() {
		path := p.pathOf(f)
		if p.template.Decides(p.input, path, len(p.site.Base)) || p.template.Opaque(p.input.At(path)) && !p.keysAreKnown(f) {
			p.frozen |= f.Set()
		}
	}
	for _, f := range []schedule.Field{schedule.NodeSelector, schedule.Tolerations} {
		if slices.ContainsFunc(p.opaqueKeys(f), func(key string) bool { return p.config.Migrations.Concerns(f, key) }) {
			p.frozen |= f.Set()
		}
	}
	// A priority that cannot be removed must keep its class.
	for _, f := range []schedule.Field{schedule.Priority, schedule.PreemptionPolicy} {
		if p.frozen.Has(f) && p.input.At(p.pathOf(f)) != nil {
			p.frozen |= schedule.PriorityClassName.Set()
		}
	}
}

// keyed yields the key and the rest of each entry of a nodeSelector or a list of tolerations.
func (p *pod) keyed(f schedule.Field, visit func(key, entry *yamltree.Node)) {
	if !p.layout.taken.Has(f) {
		return
	}
	value := p.input.At(p.pathOf(f))
	for key, entry := range value.Entries() {
		visit(key, entry)
	}
	for _, entry := range value.Items() {
		visit(entry.Get("key"), entry)
	}
}

func (p *pod) keysAreKnown(f schedule.Field) bool {
	value := p.input.At(p.pathOf(f))
	known := f == schedule.NodeSelector && value.IsMapping() || f == schedule.Tolerations && value.IsSequence()
	p.keyed(f, func(key, entry *yamltree.Node) {
		known = known && !p.template.Opaque(key) && (key != nil || !p.template.Opaque(entry))
	})
	return known
}

// opaqueKeys are the keys of the entries that have an expression in them.
func (p *pod) opaqueKeys(f schedule.Field) []string {
	var keys []string
	p.keyed(f, func(key, entry *yamltree.Node) {
		if p.template.Opaque(entry) {
			keys = append(keys, key.Text())
		}
	})
	return keys
}

// adaptToTemplate takes the frozen fields out of a plan, and says which of them would have to change.
func (p *pod) adaptToTemplate(plan schedule.Plan) schedule.Plan {
	if !p.template.HasExpressions() {
		return plan
	}
	if slices.ContainsFunc(p.opaqueKeys(schedule.NodeSelector), plan.ConcernsLabel) {
		p.frozen |= schedule.NodeSelector.Set()
	}
	if slices.ContainsFunc(p.opaqueKeys(schedule.Tolerations), plan.ConcernsTaint) {
		p.frozen |= schedule.Tolerations.Set()
	}
	if p.template.Opaque(p.input.At(p.site.Object).Get("os")) && plan.ConcernsLabel(corev1.LabelOSStable) {
		p.frozen |= schedule.NodeConstraints
	}
	// A conflict with one that is frozen cannot be settled, so the other must not gain the config's side.
	if p.frozen&schedule.NodeConstraints != 0 && plan.ConflictsWith(&p.out, p.facts) {
		p.frozen |= schedule.NodeConstraints
	}
	reach := plan.Reach()
	if p.facts.Daemon {
		reach &^= schedule.Spread.Set()
	}
	for f := range p.frozen.All() {
		path := p.pathOf(f)
		if reach.Has(f) || p.layout.taken.Has(f) && p.config.Migrations.NamedIn(f, p.template.SourceOf(p.input, path)) {
			p.report(finding.New(finding.Templated, "%s: left alone, as a template expression or condition decides it; edit it by hand, or run on the template's output", f), path)
		}
	}
	return plan.Only(^p.frozen)
}

// doubt names what a template leaves open about whether the pod is to get constraints, or returns "".
func (p *pod) doubt(chosen choice) string {
	switch {
	case p.skipIsTemplated():
		return "whether it opts out"
	case chosen.verdict == config.Maybe:
		return "whether a selector matches it"
	case p.record.templated && p.selection.hasConstraints:
		return "the annotations, where the record would go"
	default:
		return ""
	}
}

func (p *pod) skipIsTemplated() bool {
	return p.template.HasExpressions() && p.skips(metadataPath).Or(p.skips(p.site.Metadata())) == config.Maybe
}

// nodesAreKnown reports whether the template leaves no doubt about which nodes the pod fits.
func (p *pod) nodesAreKnown() bool {
	deciding := schedule.NodeConstraints | schedule.Tolerations.Set() | schedule.NodeName.Set()
	return !p.template.HasExpressions() || p.frozen&deciding == 0 && len(p.opaqueKeys(schedule.NodeSelector))+len(p.opaqueKeys(schedule.Tolerations)) == 0
}

// operatingSystem is that of the pod as it is by now, for selectors.
func (p *pod) operatingSystem() string {
	if !p.selection.selective {
		return ""
	}
	if p.template.HasExpressions() {
		open := p.frozen&schedule.NodeConstraints != 0 || slices.ContainsFunc(p.opaqueKeys(schedule.NodeSelector), schedule.IsOSLabel)
		if p.known(p.site.Object.Child("os", "name")) == config.Unknown || open && p.facts.OS == "" {
			return config.Unknown
		}
	}
	return p.out.OS(p.facts.OS)
}

// kindsDiffer reports whether the branches of a template give kinds whose pods are not all where the last one's are.
func (r *resource) kindsDiffer() bool {
	if !r.template.HasExpressions() || r.input.Count("kind") < 2 {
		return false
	}
	paths := map[string]bool{}
	last, _ := r.input.Entry("kind")
	for key, kind := range r.input.Entries() {
		if key.Value != "kind" || key != last && r.template.SameBranch(key, last) {
			continue
		}
		path := ""
		if entry := r.builtIn(kind.Text()); entry != nil && len(entry.Pods) > 0 {
			path = entry.Pods[0].Path
		} else if r.entry != nil && (entry == nil || key == last) {
			path = r.entry.Pods[0].Path
		}
		paths[path] = true
	}
	return len(paths) > 1
}
