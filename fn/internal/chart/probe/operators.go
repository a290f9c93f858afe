package probe

import (
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/catalog"
	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// addOperatorRules carries over what the catalogue of kinds says about a pod whose object the chart
// copies from a value: it must not be brought into being, or needs a seed when it is.
func (p *prober) addOperatorRules(d *description) {
	shape := d.pod.site.Pod
	object := d.objectInValues()
	if object == nil || shape.Shadows {
		return
	}
	if p.withoutMarkers(d.seen, d.pod) == nil {
		d.When = append(d.When, chart.Condition(catalog.Dotted(object)))
	}
	create := yamltree.Path{}.Child(catalog.Keys(shape.Create)...)
	if shape.Seed != nil && len(create) > 0 && hasSuffix(object, create) {
		// The operator's defaults are written too, as some versions of it drop them once there is a template.
		d.Seed = map[string]*yamltree.Node{catalog.Dotted(object): chart.Coalesce(shape.Implied, shape.Seed)}
	}
}

// objectInValues is the path of the value that holds the pod's fields as its resource does, or nil.
func (d *description) objectInValues() yamltree.Path {
	for _, c := range d.levels {
		place, taken := d.pod.site.Pod.Place(c.field)
		keys := yamltree.Path{}.Child(place.Keys...)
		if taken && len(c.path) > len(keys) && hasSuffix(c.path, keys) {
			return c.path[:len(c.path)-len(keys)]
		}
	}
	return nil
}

func hasSuffix(path, suffix yamltree.Path) bool {
	return len(path) >= len(suffix) && slices.Equal(path[len(path)-len(suffix):], suffix)
}
