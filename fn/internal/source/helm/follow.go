package helm

import (
	"maps"
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/chart/probe"
	"github.com/setscheduling/set-scheduling/fn/internal/parallel"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
)

// maxNesting limits how often a chart may render the Application of another that does the same.
const maxNesting = 4

// withFollowed adds the holders that charts render, in place of the templates that they are rendered from.
// roots are the environments of the charts that may render any.
func (s *Source) withFollowed(deployers, roots []*deployer) []*deployer {
	starts := slices.Concat(roots, deployers)
	followed := s.follow(starts)
	isRendered := map[string]bool{}
	seen := map[*probe.Chart]bool{nil: true}
	for _, d := range slices.Concat(starts, followed) {
		for _, r := range d.allReleases() {
			if seen[r.rendered] {
				continue
			}
			seen[r.rendered] = true
			for name, origin := range r.rendered.Origins {
				isRendered[origin] = strings.Contains("/"+name, "/templates/")
			}
		}
	}
	isTemplate := func(d *deployer) bool {
		return isRendered[d.resource.File.Path] && !s.isHolderTemplate[d.resource.File]
	}
	return append(slices.DeleteFunc(deployers, isTemplate), followed...)
}

// withoutFollowed forgets the files of values that a followed holder names.
func (s *Source) withoutFollowed(values []*workspace.Resource, deployers []*deployer) []*workspace.Resource {
	isNamed := map[string]bool{}
	for _, d := range deployers {
		for _, l := range d.layersElsewhere() {
			if d.isFollowed && !l.isDefaults {
				isNamed[pathOf(l.resource.File)] = true
			}
		}
	}
	maps.DeleteFunc(s.valuesFiles, func(first *workspace.Resource, _ *valuesFile) bool { return isNamed[pathOf(first.File)] })
	return slices.DeleteFunc(values, func(first *workspace.Resource) bool { return s.valuesFiles[first] == nil })
}

// follow returns the releases that the charts of some deployers render, and those that these render in turn.
// Their files of values can be edited. What a template gives them cannot.
func (s *Source) follow(deployers []*deployer) []*deployer {
	var all []*deployer
	seen := map[string]bool{}
	for depth := 0; depth < maxNesting && len(deployers) > 0; depth++ {
		var rendered []*workspace.Resource
		reportIn := map[*workspace.Resource]*workspace.Resource{}
		for _, d := range deployers {
			for _, resource := range s.renderedHolders(d) {
				// Several environments may render the same, and a chart may render its own Application.
				if seen[resource.File.Text] {
					continue
				}
				seen[resource.File.Text] = true
				rendered = append(rendered, resource)
				reportIn[resource] = d.resource
				if d.isOutside {
					reportIn[resource] = d.standIn
				}
			}
		}
		deployers = s.read(rendered)
		for _, d := range deployers {
			d.isFollowed = true
			d.standIn = reportIn[d.resource]
		}
		all = append(all, deployers...)
	}
	return all
}

// renderedHolders lists the holders in the renderings of a deployer that take a chart or values from the repository.
// Any other has all that can be edited in its template, which is then edited as it stands.
func (s *Source) renderedHolders(d *deployer) []*workspace.Resource {
	var holders []*workspace.Resource
	for _, r := range d.allReleases() {
		if r.rendered == nil {
			continue
		}
		rendering := r.first
		found := make([]*workspace.Resource, len(rendering.Related))
		isFollowed := make([]bool, len(found))
		parallel.For(len(found), func(i int) {
			related := rendering.Related[i]
			if kind := s.kindOf(related.Header); kind != nil {
				documents, _ := fileOf(d.resource.File.Name, rendering.Related[i:i+1]).Resources() // It has been parsed before.
				found[i] = documents[0]
				isFollowed[i] = slices.ContainsFunc(kind.releases(s.index, found[i]), (*release).usesRepository)
			}
		})
		for i, resource := range found {
			if isFollowed[i] {
				holders = append(holders, resource)
			} else if resource != nil {
				s.isHolderTemplate[s.templateOf(r.rendered, rendering.Related[i].File)] = true
			}
		}
	}
	return holders
}

func (r *release) usesRepository() bool {
	return r.folder != nil || slices.ContainsFunc(r.layers, func(l *layer) bool { return l.resource != nil && l.resource.File.Path != "" })
}

// chartsOfReleases finds the charts with a template that may render a holder.
func (s *Source) chartsOfReleases(files []*workspace.File) map[*chartFolder]bool {
	found := map[*chartFolder]bool{}
	for _, file := range files {
		if folder := s.index.chartOfTemplate(file); folder != nil && hasAny(file.Text, "kind: Application", "kind: HelmRelease") {
			found[folder] = true
		}
	}
	return found
}
