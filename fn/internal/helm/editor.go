package helm

import (
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/manifest"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/workload"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/mask"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Editor edits the carriers of releases, and hands every other resource to the editor of workloads.
type Editor struct {
	*workload.Editor
	index  *index
	values ValuesFiles
	// users counts the releases that take values from each place outside their carriers.
	users map[layerID]int
	// settled has the values that those places are to get.
	settled map[layerID]*yamltree.Node
	// unreadable are the files of values that do not parse.
	unreadable []*manifest.File
}

var _ manifest.Editor = (*Editor)(nil)

// layerID tells the places apart that hold values.
type layerID struct {
	resource *manifest.Resource
	path     string
}

// carrier is a resource with the releases that it describes.
type carrier struct {
	resource *manifest.Resource
	releases []*release
	// isValues is set if the resource is a file of values, which has no metadata.
	isValues bool
	// isSettled is set if Edit will not be asked about it.
	isSettled bool
}

// NewEditor prepares a run. It settles what Edit is not asked about, or cannot return: files of values,
// kustomizations, and the ConfigMaps that releases take values from. The findings are about files that it cannot read.
func NewEditor(workloads *workload.Editor, files manifest.Files, values ValuesFiles) (*Editor, []finding.Finding) {
	e := &Editor{Editor: workloads, index: newIndex(files), values: values, users: map[layerID]int{}}
	e.settled = map[layerID]*yamltree.Node{}
	carriers := slices.Concat(e.carriersWithLayersElsewhere(), e.kustomizationsWithCharts())
	isLayer := map[*manifest.File]bool{}
	for _, c := range carriers {
		for _, l := range c.layersElsewhere() {
			e.users[l.id()]++
			isLayer[l.resource.File] = true
		}
	}
	for _, file := range files {
		if isLayer[file] {
			continue
		}
		if resource, releases := e.valuesFileReleases(file); len(releases) > 0 {
			carriers = append(carriers, &carrier{resource: resource, releases: releases, isValues: true, isSettled: true})
		}
	}
	for _, c := range carriers {
		e.settle(c)
	}
	e.index.isSealed = true

	var findings []finding.Finding
	for _, file := range e.unreadable {
		findings = append(findings, unreadableValues(file)...)
	}
	return e, findings
}

// Around returns the editor with another editor of workloads inside it.
func (e Editor) Around(workloads *workload.Editor) *Editor {
	e.Editor = workloads
	return &e
}

func (e *Editor) carriersWithLayersElsewhere() []*carrier {
	kinds := []string{"HelmRelease", "Application", "ApplicationSet", "HelmChart"}
	refers := func(file *manifest.File) bool {
		return strings.Contains(file.Text, "valuesFrom") || strings.Contains(file.Text, "valueFiles") || strings.Contains(file.Text, "helm.cattle.io")
	}
	var referring manifest.Files
	for _, file := range e.index.files {
		if file.MayHave(kinds...) && refers(file) {
			referring = append(referring, file)
		}
	}
	var carriers []*carrier
	for _, resource := range referring.OfKind(kinds...) {
		if c := e.carrierOf(resource); c != nil && len(c.layersElsewhere()) > 0 {
			carriers = append(carriers, c)
		}
	}
	return carriers
}

func (e *Editor) kustomizationsWithCharts() []*carrier {
	if e.Config.Catalogue.IsCustom(krm.KustomizeGroup, "Kustomization") {
		return nil
	}
	var carriers []*carrier
	for _, file := range e.index.files {
		// A kustomization need not say its kind.
		if !file.MayHave("Kustomization", "Component", "") || !strings.Contains(file.Text, "helmCharts") {
			continue
		}
		for _, resource := range e.index.documentsOf(file) {
			group, _ := resource.Header.GroupVersion()
			if group != krm.KustomizeGroup && (group != "" || !isKustomizationFile(file)) {
				continue
			}
			if releases := kustomizationReleases(e.index, resource); len(releases) > 0 {
				applyAnnotation(resource, releases)
				carriers = append(carriers, &carrier{resource: resource, releases: releases, isSettled: true})
			}
		}
	}
	return carriers
}

// dependsOnBuild reports whether a kustomize build may change what the selectors make of a carrier.
func (e *Editor) dependsOnBuild() bool {
	selectors := slices.Concat(e.Config.Scope.Include, e.Config.Scope.Exclude)
	for _, rule := range e.Config.Rules {
		selectors = slices.Concat(selectors, rule.Scope.Include, rule.Scope.Exclude)
	}
	asksForMetadata := func(s policy.Selector) bool {
		return s.Namespace != nil || s.Name != nil || s.Labels != nil || s.Annotations != nil
	}
	return slices.ContainsFunc(selectors, asksForMetadata) && slices.ContainsFunc(e.index.files, isKustomizationFile)
}

func (e *Editor) settle(c *carrier) {
	if !c.isSettled && e.dependsOnBuild() {
		// Edit will find nothing settled, and write to the carrier's own values.
		return
	}
	outcome, elsewhere := e.editCarrier(c)
	if c.isSettled {
		c.resource.Settle(outcome)
	}
	for _, l := range elsewhere {
		// editCarrier has stored the layer once already, and has reported any error.
		if root, err := l.storeIn(l.resource.Wanted()); err == nil {
			l.resource.Settle(manifest.Outcome{Root: root})
			e.settled[l.id()] = l.values
		}
	}
}

// kindOf is nil for a kind that is no carrier, or that the config has an entry of its own for.
func (e *Editor) kindOf(header krm.Header) *carrierKind {
	for i := range carrierKinds {
		known := &carrierKinds[i]
		if known.kind != header.Kind {
			continue
		}
		if group, _ := header.GroupVersion(); group == known.group && !e.Config.Catalogue.IsCustom(group, header.Kind) {
			return known
		}
	}
	return nil
}

func (e *Editor) carrierOf(resource *manifest.Resource) *carrier {
	kind := e.kindOf(resource.Header)
	if kind == nil {
		return nil
	}
	releases := kind.releases(e.index, resource)
	applyAnnotation(resource, releases)
	return &carrier{resource: resource, releases: releases}
}

// Concerns implements manifest.Editor.
func (e *Editor) Concerns(header krm.Header, text string) bool {
	return e.kindOf(header) != nil || e.Editor.Concerns(header, text)
}

// IsWorkload implements manifest.Editor.
func (e *Editor) IsWorkload(header krm.Header, sure bool, text string) bool {
	for _, kind := range krm.PossibleKinds(header, sure, text) {
		for _, known := range carrierKinds {
			mayHaveChart := strings.Contains(text, known.group+"/") && (strings.Contains(text, "chart") || strings.Contains(text, "helm:"))
			if known.kind == kind && mayHaveChart && !e.Config.Catalogue.IsCustom(known.group, kind) {
				return true
			}
		}
	}
	return e.Editor.IsWorkload(header, sure, text)
}

// Edit implements manifest.Editor. What it would change outside the carrier has been settled by NewEditor.
func (e *Editor) Edit(resource *manifest.Resource) manifest.Outcome {
	c := e.carrierOf(resource)
	if c == nil {
		return e.Editor.Edit(resource)
	}
	outcome, elsewhere := e.editCarrier(c)
	isUnsettled := func(l *layer) bool { return !yamltree.Equal(l.values, e.settled[l.id()]) }
	if !slices.ContainsFunc(elsewhere, isUnsettled) {
		return outcome
	}
	// As it is built, the carrier needs something else than its file did, so its own values must override the others.
	c = e.carrierOf(resource)
	for _, l := range c.layersElsewhere() {
		l.isReadOnly = true
	}
	outcome, _ = e.editCarrier(c)
	return outcome
}

// lookUp returns the entry for a release's chart, or nil.
func (e *Editor) lookUp(id chartID) (*chart.Entry, error) {
	if id.chart == "" || id.isRepackaged() && !e.Config.Charts.IsCustom(id.chart) {
		return nil, nil
	}
	return e.Config.Charts.Lookup(id.chart, id.version)
}

// layersElsewhere lists the layers that other resources hold.
func (c *carrier) layersElsewhere() []*layer {
	var layers []*layer
	for _, r := range c.releases {
		for _, l := range r.layers {
			if l.resource != nil && l.resource != c.resource {
				layers = append(layers, l)
			}
		}
	}
	return layers
}

func (l *layer) id() layerID { return layerID{l.resource, l.path.String()} }

// unreadableValues says why a file of values does not parse.
func unreadableValues(file *manifest.File) []finding.Finding {
	var findings []finding.Finding
	lines := yamltree.Lines{Text: file.Text}
	for _, document := range file.Documents {
		if _, fault := mask.Parse(document.Piece.In(file.Text)); fault != nil {
			f := manifest.Unreadable(fault).In(file.Name)
			f.Line = lines.At(document.Piece.Start + fault.Offset)
			findings = append(findings, f)
		}
	}
	// It has been reported, and must not be taken for a broken workload as well.
	file.Documents = nil
	return findings
}
