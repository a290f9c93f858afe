package helm

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/chart/probe"
	"github.com/setscheduling/set-scheduling/fn/internal/chart/render"
	"github.com/setscheduling/set-scheduling/fn/internal/chart/store"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// loadedChart is the outcome of loading a chart, which happens once in a run.
type loadedChart struct {
	chart *probe.Chart
	err   error
}

// renderChart gives a release its chart if that is at hand, and renders with the release's values as they came.
func (s *Source) renderChart(r *release) {
	location, err := s.locate(r)
	if err != nil {
		r.whyNotRendered = fmt.Sprintf("the chart %s could not be fetched (%v)", r.chart, err)
	}
	if location == "" {
		return
	}
	loaded := s.load(location)
	if loaded.err != nil {
		r.whyNotRendered = fmt.Sprintf("the chart %s cannot be loaded (%v)", r.chart, loaded.err)
		return
	}
	for _, l := range r.layers {
		if l.isFromEntry {
			l.input = render.DefaultsOf(loaded.chart.Loaded)
			l.values = l.input
		}
	}
	r.first, err = loaded.chart.Install(r.asItCame())
	if r.placeholders = r.layers.placeholdersForHidden(); err == nil {
		r.placeholders = nil
	} else if r.placeholders != nil {
		r.first, err = loaded.chart.Install(r.asItCame())
	}
	if err != nil {
		r.whyNotRendered = fmt.Sprintf("the chart %s does not render%s (%s)", r.chart, without(loaded.chart.Missing), r.layers.reasonFor(err))
		return
	}
	r.rendered = loaded.chart
}

// locate returns the folder or the archive of a release's chart, or "".
func (s *Source) locate(r *release) (string, error) {
	switch {
	case r.folder == nil:
		return s.values.Store.Find(store.Reference{Name: r.chart, Versions: r.version, Repository: r.repository})
	case r.folder.isLibrary || r.chart == "" || !s.index.isOnDisk(r.folder.path):
		return "", nil
	case !r.folder.hasTemplates && !slices.ContainsFunc(r.folder.dependencies, s.mayBeAtHand):
		return "", nil // There is nothing to render.
	case s.Config.Track && r.isOfValuesFile:
		// A file of values has no place for a record. The chart's templates have, so they are edited as they stand.
		return "", nil
	}
	location := filepath.FromSlash(r.folder.path)
	if _, err := os.Stat(location); err != nil {
		return "", nil //nolint:nilerr // The inputs have not come from a disk.
	}
	return location, nil
}

func (s *Source) mayBeAtHand(d dependency) bool {
	isPacked := d.place == ""
	return isPacked || s.index.folderAt(d.place) != nil || s.values.Store != nil
}

func (s *Source) load(location string) loadedChart {
	type chartAt string
	return workspace.Index(s.index.inputs, chartAt(location), func() loadedChart {
		loaded, err := render.Load(location, func(needed render.Dependency) string {
			// What is not found becomes a release of its own, which reports the error.
			found, _ := s.values.Store.Find(store.Reference{Name: needed.Name, Versions: needed.Version, Repository: needed.Repository})
			return found
		})
		if err != nil {
			return loadedChart{err: err}
		}
		return loadedChart{chart: probe.Open(loaded, s.Config.Catalogue)}
	})
}

// withFiles returns a chart as it is once some files have been edited. Their texts are by their real paths.
func (s *Source) withFiles(original *probe.Chart, texts map[string]string) (*probe.Chart, error) {
	if len(texts) == 0 {
		return original, nil
	}
	changed := map[string][]byte{}
	for name, origin := range original.Origins {
		if text, isEdited := texts[origin]; isEdited {
			changed[name] = []byte(text)
		}
	}
	if len(changed) == 0 {
		return original, nil
	}
	type edition struct {
		original *probe.Chart
		changes  string
	}
	loaded := workspace.Index(s.index.inputs, edition{original, fmt.Sprintf("%q", changed)}, func() loadedChart {
		edited, err := original.With(changed)
		return loadedChart{probe.Open(edited, s.Config.Catalogue), err}
	})
	return loaded.chart, loaded.err
}

func without(missing []render.Dependency) string {
	if len(missing) == 0 {
		return ""
	}
	return " without its dependency " + missing[0].Name + ", which --pull or --chart-dir can supply"
}

func (r *release) asItCame() render.Release {
	return r.with(r.layers, func(l *layer) *yamltree.Node { return l.input })
}

// with is what Helm gets for the release, if its layers have some values.
func (r *release) with(layers stack, valuesOf func(*layer) *yamltree.Node) render.Release {
	known := func(text string) string {
		if text == "" || isUndecided(text) {
			return probe.AnyName
		}
		return text
	}
	helm := render.Release{Name: known(r.helmName), Namespace: known(cmp.Or(r.namespace, r.holderNamespace))}
	if r.folder != nil {
		helm.Defaults = yamltree.NewMapping()
	}
	for _, l := range layers {
		if l.isDefaults {
			helm.Defaults = chart.Coalesce(helm.Defaults, valuesOf(l))
		}
		// The chart's own values may be listed again, after others.
		if !l.isDefaults || helm.Values != nil {
			helm.Values = chart.Coalesce(helm.Values, valuesOf(l))
		}
	}
	helm.Values = chart.Coalesce(helm.Values, r.placeholders)
	return helm
}

// isUndecided reports whether a text has an expression that is filled in only when the release is deployed.
func isUndecided(text string) bool { return hasAny(text, "{{", "${", policy.Unknown) }

// placeholdersForHidden has a text for each single value that cannot be seen, as a chart may require it. It may be nil.
func (s stack) placeholdersForHidden() *yamltree.Node {
	var placeholders *yamltree.Node
	for _, l := range s {
		if l.isHidden && len(l.hides) > 0 && chart.IsBlank(s.input().At(l.hides)) {
			placeholders = placeholders.With(l.hides, yamltree.String(probe.AnyName))
		}
	}
	return placeholders
}

var placeInTemplate = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[^\s(]+/templates/[^\s:)]+(:\d+)?`) })

// reasonFor is Helm's reason for an error. That may quote any value, so with a Secret among the layers only its place is told.
func (s stack) reasonFor(err error) string {
	isSecret := func(l *layer) bool { return l.resource != nil && l.resource.Header.Kind == "Secret" }
	if !slices.ContainsFunc(s, isSecret) {
		return err.Error()
	}
	return "at " + cmp.Or(placeInTemplate().FindString(err.Error()), "its values") + "; the reason is not shown, as it may quote a Secret"
}

// editedSubcharts has the text of each values.yaml of a rendered dependency that has been migrated, by its real path.
func (r *release) editedSubcharts() map[string]string {
	texts := map[string]string{}
	for _, inner := range r.withDependencies()[1:] {
		for _, proposed := range inner.layers {
			if l := proposed.asAgreed(); inner.renderedBy != nil && l.isDefaults && l.hasChanged() {
				texts[l.resource.File.Path] = yamledit.JSON(l.mapping())
			}
		}
	}
	return texts
}

// templateOf returns the input that a chart has as one of its files, or nil.
func (s *Source) templateOf(c *probe.Chart, name string) *workspace.File {
	file := s.index.byPath()[filepath.ToSlash(c.Origins[name])]
	if file == nil || file.IsOutside || c.Origins[name] == "" || !strings.Contains("/"+name, "/templates/") {
		return nil
	}
	return file
}
