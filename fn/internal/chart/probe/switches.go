package probe

import (
	"maps"
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/catalog"
	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/lists"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// toggle is a value that may turn a pod on or off, or change how it is made.
type toggle struct {
	path yamltree.Path
	// texts are what the templates compare it with.
	texts []string
	// fields are those that it may change.
	fields []string
	// decidesResource is set if it may turn a whole resource on or off.
	decidesResource bool
	// direct means that a condition names it in full.
	direct bool
}

// toggles is a list in which each path comes once.
type toggles []*toggle

// at returns the toggle for a path, and adds it if it is new.
func (t *toggles) at(path yamltree.Path) *toggle {
	for _, known := range *t {
		if slices.Equal(known.path, path) {
			return known
		}
	}
	*t = append(*t, &toggle{path: path})
	return (*t)[len(*t)-1]
}

// togglesOf lists the switches of a file. A reference that is only the end of a path is tried in each
// mapping on the way to the candidates.
func (p *prober) togglesOf(file *podFile, near []*candidate, values *yamltree.Node) toggles {
	var found toggles
	for _, path := range file.chart.switches {
		found.at(path).decidesResource = true
	}
	mappings := mappingsAbove(near)
	for _, mapping := range mappings {
		if path := mapping.Child("enabled"); values.At(path) != nil {
			found.at(path).decidesResource = true
		}
	}
	for _, used := range file.influences {
		for _, path := range used.paths(file.chart, mappings, values) {
			t := found.at(path)
			t.texts = union(t.texts, used.texts)
			t.fields = union(t.fields, used.fields)
			t.decidesResource = t.decidesResource || used.fields == nil
			t.direct = t.direct || used.direct && used.rooted
		}
	}
	for _, shape := range file.operatorPods(p.lab.chart.kinds) {
		for _, inResource := range slices.Sorted(maps.Keys(shape.Unless)) {
			for _, path := range file.passedOn(values, strings.Split(inResource, ".")) {
				t := found.at(path)
				t.texts = union(t.texts, []string{shape.Unless[inResource]})
				t.decidesResource = true
			}
		}
	}
	return slices.DeleteFunc(found, func(t *toggle) bool {
		return !isSettable(values, t.path) || chart.IsPrivate(t.path) || p.touchesCandidate(t.path)
	})
}

func (r reference) paths(m *chartUse, mappings []yamltree.Path, values *yamltree.Node) []yamltree.Path {
	if r.rooted {
		return []yamltree.Path{m.pathOf(r.keys)}
	}
	var paths []yamltree.Path
	for _, mapping := range mappings {
		if path := mapping.Child(r.keys...); len(r.keys) > 0 && values.At(path) != nil {
			paths = append(paths, path)
		}
	}
	return paths
}

func mappingsAbove(candidates []*candidate) []yamltree.Path {
	var mappings []yamltree.Path
	for _, c := range candidates {
		for length := range len(c.path) {
			mappings = append(mappings, c.path[:length])
		}
	}
	return lists.UniqueBy(mappings, yamltree.Path.String)
}

func (p *prober) touchesCandidate(path yamltree.Path) bool {
	return slices.ContainsFunc(p.candidates, func(c *candidate) bool { return chart.Overlaps(path, c.path) })
}

func scalar(text string) *yamltree.Node { return &yamltree.Node{Value: text} }

// settingsOf lists the values to try for a switch, its present one first. Nil is an absent value.
func (p *prober) settingsOf(t *toggle, values *yamltree.Node) []*yamltree.Node {
	present := values.At(t.path)
	settings := []*yamltree.Node{present}
	for _, setting := range append(t.alternatives(present), p.defaults.At(t.path)) {
		if !yamltree.Contains(settings, setting) {
			settings = append(settings, setting)
		}
	}
	return settings
}

func (t *toggle) alternatives(present *yamltree.Node) []*yamltree.Node {
	switch {
	case t.isFlag(present):
		return []*yamltree.Node{scalar("true"), scalar("false")}
	case present.Type() == yamltree.Integer:
		return []*yamltree.Node{scalar("0"), scalar("1")}
	case present.IsMapping() || present.IsSequence():
		return nil
	case len(t.texts) > 0:
		return lists.Map(t.texts, yamltree.String)
	case t.direct && present.Text() != "":
		return []*yamltree.Node{yamltree.String("")}
	case t.direct && present.Type() == yamltree.Text:
		return []*yamltree.Node{yamltree.String(AnyName)}
	default:
		return nil
	}
}

func (t *toggle) isFlag(present *yamltree.Node) bool {
	if present.Type() == yamltree.Boolean || t.path[len(t.path)-1].Key == "enabled" {
		return true
	}
	isTestedForTruth := t.direct && len(t.texts) == 0 || slices.Equal(t.texts, []string{"true"})
	return present.IsNull() && t.decidesResource && isTestedForTruth
}

// condition returns one that holds for the settings in inside, and for none in outside.
func (t *toggle) condition(inside, outside []*yamltree.Node, byDefault *yamltree.Node) chart.Condition {
	path := catalog.Dotted(t.path)
	isChoice := len(t.texts) > 0 && !t.isFlag(byDefault) && byDefault.Type() != yamltree.Integer
	isFalse := func(setting *yamltree.Node) bool { return !chart.IsTrue(setting) }
	switch {
	case !isChoice && !slices.ContainsFunc(inside, isFalse) && !slices.ContainsFunc(outside, chart.IsTrue):
		return chart.Condition(path)
	case !isChoice && !slices.ContainsFunc(inside, chart.IsTrue) && !slices.ContainsFunc(outside, isFalse):
		return chart.Condition("!" + path)
	case yamltree.Contains(inside, byDefault):
		return chart.Condition(path + "!=" + joinTexts(outside))
	default:
		return chart.Condition(path + "=" + joinTexts(inside))
	}
}

func joinTexts(settings []*yamltree.Node) string {
	var texts []string
	for _, setting := range settings {
		texts = union(texts, []string{setting.Text()})
	}
	return strings.Join(texts, "|")
}
