package helm

import (
	"cmp"
	"maps"
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/chart/probe"
	"github.com/setscheduling/set-scheduling/fn/internal/kustomize/patch"
	"github.com/setscheduling/set-scheduling/fn/internal/parallel"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// templateEdit is the wanted data of the edited documents of a chart's template.
type templateEdit struct {
	file  *workspace.File
	roots map[*workspace.Resource]*yamltree.Node
	// fields are those that it is meant to change.
	fields schedule.Fields
}

// editTemplates gives a chart's templates the fields that no value reaches. One pod proposes the edit of its template.
// That stands only if every deployment of the chart then renders right.
func (s *Source) editTemplates(deployers []*deployer, agreements []*agreement) {
	deployers = slices.DeleteFunc(slices.Clone(deployers), func(d *deployer) bool { return s.isUninstalled(d.resource) || !d.hasChartInFolder() })
	if s.Config.Track || len(deployers) == 0 {
		return // A record takes back only what is in its own holder.
	}
	s.tryTheRest(deployers)
	// The proposals come from the chart as it came. Each round rules out the fields that have turned out wrong.
	var original []*workload
	for _, d := range deployers {
		if d.isEdited() {
			original = append(original, d.last)
		}
	}
	ruledOut := s.unsureTemplates(deployers)
	for {
		s.templateEdits = s.proposeEdits(original, ruledOut)
		texts := map[string]string{}
		for _, edit := range s.templateEdits {
			texts[edit.file.Path] = edit.text()
		}
		if maps.Equal(texts, s.templateTexts) {
			return
		}
		old := s.templateTexts
		s.templateTexts = texts
		s.agreeAgain(slices.DeleteFunc(slices.Clone(deployers), func(d *deployer) bool { return !d.rendersOtherwise(old, texts) }), agreements)
		s.ruleOutWrong(deployers, ruledOut)
	}
}

func (h *holder) hasChartInFolder() bool {
	return slices.ContainsFunc(h.allReleases(), func(r *release) bool { return r.folder != nil })
}

// tryTheRest places the deployers on trial that no agreement has needed.
func (s *Source) tryTheRest(deployers []*deployer) {
	parallel.For(len(deployers), func(i int) {
		if d := deployers[i]; d.last == nil {
			d.last = s.placeOnTrial(d.resource)
		}
	})
}

// rendersOtherwise reports whether one of the deployer's charts has a template with different texts in two sets.
func (d *deployer) rendersOtherwise(old, edited map[string]string) bool {
	for _, r := range d.allReleases() {
		if r.rendered == nil {
			continue
		}
		for _, origin := range r.rendered.Origins {
			if old[origin] != edited[origin] {
				return true
			}
		}
	}
	return false
}

// agreeAgain starts afresh for some deployers, and for all that are tied to them by shared layers.
func (s *Source) agreeAgain(deployers []*deployer, all []*agreement) {
	isTied := map[*deployer]bool{}
	var agreements []*agreement
	for next := deployers; len(next) > 0; next = slices.DeleteFunc(usersOf(agreements), func(d *deployer) bool { return isTied[d] }) {
		for _, d := range next {
			isTied[d] = true
			d.alone, d.last = nil, nil
		}
		agreements = slices.DeleteFunc(slices.Clone(all), func(a *agreement) bool {
			return !slices.ContainsFunc(a.users, func(d *deployer) bool { return isTied[d] })
		})
	}
	for _, a := range agreements {
		a.frozen = nil
	}
	s.agree(agreements)
	s.tryTheRest(deployers)
}

func (s *Source) proposeEdits(trials []*workload, ruledOut map[*workspace.File]schedule.Fields) []*templateEdit {
	var edits []*templateEdit
	type podOfFile struct {
		file *workspace.File
		kind string
		// ordinal tells apart the resources of one kind.
		ordinal int
	}
	proposed := map[podOfFile]schedule.Fields{}
	for _, w := range trials {
		for _, c := range w.renderings {
			for _, i := range slices.Sorted(maps.Keys(c.withoutValue)) {
				pod := c.first.Pods[i]
				id := podOfFile{file: s.templateOf(c.release.rendered, pod.File), kind: pod.Kind, ordinal: ordinalOf(c.first.Pods, i)}
				fields := c.withoutValue[i] &^ ruledOut[id.file] &^ proposed[id]
				if id.file == nil || fields == 0 {
					continue
				}
				at := slices.IndexFunc(edits, func(edit *templateEdit) bool { return edit.file == id.file })
				if at < 0 {
					at = len(edits)
					edits = append(edits, &templateEdit{file: id.file, roots: map[*workspace.Resource]*yamltree.Node{}})
				}
				proposed[id] |= s.propose(edits[at], pod, id.ordinal, &c.all[i].Decision.Placement, fields)
			}
		}
	}
	return slices.DeleteFunc(edits, func(edit *templateEdit) bool { return edit.fields == 0 })
}

// unsureTemplates rules out all fields of the templates with a deployment whose rendering cannot confirm an edit.
func (s *Source) unsureTemplates(deployers []*deployer) map[*workspace.File]schedule.Fields {
	ruledOut := map[*workspace.File]schedule.Fields{}
	for _, d := range deployers {
		for _, r := range d.allReleases() {
			if r.folder != nil && (r.rendered == nil && r.renderedBy == nil || r.layers.hidingAll() != nil || s.mayDifferInBuild(d.resource)) {
				for _, file := range r.folder.templates {
					ruledOut[file] = schedule.AllFields
				}
			}
		}
	}
	return ruledOut
}

func ordinalOf(pods []*probe.Pod, index int) int {
	earlier := map[*yamltree.Node]bool{}
	for _, other := range pods[:index] {
		if other.File == pods[index].File && other.Kind == pods[index].Kind && other.Root != pods[index].Root {
			earlier[other.Root] = true
		}
	}
	return len(earlier)
}

// propose makes the changes to the document that seems to render a pod. It returns the fields that it has changed.
func (s *Source) propose(edit *templateEdit, pod *probe.Pod, ordinal int, want *schedule.Placement, fields schedule.Fields) (changed schedule.Fields) {
	documents, faults := edit.file.Resources()
	ofKind := slices.DeleteFunc(slices.Clone(documents), func(document *workspace.Resource) bool {
		isOfKind := document.Header.Kind == pod.Kind || document.Template.Opaque(document.Root.Get("kind"))
		return !isOfKind || !document.Root.At(pod.Site.Base).IsMapping()
	})
	if len(faults) > 0 || edit.file.IsGenerated() || ordinal >= len(ofKind) || pod.IsScattered {
		return 0
	}
	document := ofKind[ordinal]
	for _, part := range fields.Parts() {
		root := cmp.Or(edit.roots[document], document.Root)
		wanted, err := s.resourceWith(pod, want, schedule.FieldsNamed(part))
		changes := patch.Diff(pod.Root, wanted)
		if err == nil && !slices.ContainsFunc(changes, func(c patch.Change) bool { return !fits(c, document, pod.Root) }) {
			edit.roots[document] = patch.With(root, withinNew(changes, root))
			edit.fields |= schedule.FieldsNamed(part)
			changed |= schedule.FieldsNamed(part)
		}
	}
	return changed
}

// withinNew keeps a change from replacing a mapping that the change of another field has just made, such as affinity.
func withinNew(changes []patch.Change, root *yamltree.Node) []patch.Change {
	for i, c := range changes {
		for key, value := range root.At(c.Path).Entries() {
			if c.Value.IsMapping() && c.Value.Get(key.Value) == nil && !c.Appended {
				changes[i].Value = changes[i].Value.Set(key.Value, value)
			}
		}
	}
	return changes
}

// fits reports whether a change to a rendered resource can be made to its template, and overwrites no expression there.
func fits(change patch.Change, document *workspace.Resource, rendered *yamltree.Node) bool {
	written := document.Root.At(change.Path)
	switch {
	case mentionsAnyName(change.Value):
		return false
	case change.Appended:
		return written.IsSequence()
	case written == nil:
		return rendered.At(change.Path) == nil && document.Root.At(change.Path[:len(change.Path)-1]).IsMapping()
	default:
		isPlain := !document.Template.Opaque(written) && !document.Template.Decides(document.Root, change.Path, len(change.Path))
		return isPlain && !written.IsMapping() && yamltree.Equal(written, rendered.At(change.Path))
	}
}

// text is the edited template. If an edit cannot be spliced in, no rendering will show it.
func (e *templateEdit) text() string {
	text, err := e.file.Preview(e.roots, func(string) bool { return true })
	if err != nil {
		return e.file.Text
	}
	return text
}

// ruleOutWrong rules out the edited fields that change no pod, or that give one what it does not want.
// If a pod that has changed cannot have its tolerations, nothing of its template's edit is left.
func (s *Source) ruleOutWrong(deployers []*deployer, ruledOut map[*workspace.File]schedule.Fields) {
	changed := map[*workspace.File]schedule.Fields{}
	for _, d := range deployers {
		for _, c := range d.last.renderings {
			for i, pod := range c.all {
				file := s.templateOf(c.release.rendered, c.first.Pods[i].File)
				byTemplate := c.byTemplate[i]
				changed[file] |= wholeParts(byTemplate)
				// A patch must not have to take back what the template has added.
				rendered := c.placementOf(c.now.Pods[i])
				ruledOut[file] |= wholeParts(schedule.Differences(&rendered, &pod.Decision.Placement) & byTemplate)
				if c.isBroken || byTemplate != 0 && shortfall(&pod.Has, &pod.Decision.Placement).Has(schedule.Tolerations) {
					ruledOut[file] = schedule.AllFields
				}
			}
		}
	}
	for _, edit := range s.templateEdits {
		ruledOut[edit.file] |= edit.fields &^ changed[edit.file]
		// An edit that has a wrong effect on a field that it is not meant for cannot be narrowed down.
		if changed[edit.file]&^edit.fields != 0 {
			ruledOut[edit.file] = schedule.AllFields
		}
	}
}

// wholeParts adds the fields that share a key with one of them, as required and preferred node affinity do.
func wholeParts(fields schedule.Fields) schedule.Fields {
	for _, part := range fields.Parts() {
		fields |= schedule.FieldsNamed(part)
	}
	return fields
}

// spareRendered takes the templates of a rendered chart out of the run, as only what a rendering confirms is written.
func (s *Source) spareRendered(c *probe.Chart) {
	for name, path := range c.Origins {
		s.IsRendered[path] = true
		if file := s.templateOf(c, name); file != nil && !s.isHolderTemplate[file] {
			s.Spared[file] = true
		}
	}
}
