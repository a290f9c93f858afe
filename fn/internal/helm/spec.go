package helm

import (
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
	"github.com/setscheduling/set-scheduling/fn/internal/target"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// parts are the fields of a PodSpec, and of its affinity, that values can set.
var parts = slices.DeleteFunc(slices.Clone(chart.FieldNames), func(name string) bool { return name == chart.Affinity })

// specSite is a PodSpec that stands by itself.
var specSite = sites.Site{Pod: &sites.Pod{}}

// readSpec returns the placement in a PodSpec, without the fields that have a fault.
func (e *Editor) readSpec(spec *yamltree.Node) (schedule.Placement, []target.Fault) {
	return target.NewObject(specSite, e.Spellings).Read(spec)
}

// writeSpec returns a PodSpec that has gone from one placement to another, with its entries spelled as they were.
func (e *Editor) writeSpec(spec *yamltree.Node, before, after *schedule.Placement) (*yamltree.Node, error) {
	edit, err := target.NewObject(specSite, e.Spellings).Write(spec, before, after)
	if err != nil || edit.Value == nil {
		return spec, err
	}
	return edit.Value, nil
}

// fieldsOf is the set of fields in a field of a chart's pod.
func fieldsOf(name string) schedule.Fields {
	if name == chart.Affinity {
		return schedule.Affinity
	}
	var fields schedule.Fields
	for field := range schedule.AllFields.All() {
		if field.Part() == name {
			fields |= field.Set()
		}
	}
	return fields
}
