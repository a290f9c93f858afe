package helm

import (
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/parallel"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
)

// deployer is a holder that is placed on trial ahead of the run, as it may share values or a chart with others.
type deployer struct {
	*holder
	// isFollowed is set if a chart renders it.
	isFollowed bool
	// standIn is the given file in which the findings of a holder outside are reported. Without one, the holder
	// gets no edit, and can only object to those of a layer that it shares.
	standIn *workspace.Resource
	// alone is its trial with all layers to itself, and last is the latest.
	alone, last *workload
}

// isEdited reports whether the run is about the deployer, and does not only keep it from harm.
func (d *deployer) isEdited() bool { return !d.isOutside || d.standIn != nil }

// isChartDefaults reports whether the deployer is a chart's own values.yaml.
func (d *deployer) isChartDefaults() bool {
	return d.isValues && d.releases[0].folder != nil && d.releases[0].folder.values == d.resource.File
}

// findDeployers finds the holders that have to be known ahead: those among the inputs that use values elsewhere or
// have no kind, and those in the rest of the work tree that use an input.
func (s *Source) findDeployers() []*deployer {
	inputs := s.index.inputs
	deployers := s.read(s.mayRefer(inputs.Files))
	s.reportUnreadHelmfiles()
	var outside []*workspace.File
	// To search the work tree is only worth it if an input may be a layer.
	mayBeValues := func(file *workspace.File) bool { return file.MayHave("") && !isKustomizationFile(file) }
	if len(deployers) > 0 || slices.ContainsFunc(inputs.Files, mayBeValues) {
		// A file that a given kustomization lists has become an input.
		isInput := func(file *workspace.File) bool { return s.index.byPath()[pathOf(file)] != nil }
		outside = slices.DeleteFunc(slices.Clone(inputs.Outside().Files), isInput)
		deployers = append(deployers, s.read(s.mayRefer(outside))...)
	}

	isNamed := map[*workspace.File]bool{}
	for _, d := range deployers {
		for _, l := range d.layersElsewhere() {
			isNamed[l.resource.File] = true
		}
	}
	// What looks like a helmfile may be the values of a chart that makes releases.
	deployers = slices.DeleteFunc(deployers, func(d *deployer) bool {
		file := d.resource.File
		isValues := d.isHelmfile && (isNamed[file] && len(s.index.includers()[file]) == 0 && !strings.Contains(file.Name, "helmfile") ||
			s.chartBeside(file, pathOf(file)) != nil)
		if isValues {
			delete(s.helmfiles, d.resource)
		}
		return isValues
	})
	makesReleases := s.chartsOfReleases(slices.Concat(inputs.Files, outside))
	values := s.findValuesFiles(isNamed, outside, makesReleases)
	// What a chart renders may name other files of values, which are then no deployments by themselves.
	var roots []*workspace.Resource
	for _, resource := range values {
		if makesReleases[s.valuesFiles[resource].folder] {
			roots = append(roots, resource)
		}
	}
	deployers = s.withFollowed(deployers, s.read(roots))
	values = s.withoutFollowed(values, deployers)
	// Files of values come first, as the warning about a chart belongs in its values.yaml.
	deployers = append(s.read(values), deployers...)
	s.markUninstalled(deployers)
	return deployers
}

// mayRefer parses the resources whose text shows that they may take values from elsewhere, and the holders without a kind.
func (s *Source) mayRefer(files []*workspace.File) []*workspace.Resource {
	found := make([][]*workspace.Resource, len(files))
	parallel.For(len(files), func(i int) {
		file := files[i]
		// A kustomization need not say its kind.
		if file.MayHave("Kustomization", "Component", "") && strings.Contains(file.Text, "helmCharts") || mayBeHelmfile(file) {
			found[i], _ = file.Resources() // What is a workload is reported when it is edited.
			return
		}
		for _, kind := range holderKinds {
			if file.MayHave(kind.kind) && hasAny(file.Text, kind.refersBy...) {
				found[i] = append(found[i], file.OfKind(kind.kind)...)
			}
		}
	})
	resources := slices.Concat(found...)
	for _, resource := range resources {
		if isHelmfile(resource) {
			s.helmfiles[resource] = true
		}
	}
	return resources
}

