package helm

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/chart/render"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// dependency is an entry of a Chart.yaml's dependencies.
type dependency struct {
	chartID
	// key is where its values stand in those of the chart.
	key       string
	condition string
	// place is where it would lie unpacked, or "" if an archive is used.
	place string
}

func newDependency(listed render.Dependency) dependency {
	d := dependency{chartID: chartOfText(listed.Name, listed.Version), key: cmp.Or(listed.Alias, listed.Name), condition: listed.Condition}
	d.origin = listed.Repository
	d.repository = listed.Repository
	return d
}

// isOn reports whether no condition in the values turns a dependency off.
func (d *dependency) isOn(values *yamltree.Node) bool {
	for condition := range strings.SplitSeq(d.condition, ",") {
		value := values.Get(strings.Split(strings.TrimSpace(condition), ".")...)
		if value.Type() == yamltree.Boolean {
			return value.Bool()
		}
	}
	return true
}

// openChart gives a release its chart's values.yaml, if that is in a folder, and renders the chart if it is at hand.
// Unless an entry covers them, the dependencies become releases of their own. around are the charts that depend on it.
func (s *Source) openChart(r *release, around []*chartFolder) {
	folder := r.folder
	if folder != nil && folder.values != nil && !r.replacesDefaults {
		r.layers = slices.Concat(fileLayers(folder.values, "the file "+folder.values.Name), r.layers)
	}
	r.layers = r.layers.withoutRepeats()
	for _, l := range r.layers {
		l.isDefaults = l.isDefaults || folder != nil && l.whole == nil && l.resource != nil && l.resource.File == folder.values
	}
	if r.renderedBy == nil {
		s.renderChart(r)
	}
	switch {
	case folder == nil:
		r.addMissing()
	case folder.isLibrary:
		r.hasNoPods = true
	case len(folder.dependencies) > 0:
		s.addDependencies(r, append(slices.Clip(around), folder))
	}
}

// addDependencies makes a release of each dependency that is on, for a chart in a folder.
func (s *Source) addDependencies(r *release, around []*chartFolder) {
	rendered := cmp.Or(r.rendered, r.renderedBy)
	if rendered == nil {
		wrapsNamesake := slices.ContainsFunc(r.folder.dependencies, func(d dependency) bool { return d.chart == r.chart })
		// An entry that cannot be read is reported when it is used.
		if entry, err := s.entryFor(r); s.Config.Charts.IsCustom(r.chart) || (entry != nil || err != nil) && !wrapsNamesake {
			return
		}
		r.hasNoPods = !r.folder.hasTemplates || wrapsNamesake
	}
	values := r.layers.input()
	for _, d := range r.folder.dependencies {
		if !d.isOn(values) {
			continue
		}
		inner := r.dependencyFor(d)
		if rendered != nil && !slices.ContainsFunc(rendered.Missing, func(missing render.Dependency) bool { return missing.Name == d.chart }) {
			inner.renderedBy = rendered
		}
		if unpacked := s.index.folderAt(d.place); !slices.Contains(around, unpacked) && unpacked != nil {
			inner.folder = unpacked
			inner.chartID = unpacked.id
			inner.origin = d.origin
		}
		inner.layers = r.layers.below(d.key)
		s.openChart(inner, around)
		// The advice to make an entry for the whole chart covers the dependencies that have none.
		inner.isWarnedOf = !r.hasNoPods && rendered == nil && r.whyNotRendered == ""
		r.dependencies = append(r.dependencies, inner)
	}
}

// addMissing makes a release of each dependency that a chart from the store lacks.
func (r *release) addMissing() {
	if r.rendered == nil || len(r.rendered.Missing) == 0 {
		return
	}
	defaults := &layer{name: "the chart's values.yaml", isReadOnly: true, isDefaults: true, input: render.DefaultsOf(r.rendered.Loaded)}
	defaults.values = defaults.input
	layers := slices.Concat(stack{defaults}, r.layers)
	for _, needed := range r.rendered.Missing {
		d := newDependency(needed)
		inner := r.dependencyFor(d)
		switch {
		case needed.Parent != "":
			inner.leaveAlone("the dependency " + needed.Name + " of " + path.Base(needed.Parent) + " is not at hand; use --pull")
		case d.isOn(layers.input()):
			inner.layers = layers.below(d.key)
		default:
			continue
		}
		r.dependencies = append(r.dependencies, inner)
	}
}

