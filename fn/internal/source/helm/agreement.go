package helm

import (
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/catalog"
	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/lists"
	"github.com/setscheduling/set-scheduling/fn/internal/parallel"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// agreement is what the deployments of one layer want it to have. Each gets the rest in a layer of its own:
//
//	values.yaml       gains the selector and the toleration, which dev and prod both want
//	values-dev.yaml   stays as it is
//	values-prod.yaml  replaces the tolerations, so it gains the toleration too
//
// To find it, each deployment is placed on trial as if the layer were its own. A change is agreed if it makes no
// difference to any trial. Layers are agreed from the lowest up, and a last trial checks that no pod gets only a part.
type agreement struct {
	// layer is as one of the deployments has it, and values is what it is to have.
	layer  *layer
	values *yamltree.Node
	users  []*deployer
	// isOpen is set until the values are agreed, and frozen has those that have to stay as they came.
	isOpen bool
	frozen []yamltree.Path
	// isReported is set once a finding says that files outside the paths are in the way.
	isReported bool
}

// use is a layer of a release in a trial.
type use struct {
	*deployer
	release *release
	index   int
}

func (u use) layer() *layer { return u.release.layers[u.index] }

// change is a new value in a layer. Nil deletes it.
type change struct {
	path  yamltree.Path
	value *yamltree.Node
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
			if l.resource == nil || s.isUninstalled(d.resource) {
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
				continue // The file of its environment is the better place for findings.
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

// agree works out the agreements, which are in the order of their first users.
func (s *Source) agree(agreements []*agreement) {
	for {
		for _, a := range agreements {
			a.values, a.isOpen = a.layer.input, true
		}
		for open := agreements; len(open) > 0; open = s.closeLowest(open) {
			s.try(usersOf(open))
		}
		changed := slices.DeleteFunc(slices.Clone(agreements), func(a *agreement) bool { return yamltree.Equal(a.values, a.layer.input) })
		s.try(usersOf(changed))
		if !freezeHarmful(usersOf(changed)) {
			return
		}
		// All start again from the values as they came.
		for _, d := range usersOf(agreements) {
			d.last = nil
		}
	}
}

func usersOf(agreements []*agreement) []*deployer {
	var users []*deployer
	for _, a := range agreements {
		users = append(users, a.users...)
	}
	return lists.Unique(users)
}

// try places deployers on trial. One that has wanted no change is only asked again if its values have changed.
func (s *Source) try(deployers []*deployer) {
	isStale := func(l *layer) bool { return l.hasChanged() || l.agreement != nil && l.agreed != l.agreement.values }
	parallel.For(len(deployers), func(i int) {
		d := deployers[i]
		if d.last == nil || slices.ContainsFunc(d.last.layers(), isStale) {
			d.last = s.placeOnTrial(d.resource)
		}
		if d.alone == nil {
			d.alone = d.last
		}
	})
}

// closeLowest agrees on the layers that have no open one below them, and returns those that are left.
func (s *Source) closeLowest(agreements []*agreement) []*agreement {
	uses := map[*agreement][]use{}
	waits := map[*agreement]bool{}
	for _, d := range usersOf(agreements) {
		for _, r := range d.last.allReleases() {
			isLowest := true
			for i, l := range r.layers {
				if l.agreement == nil || !l.agreement.isOpen {
					continue
				}
				waits[l.agreement] = waits[l.agreement] || !isLowest
				isLowest = false
				if l.whole == nil {
					uses[l.agreement] = append(uses[l.agreement], use{d, r, i})
				}
			}
		}
	}
	open := slices.DeleteFunc(slices.Clone(agreements), func(a *agreement) bool { return !a.isOpen })
	// Deployments that list the same files in different orders would wait for each other, so the files take turns.
	allWait := !slices.ContainsFunc(open, func(a *agreement) bool { return !waits[a] })
	hadTurn := map[*deployer]bool{}
	for _, a := range open {
		if !waits[a] || allWait && !slices.ContainsFunc(a.users, func(d *deployer) bool { return hadTurn[d] }) {
			s.close(a, uses[a])
			for _, d := range a.users {
				hadTurn[d] = true
			}
		}
	}
	return slices.DeleteFunc(open, func(a *agreement) bool { return !a.isOpen })
}

// close takes each change that some use wants, and that none objects to.
func (s *Source) close(a *agreement, uses []use) {
	a.isOpen = false
	// A release with no later layer, such as a chart with only its values.yaml, has no other place. Its changes go first.
	proposers := append(slices.DeleteFunc(slices.Clone(uses), use.canOverride), uses...)
	seen := map[string]bool{}
	for _, proposer := range proposers {
		for _, c := range changesBetween(nil, proposer.layer().input, proposer.layer().values) {
			// One proposal for a path is enough, as two releases that want different values would object to each other.
			isFrozen := slices.ContainsFunc(a.frozen, func(path yamltree.Path) bool { return chart.Overlaps(path, c.path) })
			if seen[c.path.String()] || isFrozen {
				continue
			}
			seen[c.path.String()] = true
			objector := slices.IndexFunc(uses, func(u use) bool { return s.objects(u, c, proposer) })
			if objector >= 0 {
				s.reportIfOutside(a, uses[objector], c)
				continue
			}
			agreed := layer{values: a.values}
			agreed.set(c.path, c.value)
			a.values = agreed.values
		}
	}
}

// canOverride reports whether the release has a later layer to write to.
func (u use) canOverride() bool {
	return slices.ContainsFunc(u.release.layers[u.index+1:], (*layer).isEditable)
}

// objects reports whether a change would give a release other values than it has after its trial.
func (s *Source) objects(u use, c change, proposer use) bool {
	own := u.layer()
	wanted := own.values.At(c.path)
	switch {
	case s.mayDifferInBuild(u.resource):
		return true
	case yamltree.Equal(wanted, c.value), u.release.isOff(c.path, proposer.release):
		return false
	case !proposer.canOverride() && u.canOverride() && wanted != nil && c.value != nil && !yamltree.Equal(wanted, own.input.At(c.path)):
		return false // It is to be edited in any case, and can have its own value in a later layer.
	}
	var tried, changed *yamltree.Node
	for _, l := range u.release.layers {
		value := l.asAgreed().values.At(c.path)
		tried = chart.Coalesce(tried, value)
		if l == own {
			value = c.value
		}
		changed = chart.Coalesce(changed, value)
	}
	return !yamltree.Equal(tried, changed) && (tried != nil || !u.release.mergesAlready(c))
}

// mergesAlready reports whether a new entry is in a value that the chart merges with others, and all pods that read it
// have that entry from one of those, as agent.nodeSelector.pool repeats global.nodeSelector.pool.
func (r *release) mergesAlready(c change) bool {
	if r.pods == nil || len(r.dependencies) > 0 || len(r.pods.fedBy(c.path)) == 0 {
		return false
	}
	values := chart.Coalesce(r.pods.defaults, r.layers.values())
	for _, pod := range r.pods.installed.Pods {
		for _, field := range pod.Fields {
			before, unknown := field.Predict(values)
			after, _ := field.Predict(values.With(c.path, c.value))
			if field.Reads(c.path) && (!field.Merge || unknown != "" || !yamltree.Equal(before, after)) {
				return false
			}
		}
	}
	return true
}

// isOff reports whether a value is for a dependency or a pod that this release has turned off, and another has on.
func (r *release) isOff(path yamltree.Path, other *release) bool {
	if len(path) == 0 || r.chartID != other.chartID || r.folder != other.folder {
		return false
	}
	isOfPath := func(inner *release) bool { return inner.key == path[0].Key }
	own, others := slices.IndexFunc(r.dependencies, isOfPath), slices.IndexFunc(other.dependencies, isOfPath)
	switch {
	case others < 0 || own >= 0 && r.dependencies[own].renderedBy != nil:
		return r.pods != nil && other.pods != nil && r.pods.lacksAllFedBy(path, other.pods)
	case own < 0:
		return true
	default:
		return r.dependencies[own].isOff(path[1:], other.dependencies[others])
	}
}

// changesBetween lists the differences key by key. A list is one value, as Helm replaces it whole.
func changesBetween(at yamltree.Path, old, wanted *yamltree.Node) []change {
	if yamltree.Equal(old, wanted) {
		return nil
	}
	hasKeys := func(n *yamltree.Node) bool { return n.IsMapping() && !n.IsEmpty() }
	if len(at) > 0 && !hasKeys(wanted) && (wanted != nil || !hasKeys(old)) {
		return []change{{at, wanted}}
	}
	var changes []change
	for key := range wanted.Entries() {
		changes = append(changes, changesBetween(at.Child(key.Value), old.Get(key.Value), wanted.Get(key.Value))...)
	}
	for key, value := range old.Entries() {
		if wanted.Get(key.Value) == nil {
			changes = append(changes, changesBetween(at.Child(key.Value), value, nil)...)
		}
	}
	return changes
}

// reportIfOutside fails the run if a change is held up by a deployment that could have it, were all its files given.
func (s *Source) reportIfOutside(a *agreement, objector use, c change) {
	if !objector.isOutside || objector.isFollowed && objector.release.layers.decidingOutside() == nil || a.isReported || objector.layer().isFoundByName {
		return
	}
	// One that does not want the change is only in the way of a given file that has no other place for it.
	isStuck := func(d *deployer) bool {
		return !d.isOutside && d.isValues && d.resource.File == a.layer.resource.File
	}
	if !objector.last.isRefused() && !slices.ContainsFunc(a.users, isStuck) {
		return
	}
	toAdd := objector.resource.File
	if deciding := objector.release.layers.decidingOutside(); deciding != nil {
		toAdd = deciding
	}
	a.isReported = true
	f := finding.New(finding.OverlayDiffers, "%s cannot change, as %s also deploys these values, and would get only a part of its placement, "+
		"or one that is not meant for it; add %s to the paths", c.path, objector.resource.File.Name, toAdd.Name)
	s.Faults = append(s.Faults, f.In(a.layer.resource.File.Name))
}

// decidingOutside is the last file outside the paths that sets a scheduling field, or nil.
func (s stack) decidingOutside() *workspace.File {
	for _, l := range slices.Backward(s) {
		if l.resource == nil || !l.resource.File.IsOutside || l.resource.File.Path == "" {
			continue
		}
		if l.input != nil && hasAny(yamledit.JSON(l.input), catalog.FieldNames...) {
			return l.resource.File
		}
	}
	return nil
}