// read keeps the resources that are holders, and have to be known ahead.
func (s *Source) read(resources []*workspace.Resource) []*deployer {
	for _, resource := range resources {
		s.outside[resource] = resource.File.IsOutside
	}
	deployers := make([]*deployer, len(resources))
	parallel.For(len(resources), func(i int) {
		h := s.holderOf(resources[i])
		if h != nil && (!h.isResource() || h.isKustomization || len(h.layersElsewhere()) > 0 || len(h.releases) > 1 || h.hasChartInFolder()) {
			deployers[i] = &deployer{holder: h}
		}
	})
	return slices.DeleteFunc(deployers, func(d *deployer) bool { return d == nil })
}

// markUninstalled finds each values.yaml that is no release by itself, as a holder or another given chart deploys its chart.
func (s *Source) markUninstalled(deployers []*deployer) {
	isDeployed := map[*chartFolder]bool{}
	for _, d := range deployers {
		for _, r := range d.allReleases() {
			if !d.isValues || r.key != "" && !d.isOutside {
				isDeployed[r.folder] = true
			}
		}
	}
	// Nor is it one if the chart renders only with the values of an environment.
	hasEnvironment := map[*chartFolder]bool{}
	for _, d := range deployers {
		if d.isValues && !d.isChartDefaults() && d.releases[0].rendered != nil {
			hasEnvironment[d.releases[0].folder] = true
		}
	}
	for _, d := range deployers {
		if d.isChartDefaults() && d.releases[0].whyNotRendered != "" && hasEnvironment[d.releases[0].folder] {
			isDeployed[d.releases[0].folder] = true
		}
	}
	for values, file := range s.valuesFiles {
		file.isUninstalled = file.folder != nil && file.folder.values == values.File && isDeployed[file.folder]
	}
}

func (s *Source) isUninstalled(resource *workspace.Resource) bool {
	return s.valuesFiles[resource] != nil && s.valuesFiles[resource].isUninstalled
}

// publish fills in the exported fields, which the rest of the run goes by.
func (s *Source) publish(deployers []*deployer, agreements []*agreement) {
	for _, a := range agreements {
		l := *a.layer
		l.values = a.values
		// A holder stores its own layers along with the rest of it.
		if !l.hasChanged() || slices.ContainsFunc(a.users, func(d *deployer) bool { return d.resource == l.resource && !d.isValues }) {
			continue
		}
		edit, err := l.asEdit()
		if err != nil {
			s.Faults = append(s.Faults, finding.New(finding.InvalidInput, "%v", err).In(l.resource.File.Name))
			continue
		}
		s.Outcomes = append(s.Outcomes, workspace.Outcome{Resource: l.resource, Others: []workspace.Edit{edit}})
	}
	for _, d := range deployers {
		if !d.isOutside {
			s.Linked = append(s.Linked, d.resource)
		} else if d.standIn != nil {
			s.Outcomes = append(s.Outcomes, s.standInFor(d))
		}
		for _, l := range d.layersElsewhere() {
			s.ValuesOf[d.resource.File.Path] = append(s.ValuesOf[d.resource.File.Path], l.resource.File.Path)
		}
		for _, r := range d.allReleases() {
			// An error is reported when the entry is used.
			entry, _ := s.entryFor(r)
			switch {
			case r.rendered != nil && r.folder != nil && d.isEdited():
				s.spareRendered(r.rendered)
			case r.renderedBy == nil && entry != nil && !r.hasNoPods && r.folder.isGiven():
				r.folder.spareTemplates(entry, s.Spared)
			}
		}
	}
	for _, edit := range s.templateEdits {
		delete(s.Spared, edit.file)
		documents, _ := edit.file.Resources() // It has no fault, or it would not be edited.
		for _, document := range documents {
			s.Outcomes = append(s.Outcomes, workspace.Outcome{Resource: document, Root: edit.roots[document]})
		}
	}
}

// standInFor places a holder outside the inputs, and reports on it in the given file of its values.
func (s *Source) standInFor(d *deployer) workspace.Outcome {
	outcome := s.placeOnTrial(d.resource).job.Outcome
	outcome.Resource, outcome.Root = d.standIn, nil
	for i := range outcome.Findings {
		outcome.Findings[i].Path = nil
	}
	for i := range outcome.Pods {
		outcome.Pods[i].Path = nil
	}
	return outcome
}
