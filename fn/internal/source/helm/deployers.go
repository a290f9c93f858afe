package helm

import (
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/parallel"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
)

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
		// The trees of kustomizations may have added some to the inputs.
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
	s.retireNamedCharts(deployers)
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

// retireNamedCharts finds the charts that a holder or another given chart deploys. Nobody installs those bare.
func (s *Source) retireNamedCharts(deployers []*deployer) {
	isDeployed := map[*chartFolder]bool{}
	for _, d := range deployers {
		for _, r := range d.allReleases() {
			if !d.isValues || r.key != "" && !d.isOutside {
				isDeployed[r.folder] = true
			}
		}
	}
	// Nor is a chart installed bare if it does not render without the values of one of its environments.
	hasEnvironment := map[*chartFolder]bool{}
	for _, d := range deployers {
		if d.isValues && d.isNoChart() && d.releases[0].rendered != nil {
			hasEnvironment[d.releases[0].folder] = true
		}
	}
	for _, d := range deployers {
		if !d.isNoChart() && d.releases[0].whyNotRendered != "" && hasEnvironment[d.releases[0].folder] {
			isDeployed[d.releases[0].folder] = true
		}
	}
	for values, file := range s.valuesFiles {
		file.isOnlyWarning = file.folder != nil && file.folder.values == values.File && isDeployed[file.folder]
	}
}

func (s *Source) isOnlyWarning(resource *workspace.Resource) bool {
	return s.valuesFiles[resource] != nil && s.valuesFiles[resource].isOnlyWarning
}

// findShared sorts the layers into those that one release edits, and those that need an agreement.
func (s *Source) findShared(deployers []*deployer) []*agreement {
	type tally struct {
		layers []*layer
		users  []*deployer
		// isGiven is set if a holder among the inputs uses the layer.
		isGiven, isEditable, needsAgreement bool
	}
	var ids []layerID
	tallies := map[layerID]*tally{}
	for _, d := range deployers {
		for _, l := range d.layers() {
			if l.resource == nil || s.isOnlyWarning(d.resource) {
				continue
			}
			id := l.id()
			if tallies[id] == nil {
				tallies[id] = &tally{}
				ids = append(ids, id)
			}
			t := tallies[id]
			t.layers = append(t.layers, l)
			t.users = append(t.users, d)
			t.isGiven = t.isGiven || !d.isOutside
			t.isEditable = t.isEditable || l.isEditable()
			// The files of a chart are also agreed for the releases that only a build shows.
			isOfChart := l.isDefaults || d.isValues && d.releases[0].folder != nil
			t.needsAgreement = t.needsAgreement || len(t.users) > 1 || isOfChart || s.Config.Track && !d.owns(l)
		}
	}
	for _, d := range deployers {
		for _, l := range d.layers() {
			if d.isFollowed && d.standIn != nil && l.isDefaults {
				continue // The file of its environment says more.
			}
			if d.isOutside && !d.isValues && l.resource != nil && l.isEditable() && !l.isFoundByName && !tallies[l.id()].isGiven {
				d.standIn = l.resource
			}
		}
	}
	var agreements []*agreement
	for _, id := range ids {
		switch t := tallies[id]; {
		case !t.isEditable || !slices.ContainsFunc(t.users, (*deployer).isEdited):
		case t.needsAgreement:
			s.agreements[id] = &agreement{layer: t.layers[0], users: slices.Compact(t.users)}
			agreements = append(agreements, s.agreements[id])
		default:
			s.isPrivate[id] = true
		}
	}
	return agreements
}

// isEdited reports whether the run is about the deployer, and does not only keep it from harm.
func (d *deployer) isEdited() bool { return !d.isOutside || d.standIn != nil }

// chooseWarnings picks, for each given chart without an entry, the first file that would be warned of it.
func (s *Source) chooseWarnings(deployers []*deployer) {
	warnedIn := map[givenChart]*workspace.File{}
	isWarned := map[givenChart]bool{}
	for _, d := range deployers {
		if d.alone != nil && d.isEdited() {
			for _, unknown := range d.alone.unknown {
				isWarned[unknown] = true
			}
		}
	}
	// A values.yaml that is no deployment speaks only for those that are.
	for _, d := range slices.Concat(slices.DeleteFunc(slices.Clone(deployers), (*deployer).isNoChart), deployers) {
		tried := d.alone
		if s.isOnlyWarning(d.resource) && !d.isOutside {
			tried = s.placeOnTrial(d.resource)
		}
		if tried == nil || !d.isEdited() {
			continue
		}
		for _, unknown := range tried.unknown {
			if warnedIn[unknown] == nil && isWarned[unknown] {
				warnedIn[unknown] = d.resource.File
			}
		}
	}
	s.warnedIn = warnedIn
}

// isNoChart is false for a chart's own values.yaml.
func (d *deployer) isNoChart() bool {
	return !d.isValues || d.releases[0].folder == nil || d.releases[0].folder.values != d.resource.File
}

// conclude hands the run what it has to know.
func (s *Source) conclude(deployers []*deployer, agreements []*agreement) {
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

// isGiven reports whether a chart's values.yaml is among the inputs.
func (f *chartFolder) isGiven() bool { return f != nil && f.values != nil && !f.values.IsOutside }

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
