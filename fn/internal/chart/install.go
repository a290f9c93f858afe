package chart

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/setscheduling/set-scheduling/fn/internal/catalog"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Installation is a chart with one release's values.
type Installation struct {
	// Values are the release's, laid over the chart's defaults.
	Values *yamltree.Node
	// Pods are those that are on.
	Pods []Pod

	// staleLists is set if the defaults are those of an older version than the release's.
	staleLists *staleLists
}

// Pod is one pod of an Installation, as its entry or a survey predicts it.
type Pod struct {
	Component, APIVersion, Kind string
	// Member is the path of the map value or list item that it is made from, or nil.
	Member yamltree.Path
	// Shadows means that only the fields that are set are to be edited.
	Shadows bool
	// HostPaths are folders of the node that it mounts.
	HostPaths []string
	// Files are the templates that may render it.
	Files []string
	// Fields are those that the chart can set, in the order of catalog.FieldNames.
	Fields []Field
	// Spec has the pod's scheduling fields as they render, but for those in Unknown.
	Spec *yamltree.Node
	// Unknown says, by field, why it cannot be read.
	Unknown map[string]string
	// Locked says why no value of the pod can be written, if that is so.
	Locked string

	// Seeds are written before any value below them, if they are absent.
	Seeds []Write
}

// Install finds the pods that the chart renders with a release's own values.
func (e *Entry) Install(own *yamltree.Node) *Installation {
	if !own.IsMapping() {
		own = nil
	}
	installation := &Installation{Values: Coalesce(e.Defaults, own)}
	if e.isOutdated {
		installation.staleLists = &staleLists{version: e.Version, own: own}
	}
	type identity struct{ component, member string }
	found := map[identity]bool{}
	for i := range e.Pods {
		template := &e.Pods[i]
		for _, member := range template.members(installation.Values) {
			id := identity{template.Component, member.String()}
			if found[id] || !AllHold(template.When, installation.Values, member) {
				continue
			}
			found[id] = true
			pod := template.pod(installation.Values, member)
			if pod.Shadows && pod.Spec.IsEmpty() {
				continue
			}
			if isItem(member) && own.At(member) == nil {
				pod.Locked = fmt.Sprintf("it comes from the chart's own list %s, which the values would have to repeat", template.Each)
			}
			installation.Pods = append(installation.Pods, pod)
		}
	}
	return installation
}

// members lists the paths of the members of Each. A template without Each has one member with no path.
func (t *Template) members(values *yamltree.Node) []yamltree.Path {
	if t.Each == "" {
		return []yamltree.Path{nil}
	}
	path := catalog.Path(t.Each, nil)
	collection := values.At(path)
	var members []yamltree.Path
	for i, item := range collection.Items() {
		if item.IsMapping() {
			members = append(members, path.Item(i))
		}
	}
	for key, value := range collection.Entries() {
		if value.IsMapping() {
			members = append(members, path.Child(key.Value))
		}
	}
	return members
}

func (t *Template) pod(values *yamltree.Node, member yamltree.Path) Pod {
	pod := Pod{Component: t.Component, Kind: t.Kind, Member: member, Shadows: t.Shadows, HostPaths: t.HostPaths, Files: t.Files}
	if pod.Component == "" && len(member) > 0 {
		pod.Component = memberName(values, member)
	}
	sources := map[string]Source{}
	maps.Copy(sources, t.Fields)
	for _, variant := range t.Cases {
		if AllHold(variant.When, values, member) {
			pod.Kind = cmp.Or(variant.Kind, pod.Kind)
			maps.Copy(sources, variant.Fields)
		}
	}
	pod.APIVersion = cmp.Or(t.APIVersion, BuiltInAPIVersion(pod.Kind))
	for _, name := range catalog.FieldNames {
		if source, listed := sources[name]; listed {
			pod.Fields = append(pod.Fields, source.bind(name, member))
		}
	}
	for _, path := range slices.Sorted(maps.Keys(t.Seed)) {
		pod.Seeds = append(pod.Seeds, Write{Path: catalog.Path(path, member), Value: t.Seed[path]})
	}
	pod.Predict(values)
	return pod
}

func memberName(values *yamltree.Node, member yamltree.Path) string {
	last := member[len(member)-1]
	if !last.InList {
		return last.Key
	}
	return cmp.Or(values.At(member).Get("name").Text(), strconv.Itoa(last.Index))
}