// dependencyFor starts the release of one of the chart's dependencies.
func (r *release) dependencyFor(d dependency) *release {
	inner := &release{chartID: d.chartID, parent: r, key: d.key, name: r.name, namespace: r.namespace, at: r.at, variant: r.variant + "/" + d.key}
	inner.helmName = r.helmName
	inner.holderNamespace = r.holderNamespace
	if r.isOfValuesFile {
		inner.name, inner.isOfValuesFile = d.key, true
	}
	return inner
}

// withoutRepeats keeps the last of the layers that are one place, as that overrides all of the others.
func (s stack) withoutRepeats() stack {
	var kept stack
	for i, l := range s {
		isSame := func(later *layer) bool { return later.resource == l.resource && slices.Equal(later.path, l.path) }
		if l.resource == nil || !slices.ContainsFunc(s[i+1:], isSame) {
			kept = append(kept, l)
		}
	}
	return kept
}

// below is the layers as a dependency sees them: what they have under its key, and then the globals.
func (s stack) below(key string) stack {
	var parts, hiddenGlobals stack
	for _, l := range s {
		if l.isHidden && chart.Overlaps(l.hides, keys("global")) {
			hides := keys("global")
			if len(l.hides) > 0 {
				hides = l.hides
			}
			hiddenGlobals = append(hiddenGlobals, &layer{name: l.name, isHidden: true, hides: hides})
		}
		if !l.isHidden || chart.Overlaps(l.hides, keys(key)) {
			parts = append(parts, l.part(key))
		}
	}
	// The globals of the wrapping chart win over a dependency's, and are not one dependency's to change.
	globals := &layer{name: "global", isReadOnly: true, input: yamltree.NewMapping().Set("global", s.input().Get("global"))}
	globals.values = globals.input
	return slices.Concat(parts, stack{globals}, hiddenGlobals)
}

// part is the layer's values under a key, as they are now.
func (l *layer) part(key string) *layer {
	mappingAt := func(values *yamltree.Node) *yamltree.Node {
		if !values.Get(key).IsMapping() {
			return nil
		}
		return values.Get(key)
	}
	part := *l
	part.whole = l
	part.path = l.path.Child(key)
	part.below = l.below.Child(key)
	part.input = mappingAt(l.input)
	part.values = mappingAt(l.values)
	part.agreed = mappingAt(l.agreed)
	// Under Helm 4, a null in a chart's own values does not delete a dependency's default.
	part.dropsNulls = l.dropsNulls || l.isDefaults
	part.isDefaults = false
	if len(l.hides) > 0 {
		part.hides = l.hides[1:]
	}
	switch value := l.input.Get(key); {
	case value.IsMapping() || value.IsEmpty():
	case l.template != nil && l.template.Opaque(value):
		return templatedLayer(l.name)
	default:
		part.isReadOnly = true // Helm refuses it.
	}
	return &part
}

// readFromParent brings the layers that a dependency has from the chart around it up to date.
func (r *release) readFromParent() {
	for _, l := range r.layers {
		if l.whole != nil {
			*l = *l.whole.part(r.key)
		}
	}
}

// writeToParent is the reverse, once the dependency has been placed.
func (r *release) writeToParent() {
	for _, l := range r.layers {
		if l.whole == nil || yamltree.Equal(l.values, l.whole.part(r.key).values) {
			continue
		}
		if l.values.IsEmpty() {
			l.whole.set(keys(r.key), nil)
		} else {
			l.whole.set(keys(r.key), l.values)
		}
	}
}

// withDependencies lists a release and all below it.
func (r *release) withDependencies() []*release {
	all := []*release{r}
	for _, inner := range r.dependencies {
		all = append(all, inner.withDependencies()...)
	}
	return all
}

// outermost is the layer that this one is a part of, or else itself.
func (l *layer) outermost() *layer {
	for l.whole != nil {
		l = l.whole
	}
	return l
}
