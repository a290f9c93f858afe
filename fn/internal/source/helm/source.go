// Package helm places the pods of Helm releases through their values.
//
// A holder, such as a Flux HelmRelease, names a chart and has or refers to layers of values. The chart's
// entry says which pods those values render. Each pod is decided like any other, and the values that
// bring it about are written to the layer that decides them. What no value reaches is reported.
package helm

import (
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/place"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
)

// Source implements place.Source.
type Source struct {
	*place.Placer
	index  *index
	values ValuesFiles

	// Linked are the holders that have to be placed ahead: they may edit other resources, or have no kind to be known by.
	Linked []*workspace.Resource
	// Spared are the templates whose pods the values reach, and the files of values that do not parse.
	Spared map[*workspace.File]bool
	// Faults are about those files of values.
	Faults []finding.Finding

	// users counts the releases that take values from each place outside their holders.
	users map[layerID]int
	// valuesFiles has the first document of each file of values that no release refers to.
	valuesFiles map[*workspace.Resource]bool
}

// NewSource finds the releases that span several resources or files.
func NewSource(placer *place.Placer, inputs *workspace.Workspace, values ValuesFiles) *Source {
	s := &Source{
		Placer: placer, index: newIndex(inputs), values: values,
		Spared: map[*workspace.File]bool{}, users: map[layerID]int{}, valuesFiles: map[*workspace.Resource]bool{},
	}
	isLayer := map[*workspace.File]bool{}
	for _, resource := range s.mayRefer() {
		h := s.holderOf(resource)
		if h == nil || len(h.layersElsewhere()) == 0 && !h.isKustomization {
			continue
		}
		s.Linked = append(s.Linked, resource)
		for _, l := range h.layersElsewhere() {
			s.users[l.id()]++
			isLayer[l.resource.File] = true
		}
	}
	for _, file := range inputs.Files {
		if !isLayer[file] && s.isValuesFile(file) {
			s.addValuesFile(file)
		}
	}
	return s
}

// mayRefer parses the resources whose text shows that they may take values from elsewhere, and the kustomizations with charts.
func (s *Source) mayRefer() []*workspace.Resource {
	var resources []*workspace.Resource
	for _, file := range s.index.files {
		// A kustomization need not say its kind.
		if file.MayHave("Kustomization", "Component", "") && strings.Contains(file.Text, "helmCharts") {
			documents, _ := file.Resources()
			resources = append(resources, documents...)
			continue
		}
		for _, kind := range holderKinds {
			if file.MayHave(kind.kind) && strings.Contains(file.Text, kind.refersBy) {
				resources = append(resources, file.OfKind(kind.kind)...)
			}
		}
	}
	return resources
}

// Concerns implements place.Source.
func (s *Source) Concerns(header krm.Header, _ string) bool { return s.kindOf(header) != nil }

// IsWorkload implements place.Source.
func (s *Source) IsWorkload(header krm.Header, sure bool, text string) bool {
	kinds := krm.PossibleKinds(header, sure, text)
	return slices.ContainsFunc(holderKinds, func(known holderKind) bool {
		mayHaveChart := strings.Contains(text, known.group+"/") && (strings.Contains(text, "chart") || strings.Contains(text, "helm:"))
		return slices.Contains(kinds, known.kind) && mayHaveChart && !s.Config.Catalogue.IsCustom(known.group, known.kind)
	})
}

// lookUp returns the entry for a release's chart, or nil.
func (s *Source) lookUp(id chartID) (*chart.Entry, error) {
	if id.chart == "" || id.isRepackaged() && !s.Config.Charts.IsCustom(id.chart) {
		return nil, nil
	}
	return s.Config.Charts.Lookup(id.chart, id.version)
}
