package helm

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/target"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// hiddenIn says which fields of a pod cannot be read: the chart works them out, a template decides
// their values, or those are not valid.
func (w *workload) hiddenIn(layers stack, pod *chart.Pod, faults []target.Fault) policy.Hidden {
	hidden := policy.Hidden{OptOut: w.object.Skips() == policy.Maybe, Subject: unknownSubject}
	hide := func(field string, code finding.Code, text string) {
		hidden.Fields |= schedule.FieldsNamed(field)
		hidden.Reason = cmp.Or(hidden.Reason, policy.Reason{Code: code, Text: text})
	}
	const byTemplate = "left alone, as a template expression or condition decides it; edit it by hand, or run on the template's output"
	for _, field := range pod.Fields {
		for _, path := range field.Paths {
			if layers.hideExpressions(field.Name, path, &hidden) {
				hide(field.Name, finding.Templated, byTemplate)
			}
		}
	}
	for _, field := range pod.Fields {
		if why := pod.Unknown[field.Name]; why != "" {
			hide(field.Name, finding.Unreached, "left alone, as "+why)
		}
	}
	for _, fault := range faults {
		hide(fault.Path[0].Key, finding.Unreached, fmt.Sprintf("left alone, as its value is not valid (%s)", fault.Message))
	}
	hidden.Reason = cmp.Or(hidden.Reason, policy.Reason{Code: finding.Templated, Text: byTemplate})
	protectMigratedExpressions(&hidden, w.Config.Migrations)
	return hidden
}

// hideExpressions reports whether a template decides the value at a path. If only the values of some labels
// or tolerations are expressions, there is room for others beside them, and it adds their keys to hidden.
func (s stack) hideExpressions(field string, path yamltree.Path, hidden *policy.Hidden) bool {
	for _, l := range s {
		if l.template == nil || !l.template.HasExpressions() {
			continue
		}
		if l.isDecidedByTemplate(path) {
			return true
		}
		value := l.input.At(path)
		if !l.template.Opaque(value) {
			continue
		}
		// A masked expression cannot be copied to another value.
		keys, hasHiddenKey := target.HiddenEntries(l.template, value)
		switch {
		case hasHiddenKey, l.template.Masked() && len(s) > 1:
			return true
		case field == chart.NodeSelector && value.IsMapping():
			hidden.Labels = append(hidden.Labels, keys...)
		case field == chart.Tolerations && value.IsSequence():
			hidden.Taints = append(hidden.Taints, keys...)
		default:
			return true
		}
	}
	return false
}

// protectMigratedExpressions hides a field in which an expression is the value of a key that is migrated.
func protectMigratedExpressions(hidden *policy.Hidden, migrations schedule.Migrations) {
	protect := func(field schedule.Field, keys []string) {
		if slices.ContainsFunc(keys, func(key string) bool { return migrations.Concerns(field, key) }) {
			hidden.Fields |= field.Set()
			hidden.OldKeys |= field.Set()
		}
	}
	protect(schedule.NodeSelector, hidden.Labels)
	protect(schedule.Tolerations, hidden.Taints)
}

// whyUnsure says how a layer that cannot be seen may spoil a write, or is "". None can if the value is set in a
// later layer, and no value that they may set wins over it.
func (s stack) whyUnsure(write chart.Write, pods []chart.Pod) string {
	deciding := s.deciding(write.Path)
	if hidden := s.hiding(write.Path, deciding+1); hidden != nil {
		return whyHidden(hidden, write.Path)
	}
	for _, pod := range pods {
		for _, field := range pod.Fields {
			rank := chart.IndexOfPath(field.Paths, write.Path)
			if rank < 0 {
				continue
			}
			// The values before this one would win over it, so no hidden layer may set them.
			mustBeSeen := field.Paths[:rank]
			if chart.SpecKey(field.Name) == chart.Affinity {
				// Nor may one set an affinity itself, as the lists that are written would replace its lists.
				mustBeSeen = field.Paths[:rank+1]
			}
			for _, path := range mustBeSeen {
				if hidden := s.hiding(path, 0); hidden != nil {
					return whyHidden(hidden, path)
				}
			}
		}
	}
	return ""
}

// hidesField reports whether a layer that cannot be seen may set a value that feeds a field.
func (s stack) hidesField(field chart.Field) bool {
	return slices.ContainsFunc(field.Paths, func(path yamltree.Path) bool { return s.hiding(path, 0) != nil })
}

// hidingAll returns the first layer that cannot be seen and may set any value, or nil.
func (s stack) hidingAll() *layer {
	if i := slices.IndexFunc(s, func(l *layer) bool { return l.isHidden && len(l.hides) == 0 }); i >= 0 {
		return s[i]
	}
	return nil
}
