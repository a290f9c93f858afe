package chart

import (
	"cmp"
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/catalog"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Write says what the value at a path is to be, once the chart's defaults are under it. Nil is empty.
type Write struct {
	Path  yamltree.Path
	Value *yamltree.Node
}

// Miss is a field of a pod that no values bring to what is wanted.
type Miss struct {
	// Pod is an index into Installation.Pods.
	Pod    int
	Field  string
	Reason string
}

// Veto says why a write cannot be made, or is "" if it can.
type Veto func(Write) string

// Solve works out the fewest writes that make each pod render to the spec at the same index.
// The writes have that effect only if there is no miss. After one, ask for less and solve again.
func (in *Installation) Solve(wanted []*yamltree.Node, veto Veto) ([]Write, []Miss) {
	var writes []Write
	var misses []Miss
	for _, name := range catalog.FieldNames {
		solver := fieldSolver{values: in.Values, veto: veto, staleLists: in.staleLists}
		for i := range in.Pods {
			pod := &in.Pods[i]
			if field, listed := pod.Field(name); listed && field.Name == name {
				solver.readers = append(solver.readers, &reader{index: i, pod: pod, field: field, want: wanted[i].At(SpecPath(name))})
			}
		}
		writes = append(writes, solver.solve()...)
		misses = append(misses, solver.misses()...)
	}
	return append(in.seedsFor(writes), byParent(writes)...), misses
}

// byParent puts the writes to one mapping together, as new keys stand in the order in which they are written.
func byParent(writes []Write) []Write {
	firstBeside := func(write Write) int {
		parent := write.Path[:len(write.Path)-1]
		return slices.IndexFunc(writes, func(other Write) bool { return slices.Equal(other.Path[:len(other.Path)-1], parent) })
	}
	return slices.SortedStableFunc(slices.Values(writes), func(a, b Write) int { return firstBeside(a) - firstBeside(b) })
}

// seedsFor lists the absent values that have to be made before the writes below them.
func (in *Installation) seedsFor(writes []Write) []Write {
	var seeds []Write
	for _, pod := range in.Pods {
		for _, seed := range pod.Seeds {
			isBelow := func(write Write) bool { return HasPrefix(write.Path, seed.Path) && !IsBlank(write.Value) }
			if in.Values.At(seed.Path).IsEmpty() && slices.ContainsFunc(writes, isBelow) {
				seeds = append(seeds, seed)
			}
		}
	}
	return seeds
}

// reader is one pod's use of the field that is being solved.
type reader struct {
	index int
	pod   *Pod
	field Field
	want  *yamltree.Node
	// whyNot is why the last value that could have served was not written.
	whyNot string
}

// fieldSolver finds the writes for one field of all pods.
type fieldSolver struct {
	values     *yamltree.Node
	veto       Veto
	readers    []*reader
	staleLists *staleLists
}

func (s *fieldSolver) isSatisfied(r *reader) bool {
	rendered, _ := r.field.Predict(s.values)
	return r.accepts(rendered)
}

// isShadowed reports whether a narrower value wins over the one at a path.
func (r *reader) isShadowed(values *yamltree.Node, path yamltree.Path) bool {
	narrower := r.field.Paths[:IndexOfPath(r.field.Paths, path)]
	return !r.field.Merge && slices.ContainsFunc(narrower, func(own yamltree.Path) bool { return !IsBlank(r.field.read(values, own)) })
}

func (r *reader) accepts(rendered *yamltree.Node) bool {
	return Same(rendered, r.want) || r.field.AsText && Same(rendered, r.field.asRead(r.want))
}

func (s *fieldSolver) solve() []Write {
	if !slices.ContainsFunc(s.readers, func(r *reader) bool { return !s.isSatisfied(r) }) {
		return nil
	}
	var writes []Write
	levels := s.widestFirst()
	// A pod that has got a value of its own no longer stands in the way of a wide one, so this may take several rounds.
	// A value is written at most twice: to take out what is to go, and to add the rest.
	for range 2 * len(levels) {
		written := len(writes)
		for _, level := range levels {
			if write, found := s.choose(level); found {
				s.values = s.values.With(write.Path, write.Value)
				writes = append(writes, write)
			}
		}
		if len(writes) == written {
			break
		}
	}
	return writes
}

// level is one value with the pods that read it.
type level struct {
	path    yamltree.Path
	readers []*reader
	// rank is how far down the readers' lists of paths it comes. Wide values come last there.
	rank int
}

// widestFirst lists the values that can be written, those with the most readers first.
func (s *fieldSolver) widestFirst() []*level {
	var levels []*level
	byPath := map[string]*level{}
	for _, r := range s.readers {
		for rank, path := range r.field.Paths {
			if IsPrivate(path) {
				continue
			}
			found := byPath[path.String()]
			if found == nil {
				found = &level{path: path}
				byPath[path.String()] = found
				levels = append(levels, found)
			}
			found.readers = append(found.readers, r)
			found.rank = max(found.rank, rank)
		}
	}
	slices.SortStableFunc(levels, func(a, b *level) int {
		return cmp.Or(len(b.readers)-len(a.readers), b.rank-a.rank)
	})
	return levels
}

// choose finds a value for a level that helps some of its readers and harms none.
func (s *fieldSolver) choose(level *level) (Write, bool) {
	unsatisfied := slices.DeleteFunc(slices.Clone(level.readers), func(r *reader) bool { return s.isSatisfied(r) || r.pod.Locked != "" })
	var proposals []*yamltree.Node
	propose := func(value *yamltree.Node) {
		if !slices.ContainsFunc(proposals, func(other *yamltree.Node) bool { return Same(value, other) }) {
			proposals = append(proposals, value)
		}
	}
	for _, r := range unsatisfied {
		// A pod that does not see this value has no say in it. A pod that merges it would get the other's entries.
		if !r.isShadowed(s.values, level.path) {
			propose(r.field.valueFor(s.values, level.path, r.want))
		}
	}
	// Where levels merge, it is a step forward to take out what is to go, and leave the rest to narrower levels.
	old := WithoutNulls(s.values.At(level.path))
	for _, r := range unsatisfied {
		if r.field.Merge {
			unwanted := Subtract(old, r.want)
			propose(Subtract(old, unwanted))
		}
	}
	whyNot := ""
	for _, value := range proposals {
		formatted, whyNoText := level.readers[0].field.format(value)
		if whyNoText != "" {
			whyNot = cmp.Or(whyNot, level.path.String()+" "+whyNoText)
			continue
		}
		write := Write{Path: level.path, Value: formatted}
		helps, reason := s.judge(level, write)
		if helps && reason == "" {
			return write, true
		}
		whyNot = cmp.Or(whyNot, reason)
	}
	for _, r := range unsatisfied {
		r.whyNot = cmp.Or(whyNot, r.whyNot)
	}
	return Write{}, false
}

// judge reports whether a write helps any reader, and what speaks against it.
func (s *fieldSolver) judge(level *level, write Write) (helps bool, whyNot string) {
	next := s.values.With(write.Path, write.Value)
	var harmed []string
	for _, r := range level.readers {
		before, unknownBefore := r.field.Predict(s.values)
		after, unknownAfter := r.field.Predict(next)
		isKnown := unknownBefore == "" && unknownAfter == ""
		switch {
		case isKnown && Same(before, after):
		case isKnown && (r.accepts(after) || r.field.Merge && isTowards(before, after, r.want)):
			helps = true
		default:
			harmed = append(harmed, r.pod.Component)
		}
	}
	switch {
	case !helps:
		return false, ""
	case len(harmed) > 0:
		return true, write.Path.String() + " also places " + strings.Join(harmed, ", ") + ", which must not get the same"
	default:
		return true, cmp.Or(s.staleLists.veto(write, level.readers, s.values), s.veto(write))
	}
}

// isTowards reports whether a step gains only entries that are wanted, and loses only entries that are not.
func isTowards(before, after, want *yamltree.Node) bool {
	gained := Subtract(after, before)
	lost := Subtract(before, after)
	return Subtract(gained, want) == nil && Same(Subtract(lost, want), lost)
}

func (s *fieldSolver) misses() []Miss {
	var misses []Miss
	for _, r := range s.readers {
		if !s.isSatisfied(r) {
			const fixedEntries = "the chart sets entries of its own there, which no value takes away"
			reason := cmp.Or(r.pod.WhyUnwritable(r.field.Name), r.whyNot, fixedEntries)
			misses = append(misses, Miss{Pod: r.index, Field: r.field.Name, Reason: reason})
		}
	}
	return misses
}
