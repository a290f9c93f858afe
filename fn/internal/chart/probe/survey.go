package probe

import (
	"cmp"
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/catalog"
	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// experiment is what one pod rendered to with some values.
type experiment struct {
	// values include the chart's defaults.
	values *yamltree.Node
	spec   *yamltree.Node
}

// survey finds out how the fields of one pod are made, while the switches stay as they are.
type survey struct {
	*prober
	seen observation
	// pod is the pod in that observation.
	pod     *Pod
	results []experiment
	// levels are the candidates that reach the pod, those that win first.
	levels []*candidate
}

// survey returns the sources of a pod's fields, and the candidates that reach it.
func (p *prober) survey(seen observation, pod *Pod) (map[string]chart.Source, []*candidate) {
	s := &survey{prober: p, seen: seen, pod: pod}
	s.findLevels()
	bare := s.try(s.onlyMarked(seen))
	s.tryLevelsAlone()
	s.try(seen.own)

	sources := map[string]chart.Source{}
	for _, field := range s.fields() {
		source := s.fit(field, bare).Source
		if !catalog.Equal(source, chart.Source{}) {
			sources[field] = source
		}
	}
	return sources, s.levels
}

func (s *survey) try(own *yamltree.Node) *Pod {
	return s.note(chart.Coalesce(s.defaults, own), s.lab.render(own))
}

// note keeps what the pod has rendered to with some values. An operator's pod that goes with its last value counts as empty.
func (s *survey) note(values *yamltree.Node, next *Rendering) *Pod {
	pod := cmp.Or(s.seen.follow(s.pod, next), &Pod{})
	if next.err == nil {
		s.results = append(s.results, experiment{values: values, spec: pod.Spec})
	}
	return pod
}

// findLevels empties the values that show in the pod, until no other shows from behind them.
func (s *survey) findLevels() {
	for {
		on := without(s.seen.candidates, s.levels)
		shown := shownIn(s.try(s.onlyMarked(s.seen, on...)), on)
		if len(shown) == 0 {
			return
		}
		s.levels = append(s.levels, shown...)
	}
}

func narrowestFirst(a, b *candidate) int { return b.narrowness() - a.narrowness() }

func (c *candidate) narrowness() int {
	switch {
	case chart.IsPrivate(c.path):
		return -1
	case c.path[0].Key == "global":
		return 0
	default:
		return len(c.path)
	}
}

func (s *survey) levelsOf(field string) []*candidate {
	return slices.DeleteFunc(slices.Clone(s.levels), func(c *candidate) bool { return c.field != field })
}

// tryLevelsAlone sets the first level of each field alone, then the second, and so on, as an edit would.
// Beside a wider level, the narrowest is written as empty, to see whether that hides the wider one.
func (s *survey) tryLevelsAlone() {
	for depth := 0; ; depth++ {
		var on, narrowest []*candidate
		for _, field := range catalog.FieldNames {
			if levels := s.levelsOf(field); depth < len(levels) {
				on = append(on, levels[depth])
				narrowest = append(narrowest, levels[0])
			}
		}
		if len(on) == 0 {
			return
		}
		own := s.onlyMarked(s.seen, on...)
		s.try(own)
		if depth != 1 {
			continue
		}
		for _, c := range narrowest {
			if c.marker.IsMapping() && own.At(c.path) == nil && s.defaults.At(c.path) == nil {
				own = s.set(own, c.path, yamltree.NewMapping())
			}
		}
		s.try(own)
	}
}

// fields lists the fields with either affinity or its parts, whichever the chart has values for.
func (s *survey) fields() []string {
	hasParts := slices.ContainsFunc(s.levels, func(c *candidate) bool { return catalog.IsAffinityPart(c.field) })
	if hasParts && len(s.levelsOf(chart.Affinity)) == 0 {
		return without(catalog.FieldNames, []string{chart.Affinity})
	}
	return specKeys
}

// fit returns the simplest source that explains every experiment, or else an opaque one. bare is the pod with all values empty.
func (s *survey) fit(field string, bare *Pod) chart.Field {
	levels := s.levelsOf(field)
	source := chart.Source{Fixed: s.pod.Spec.At(chart.SpecPath(field))}
	for _, c := range levels {
		source.Fixed = chart.Subtract(source.Fixed, c.marker)
	}
	source.Implied = chart.Subtract(bare.Spec.At(chart.SpecPath(field)), source.Fixed)
	if field == chart.Affinity && len(levels) > 0 {
		source.Ignores = slices.DeleteFunc(slices.Clone(catalog.AffinityParts), func(part string) bool {
			return mentions(s.pod.Spec.At(chart.SpecPath(part)), levels[0].tag)
		})
	}
	reversed := slices.Clone(levels)
	slices.Reverse(reversed)
	// These are the ways in which charts combine several values.
	for _, way := range []struct {
		levels           []*candidate
		merge, emptyWins bool
	}{{levels: levels}, {levels: levels, emptyWins: true}, {levels: levels, merge: true}, {levels: reversed, merge: true}} {
		source.Merge = way.merge
		source.EmptyWins = way.emptyWins
		if fed := fedBy(way.levels, field, source); s.isExplainedBy(fed) {
			return s.finish(fed)
		}
	}
	s.suspect(field)
	return fedBy(levels, field, chart.Source{Opaque: true})
}

// fedBy returns the field that takes its value from the levels, in their order.
func fedBy(levels []*candidate, name string, source chart.Source) chart.Field {
	field := chart.Field{Source: source, Name: name}
	for _, c := range levels {
		field.From = append(field.From, catalog.Dotted(c.path))
		field.Paths = append(field.Paths, c.path)
	}
	return field
}

func (s *survey) isExplainedBy(field chart.Field) bool {
	for _, result := range s.results {
		predicted, unknown := field.Predict(result.values)
		rendered := result.spec.At(chart.SpecPath(field.Name))
		if unknown == "" && !chart.Same(predicted, rendered) && !isRewrittenDefault(field, result) {
			return false
		}
	}
	return true
}

// isRewrittenDefault reports whether an experiment has a default that the chart completes as it renders,
// such as a spread constraint without labels. Such a value is completed again when it is written out.
func isRewrittenDefault(field chart.Field, result experiment) bool {
	hasLabels := field.Name != chart.NodeSelector && field.Name != chart.Tolerations
	return hasLabels && slices.ContainsFunc(field.Paths, func(path yamltree.Path) bool {
		value := result.values.At(path)
		return !chart.IsBlank(chart.WithoutNulls(value)) && !mentions(value, "probe-")
	})
}

// finish adds what the operator applies, and takes out what differs from release to release.
func (s *survey) finish(field chart.Field) chart.Field {
	if field.Implied == nil && field.Fixed == nil {
		field.Implied = s.pod.Site.Pod.Implied.At(chart.SpecPath(field.Name))
	}
	if mentions(field.Implied, AnyName) {
		field.Implied = nil
		field.Computed = true
	}
	return field
}

// suspect picks a value for the next attempt to do without, if several feed a field that no source explains.
// That is a part of affinity beside the whole, or else the widest value.
func (s *survey) suspect(field string) {
	levels := slices.DeleteFunc(slices.Clone(s.levels), func(c *candidate) bool {
		return chart.SpecKey(c.field) != chart.SpecKey(field)
	})
	if len(levels) < 2 || s.suspected != nil {
		return
	}
	if i := slices.IndexFunc(levels, func(c *candidate) bool { return c.field != field }); i >= 0 && field == chart.Affinity {
		s.suspected = levels[i]
		return
	}
	s.suspected = slices.MaxFunc(levels, narrowestFirst)
}
