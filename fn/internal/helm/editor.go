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
}

var _ manifest.Editor = (*Editor)(nil)

// NewEditor prepares a run. Edit can change only the resource that it is asked about, and is asked in no fixed order.
// So all else is settled here: files of values, kustomizations, and the ConfigMaps that releases take values from.
// The findings are about files of values that do not parse.
func NewEditor(workloads *workload.Editor, files manifest.Files, values ValuesFiles) (*Editor, []finding.Finding) {
	e := &Editor{
		Editor:  workloads,
		index:   newIndex(files),
		values:  values,
		users:   map[layerID]int{},
		settled: map[layerID]*yamltree.Node{},
	}
	referring := e.carriersWithLayersElsewhere()
	kustomizations := e.kustomizationsWithCharts()
	isLayer := map[*manifest.File]bool{}
	for _, c := range slices.Concat(referring, kustomizations) {
		for _, l := range c.layersElsewhere() {
			e.users[l.id()]++
			isLayer[l.resource.File] = true
		}
	}
	valuesFiles, unreadable := e.readValuesFiles(isLayer)

	// If a build may change what a selector sees, nothing is settled, and Edit writes to the carrier's own values.
	if len(referring) > 0 && !e.dependsOnBuild() {
		for _, c := range referring {
			// Edit works out the carrier's own outcome again, as it may get the carrier as a build has patched it.
			_, elsewhere := e.editCarrier(c)
			e.settleLayers(elsewhere)
		}
	}
	for _, c := range slices.Concat(kustomizations, valuesFiles) {
		outcome, elsewhere := e.editCarrier(c)
		c.resource.Settle(outcome)
		e.settleLayers(elsewhere)
	}
	e.index.isSealed = true

	var findings []finding.Finding
	for _, file := range unreadable {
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
		mentions := func(text string) bool { return strings.Contains(file.Text, text) }
		return mentions("valuesFrom") || mentions("valueFiles") || mentions("helm.cattle.io")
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

func (e *Editor) settleLayers(layers []*layer) {
	for _, l := range layers {
		// editCarrier has checked that the layer can be stored.
		if root, err := l.storeIn(l.resource.Wanted()); err == nil {
			l.resource.Settle(manifest.Outcome{Root: root})
			e.settled[l.id()] = l.values
		}
	}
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
