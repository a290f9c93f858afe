// Package helm places the pods of Helm releases through their values.
//
// A holder, such as a Flux HelmRelease, names a chart and has or refers to layers of values. A rendering of the
// chart, or else its entry, says which pods those values make. Each pod is decided like any other, and the values that
// bring it about are written to the layer that decides them. What no value reaches gets a post-renderer or an edit of
// its template, or else is reported.
//
// Start at holderOf, which reads the releases, and at workload.Groups, which places them.
// A layer that several releases use is agreed on ahead of the run: see agreement.
package helm

import (
	"slices"
	"strings"
	"sync"

	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/place"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
)

// Source implements place.Source.
type Source struct {
	*place.Placer
	setting place.Setting
	// index is for the holders among the inputs, and outsideIndex for the others in the work tree.
	index        *index
	outsideIndex func() *index
	values       ValuesFiles
	hasBuilds    func() bool

	// Linked are the holders that have to be placed ahead: they may edit other resources, or have no kind to be known by.
	Linked []*workspace.Resource
	// Outcomes are what has been agreed for the layers, and what becomes of given files that only others name.
	Outcomes []workspace.Outcome
	// Spared are the templates whose pods the values reach, and the files of values that do not parse.
	Spared map[*workspace.File]bool
	// IsRendered has the real paths of the files of rendered charts.
	IsRendered map[string]bool
	// ValuesOf has, by the real path of a holder's file, those of the files with its other layers.
	ValuesOf map[string][]string
	// Faults are about files of values.
	Faults []finding.Finding

	// valuesFiles and helmfiles have the documents that are holders without a kind.
	valuesFiles map[*workspace.Resource]*valuesFile
	helmfiles   map[*workspace.Resource]bool
	// outside has the holders that were found outside the inputs.
	outside map[*workspace.Resource]bool
	// agreements has the layers that are agreed ahead, and isPrivate those that one release edits in another resource.
	agreements map[layerID]*agreement
	isPrivate  map[layerID]bool
	// warnedIn has the one file that gets the warning about a given chart without an entry.
	warnedIn map[givenChart]*workspace.File

	// alone has the first trial of each holder that has had one.
	alone map[*workspace.Resource]*workload
	// templateEdits are the edits to templates of rendered charts, and templateTexts the edited texts by real path.
	templateEdits []*templateEdit
	templateTexts map[string]string
	// isHolderTemplate marks the templates of rendered charts that are edited as they stand, as they describe releases.
	isHolderTemplate map[*workspace.File]bool
}

// NewSource finds the releases that span several resources or files, and agrees on the layers that they share.
func NewSource(placer *place.Placer, setting place.Setting, values ValuesFiles) *Source {
	inputs := setting.Inputs
	s := &Source{
		Placer: placer, setting: setting, index: newIndex(inputs), values: values,
		Spared:      map[*workspace.File]bool{},
		IsRendered:  map[string]bool{},
		ValuesOf:    map[string][]string{},
		valuesFiles: map[*workspace.Resource]*valuesFile{},
		helmfiles:   map[*workspace.Resource]bool{},
		outside:     map[*workspace.Resource]bool{},
		agreements:  map[layerID]*agreement{},
		isPrivate:   map[layerID]bool{},

		isHolderTemplate: map[*workspace.File]bool{},
	}
	s.outsideIndex = sync.OnceValue(func() *index { return newIndex(inputs, inputs.Outside()) })
	s.hasBuilds = sync.OnceValue(func() bool {
		return slices.ContainsFunc(inputs.Files, func(file *workspace.File) bool { return isKustomizationFile(file) || file.MayHave("Kustomization") })
	})
	deployers := s.findDeployers()
	agreements := s.findShared(deployers)
	s.agree(agreements)
	s.editTemplates(deployers, agreements)
	s.alone = map[*workspace.Resource]*workload{}
	for _, d := range deployers {
		s.alone[d.resource] = d.alone
	}
	s.chooseWarnings(deployers)
	s.publish(deployers, agreements)
	s.placeQuietly(s.unrenderedTemplates(deployers))
	return s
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

// entryFor returns what is known of a release's chart, or nil. A chart that is at hand is in r.folder,
// and r.layers has the values that it is deployed with.
func (s *Source) entryFor(r *release) (*chart.Entry, error) {
	match, err := s.lookUp(r)
	return match.Entry, err
}

func (s *Source) lookUp(r *release) (chart.Match, error) {
	return s.Config.Charts.Lookup(chart.Reference{Name: r.chart, Version: r.version, Repository: r.origin})
}
