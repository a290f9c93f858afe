package engine

import (
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
)

// adapt cuts a plan down to what this pod can take, and says what it cannot. It also returns the fields that may change.
func (p *pod) adapt(plan schedule.Plan) (schedule.Plan, schedule.Fields) {
	editable := schedule.AllFields
	if entry := p.site.Pod; p.layout != podSpecLayout || entry.Shadows || len(entry.Blocked)+len(entry.Exclusive) > 0 {
		plan, editable = p.adaptToOperator(plan)
	}
	if needing := plan.NeedsOwnPods(); needing != 0 {
		var known bool
		if p.facts.OwnPods, known = p.ownPods(); !known {
			p.frozen |= needing
		}
	}
	if plan.Adds().Has(schedule.Spread) && p.undecided(p.input, "kind") { // It may be a DaemonSet.
		p.frozen |= schedule.Spread.Set()
	}
	plan = p.adaptToTemplate(plan)
	return plan, editable &^ p.frozen
}

func (p *pod) adaptToOperator(plan schedule.Plan) (schedule.Plan, schedule.Fields) {
	entry, taken := p.site.Pod, p.layout.taken
	if plan.Adds().Has(schedule.NodeSelector) && !taken.Has(schedule.NodeSelector) && taken.Has(schedule.RequiredNodes) && !entry.Partial {
		plan = plan.SelectorAsAffinity()
	}
	whole, wider := plan, p.widerSelector(p.root)
	if wider != nil {
		plan = plan.Given(wider)
	}
	if entry.Shadows {
		taken &= p.filledUnits(p.root)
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
	for f := range taken.All() {
		if path := p.barredBy(f); path != "" {
			if taken &^= f.Set(); plan.Adds().Has(f) {
				p.report(finding.New(finding.UnsupportedField, "%s: left alone, as the operator would not apply it rightly while %s is set; set it by hand, or exempt the pod with a rule", f, path), p.pathOf(f))
			}
		}
	}
	// What another level is given can still conflict with what this one has.
	if plan = plan.Only(taken); (entry.Shadows || entry.Partial || wider != nil) && taken&schedule.NodeConstraints != 0 {
		plan = plan.WithNodeConstraintsOf(&whole)
	}
	return plan, taken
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

// barredBy returns the path of what keeps a field from being edited here, or "".
func (p *pod) barredBy(f schedule.Field) string {
	for _, paths := range []map[string]string{p.site.Pod.Exclusive, p.site.Pod.Blocked} {
		if path := sites.ForField(paths, f.Part()); path != "" && sites.IsSet(p.root, path) {
			return path
		}
	}
	return ""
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
