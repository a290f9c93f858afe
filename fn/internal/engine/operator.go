package engine

import (
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
	"github.com/setscheduling/set-scheduling/fn/internal/yamltree"
)

// adapt cuts a plan down to what this pod can take, and says what it cannot.
func (p *pod) adapt(plan schedule.Plan) schedule.Plan {
	if entry := p.site.Pod; p.layout != podSpecLayout || entry.Shadows || len(entry.Blocked)+len(entry.Exclusive) > 0 {
		plan = p.adaptToOperator(plan)
	}
	if needing := plan.NeedsOwnPods(); needing != 0 {
		var known bool
		if p.facts.OwnPods, known = p.ownPods(); !known || needing.Has(schedule.Spread) && p.undecided(p.input, "kind") {
			p.frozen |= needing
		}
	}
	return p.adaptToTemplate(plan)
}

func (p *pod) adaptToOperator(plan schedule.Plan) schedule.Plan {
	entry, taken := p.site.Pod, p.layout.taken
	if selector := p.widerSelector(p.root); selector != nil {
		plan = plan.Given(selector)
	}
	if plan.Adds().Has(schedule.NodeSelector) && !taken.Has(schedule.NodeSelector) && taken.Has(schedule.RequiredNodes) && !entry.Partial {
		plan = plan.SelectorAsAffinity()
	}
	if entry.Shadows {
		taken &= p.filledUnits()
	}
	lacking := plan.Adds() &^ taken
	if p.facts.Daemon {
		lacking &^= schedule.Spread.Set()
	}
	switch {
	case entry.Partial:
	case entry.Shadows:
		p.reportShadowed(lacking)
	case lacking != 0:
		p.report(finding.New(finding.UnsupportedField, "the kind has no place for %s, which the pod goes without; use a rule to exempt it", partsOf(lacking)), p.site.Object)
	}
	for f := range (plan.Reach() & taken).All() {
		if path := p.barredBy(f); path != "" {
			if taken &^= f.Set(); plan.Adds().Has(f) {
				p.report(finding.New(finding.UnsupportedField, "%s: left alone, as the operator would not apply it rightly while %s is set; set it by hand, or exempt the pod with a rule", f, path), p.pathOf(f))
			}
		}
	}
	return plan.Only(taken)
}

// reportShadowed warns of a rule for this pod alone, in fields that it leaves to a wider level.
func (p *pod) reportShadowed(lacking schedule.Fields) {
	if p.widest == nil || p.widest.plan == nil {
		return
	}
	if own := lacking & p.plan.plan.Differences(&p.widest.plan.plan); own != 0 {
		p.report(finding.New(finding.UnsupportedField, "%s comes from %s, so this pod cannot get its own; set the field here first, or select that component",
			partsOf(own), p.widest.site.Object), p.site.Object)
	}
}

// filledUnits are the fields that the pod sets itself, or that belong to something that it does.
func (p *pod) filledUnits() schedule.Fields {
	var filled schedule.Fields
	object := p.root.At(p.site.Object)
	for f, at := range p.layout.places {
		if !object.Get(at.keys[:at.unit]...).IsEmpty() {
			filled |= f.Set()
		}
	}
	return filled
}

// barredBy returns the path of what keeps a field from being edited here, or "".
func (p *pod) barredBy(f schedule.Field) string {
	for _, paths := range []map[string]string{p.site.Pod.Exclusive, p.site.Pod.Blocked} {
		if path := sites.ForField(paths, f.Part()); path != "" && sites.IsSet(p.root, path) {
			return path
		}
	}
	return ""
}

// widerSelector is the nodeSelector of a wider level that forbids one here, or nil.
func (p *pod) widerSelector(root *yamltree.Node) map[string]string {
	path := p.site.Pod.Exclusive[schedule.NodeSelector.Part()]
	if path == "" {
		return nil
	}
	var selector map[string]string
	for key, value := range root.Get(sites.Keys(path)...).Entries() {
		if selector == nil {
			selector = map[string]string{}
		}
		selector[key.Value] = value.Text()
	}
	return selector
}

// untouchable are the fields that not even a conflict or a removal may change.
func (p *pod) untouchable() schedule.Fields {
	fields := p.frozen
	for f := range p.layout.taken.All() {
		if len(p.site.Pod.Blocked) > 0 && p.barredBy(f) != "" {
			fields |= f.Set()
		}
	}
	return fields
}

func (p *pod) reportFeatureFlags(gained schedule.Fields) {
	var flags []string
	for f := range gained.All() {
		if flag := sites.ForField(p.site.Pod.FeatureFlags, f.Part()); flag != "" && !slices.Contains(flags, flag) {
			flags = append(flags, flag)
		}
	}
	if len(flags) > 0 {
		p.report(finding.New(finding.FeatureFlag, "the operator refuses the resource unless these flags are on: %s; turn them on before you apply it", strings.Join(flags, ", ")), p.site.Object)
	}
}

func partsOf(fields schedule.Fields) string {
	var parts []string
	for f := range fields.All() {
		parts = append(parts, f.Part())
	}
	return strings.Join(slices.Compact(parts), ", ")
}