// Update predicts the pods again with other values, which include the chart's defaults and turn no switch.
// A field that was unknown stays so, as the pod was decided without it.
func (in *Installation) Update(values *yamltree.Node) {
	in.Values = values
	for i, pod := range in.Pods {
		if len(pod.Fields) > 0 {
			pod.Predict(values)
			in.Pods[i].Spec = pod.Spec
		}
	}
}

// Predict sets Spec and Unknown for some values, which include the chart's defaults.
func (p *Pod) Predict(values *yamltree.Node) {
	p.Spec = yamltree.NewMapping()
	p.Unknown = map[string]string{}
	for _, field := range p.Fields {
		if value, unknown := field.Predict(values); unknown != "" {
			p.Unknown[field.Name] = unknown
		} else if !IsBlank(value) {
			p.Spec = p.Spec.With(SpecPath(field.Name), value)
		}
	}
}

// Field returns the field that holds a part of a PodSpec. For a part of affinity, that may be the whole affinity.
func (p *Pod) Field(part string) (Field, bool) {
	for _, field := range p.Fields {
		if field.Name == part || field.Name == Affinity && catalog.IsAffinityPart(part) {
			return field, true
		}
	}
	return Field{}, false
}

// Reads reports whether the value at a path feeds any field of the pod.
func (p *Pod) Reads(path yamltree.Path) bool {
	return slices.ContainsFunc(p.Fields, func(field Field) bool { return IndexOfPath(field.Paths, path) >= 0 })
}

// WhyUnwritable says why no value can change a part of the pod's spec, or is "" if one can.
func (p *Pod) WhyUnwritable(part string) string {
	field, listed := p.Field(part)
	switch {
	case p.Unknown[field.Name] != "":
		return p.Unknown[field.Name]
	case p.Locked != "":
		return p.Locked
	case !listed || len(field.Paths) == 0 || slices.Contains(field.Ignores, part):
		return "the chart has no value for it"
	default:
		return ""
	}
}

// Field is a Source with its paths resolved for one pod.
type Field struct {
	Source
	Name  string
	Paths []yamltree.Path
}

func (s Source) bind(name string, member yamltree.Path) Field {
	field := Field{Source: s, Name: name}
	for _, path := range s.From {
		field.Paths = append(field.Paths, catalog.Path(path, member))
	}
	return field
}

// Reads reports whether the value at a path, or a part of it, feeds the field.
func (f Field) Reads(value yamltree.Path) bool {
	return slices.ContainsFunc(f.Paths, func(path yamltree.Path) bool { return Overlaps(path, value) })
}

// Predict is what the chart makes of the field with these values, which include the chart's defaults.
// If that cannot be known, the second result says why.
func (f Field) Predict(values *yamltree.Node) (rendered *yamltree.Node, unknown string) {
	if f.Opaque {
		return nil, "the chart works it out in a way that is not known"
	}
	var taken *yamltree.Node
	for _, path := range f.Paths {
		value := f.read(values, path)
		if !IsBlank(value) && value.Type() != catalog.TypeOf(f.Name) {
			return nil, fmt.Sprintf("%s is %s, not %s", path, value.Type(), catalog.TypeOf(f.Name))
		}
		taken = join(taken, value)
		wins := !IsBlank(value) || f.EmptyWins && value != nil
		if wins && !f.Merge {
			break
		}
	}
	if IsBlank(taken) {
		if f.Computed && len(f.Paths) > 0 {
			return nil, fmt.Sprintf("the chart works out a default that %s would replace", f.Paths[0])
		}
		taken = f.Implied
	}
	for _, part := range f.Ignores {
		taken = taken.Set(part, nil)
	}
	return join(f.Fixed, taken), ""
}

// valueFor is the value for one of the field's paths that brings it to want, if any does.
func (f Field) valueFor(values *yamltree.Node, path yamltree.Path, want *yamltree.Node) *yamltree.Node {
	old := f.read(values, path)
	supplied := f.Fixed
	if f.Merge {
		supplied, _ = f.Predict(values.With(path, nil))
		supplied = Subtract(supplied, f.Implied)
	}
	// What the value repeats from another level stays, as only what must change is changed.
	complete := want
	if repeated := Subtract(supplied, old); repeated != nil {
		complete = Subtract(want, repeated)
	}
	for _, part := range f.Ignores {
		complete = complete.Set(part, old.Get(part))
	}
	return complete
}
