package probe

import (
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/catalog"
	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/chart/render"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// candidate is a value that may feed a field of some pod.
type candidate struct {
	path  yamltree.Path
	field string
	// marker is a value for it that no other candidate has, and tag the text by which it is recognised.
	marker *yamltree.Node
	tag    string
}

// podKeys are keys that suggest that a mapping describes a pod, though it lists no scheduling field.
var podKeys = []string{"image", "resources", "replicas", "replicaCount", "containers", "podAnnotations"}

// specKeys are the scheduling fields of a PodSpec. They are tried wherever a mapping seems to describe a pod.
var specKeys = without(catalog.FieldNames, catalog.AffinityParts)

// collector gathers candidates, each once.
type collector struct {
	// values are the chart's defaults with the user's values over them.
	values *yamltree.Node
	found  []*candidate
	seen   map[string]bool
	// byLastKey has the path of each value. It is made on first use.
	byLastKey map[string][]yamltree.Path
}

func findCandidates(l *layout, values *yamltree.Node, kinds *sites.Catalogue) []*candidate {
	c := collector{values: values, seen: map[string]bool{}}
	c.walk(values, nil)
	for _, m := range l.charts {
		c.guess(m.values)
		for _, overlay := range m.overlays {
			if overlay.rooted {
				c.guess(m.pathOf(overlay.keys))
			}
		}
		if m.isLibrary() {
			// The templates of a library read the values of the chart that uses it. Its own file documents them.
			c.walk(render.DefaultsOf(m.Chart), m.values[:len(m.values)-1])
		}
	}
	for _, file := range l.podFiles {
		for _, used := range file.references {
			if used.rooted && len(used.keys) > 0 {
				c.addByName(file.chart.pathOf(used.keys))
			}
		}
		for _, shape := range file.operatorPods(kinds) {
			c.addPassedOn(file, shape)
		}
	}
	for _, file := range l.podFiles {
		c.addFeeds(file)
	}
	return c.found
}

// addFeeds adds the values that a file prints inside a scheduling field, whatever their names.
func (c *collector) addFeeds(file *podFile) {
	for _, fed := range file.whole.feeds {
		for i, used := range file.lib.expand(fed.action).references {
			isDirect := i < len(fed.action.references)
			for _, path := range c.pathsOf(used, file.chart) {
				// Most values that an included template names are about something else, so their type must fit.
				if value := c.values.At(path); value.Type() == catalog.TypeOf(fed.field) || value.IsNull() && isDirect {
					c.addUnlessOverlapping(path, fed.field)
				}
			}
		}
	}
}

// pathsOf lists the values that a reference may stand for.
func (c *collector) pathsOf(used reference, m *chartUse) []yamltree.Path {
	if used.rooted {
		return []yamltree.Path{m.pathOf(used.keys)}
	}
	if len(used.keys) == 0 {
		return nil
	}
	if c.byLastKey == nil {
		c.byLastKey = map[string][]yamltree.Path{}
		c.values.Walk(nil, func(n *yamltree.Node, path yamltree.Path) bool {
			for key := range n.Entries() {
				c.byLastKey[key.Value] = append(c.byLastKey[key.Value], path.Child(key.Value))
			}
			return true
		})
	}
	suffix := yamltree.Path{}.Child(used.keys...)
	return slices.DeleteFunc(slices.Clone(c.byLastKey[used.keys[len(used.keys)-1]]), func(path yamltree.Path) bool {
		return !hasSuffix(path, suffix)
	})
}

// addUnlessOverlapping leaves out a value that holds a candidate, or is a part of one. A marker would wipe out the other.
func (c *collector) addUnlessOverlapping(path yamltree.Path, field string) {
	value := c.values.At(path)
	isNested := func(n *yamltree.Node) bool { return n.Kind != yamltree.Scalar }
	if field == chart.NodeSelector && value != nil && slices.ContainsFunc(value.Content, isNested) {
		return
	}
	if !slices.ContainsFunc(c.found, func(other *candidate) bool { return chart.Overlaps(other.path, path) }) {
		c.add(path, field)
	}
}

// fieldNamed is the field that a key such as "defaultTolerations" is named after, or "".
func fieldNamed(key string) string {
	key = strings.ToLower(key)
	named := ""
	for _, field := range catalog.FieldNames {
		lower := strings.ToLower(field)
		if strings.HasSuffix(key, lower) || strings.HasSuffix(key, lower+"s") {
			named = field // A part of affinity comes after affinity, and is the closer match.
		}
	}
	return named
}

func (c *collector) walk(node *yamltree.Node, path yamltree.Path) {
	describesPod := false
	for key, value := range node.Entries() {
		switch {
		case fieldNamed(key.Value) != "":
			c.addByName(path.Child(key.Value))
		case value.Type() == yamltree.Text && slices.Contains(catalog.FieldNames, key.Value+"Name"):
			c.add(path.Child(key.Value), key.Value+"Name")
		default:
			c.walk(value, path.Child(key.Value))
		}
		describesPod = describesPod || slices.Contains(podKeys, key.Value) || slices.Contains(specKeys, key.Value)
	}
	for i, item := range node.Items() {
		// An item must have a scheduling field already, as most lists are of other things than pods.
		if slices.ContainsFunc(specKeys, func(key string) bool { return item.Get(key) != nil }) {
			c.walk(item, path.Item(i))
		}
	}
	if describesPod {
		c.guess(path)
	}
	if node.Get("containers").IsMapping() {
		// Charts that build a pod from a map of containers keep the pod's own settings beside that map.
		c.guess(path.Child("pod"))
	}
}

func (c *collector) guess(mapping yamltree.Path) {
	for _, field := range specKeys {
		c.add(mapping.Child(field), field)
	}
}

// addByName adds the first value on a path that is named after a field.
func (c *collector) addByName(path yamltree.Path) {
	for i, step := range path {
		if field := fieldNamed(step.Key); field != "" {
			c.add(path[:i+1], field)
			return
		}
	}
}

func (c *collector) add(path yamltree.Path, field string) {
	if c.seen[path.String()] || !isSettable(c.values, path) {
		return
	}
	if hasShapeOf(field, c.values.At(path)) {
		c.seen[path.String()] = true
		c.found = append(c.found, newCandidate(path, field, len(c.found)))
	}
}

// hasShapeOf tells a field from settings that are named after it, as in "podAntiAffinity: soft"
// or "antiAffinity: {enabled: true}". Some charts take a field as lines of text too.
func hasShapeOf(field string, value *yamltree.Node) bool {
	if chart.IsBlank(value) || strings.Contains(value.Text(), "\n") {
		return true
	}
	for key, child := range value.Entries() {
		isPart := catalog.IsAffinityPart(key.Value) && (child.IsMapping() || child.IsNull())
		isTerms := strings.HasSuffix(key.Value, "IgnoredDuringExecution")
		if field != chart.NodeSelector && !isPart && !isTerms {
			return false
		}
	}
	return value.Type() == catalog.TypeOf(field)
}

// isSettable reports whether an entry can name a path, and a value there would replace no other.
func isSettable(values *yamltree.Node, path yamltree.Path) bool {
	for i, step := range path {
		parent := values.At(path[:i])
		switch {
		case step.InList:
		case !parent.IsNull() && !parent.IsMapping():
			return false
		case step.Key == "" || strings.ContainsAny(step.Key, ".[]*!=| "):
			return false
		case step.Key == "global" && i > 0:
			// A subchart's globals are set through the release's.
			return false
		}
	}
	return len(path) > 0
}

// operatorPods lists the pods of the operators' kinds that a file renders.
func (f *podFile) operatorPods(kinds *sites.Catalogue) []*sites.PodEntry {
	var shapes []*sites.PodEntry
	for _, kind := range f.kinds {
		if chart.BuiltInAPIVersion(kind) != "" {
			continue
		}
		for _, entry := range kinds.ByKind(kind) {
			for i := range entry.Pods {
				shapes = append(shapes, &entry.Pods[i])
			}
		}
	}
	return shapes
}

// addPassedOn adds the fields of an operator's pod below each value that may be copied into the resource whole.
func (c *collector) addPassedOn(file *podFile, shape *sites.PodEntry) {
	for _, field := range catalog.FieldNames {
		place, taken := shape.Place(field)
		isWithinAffinity := place.GroupDepth < len(place.Keys)
		if !taken || field == chart.Affinity {
			continue
		}
		if isWithinAffinity {
			field = chart.Affinity
		}
		inResource := slices.Concat(catalog.Keys(shape.Path), catalog.Keys(shape.Create), place.Keys[:place.GroupDepth])
		for _, path := range file.passedOn(c.values, inResource) {
			c.add(path, field)
		}
	}
}

// passedOn guesses from their names which values a file may copy to a path in a resource.
func (f *podFile) passedOn(values *yamltree.Node, inResource []string) []yamltree.Path {
	var paths []yamltree.Path
	for _, used := range f.references {
		if !used.rooted || len(used.keys) == 0 {
			continue
		}
		path := f.chart.pathOf(used.keys)
		name := used.keys[len(used.keys)-1]
		switch i := slices.Index(inResource, name); {
		case i >= 0:
			paths = append(paths, path.Child(inResource[i+1:]...))
		case strings.HasSuffix(name, "Spec"):
			paths = append(paths, path.Child(inResource[1:]...))
		case values.At(path.Item(0)).Get("spec").IsMapping():
			paths = append(paths, path.Item(0).Child(inResource...))
		}
	}
	return paths
}
