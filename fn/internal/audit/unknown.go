package audit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/place"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
	"github.com/setscheduling/set-scheduling/fn/internal/target"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// maxSuggested bounds the entry in a message.
const maxSuggested = 16

// UnknownPods warns of pods in a resource that no entry leads to. Where it can, it gives the entry to paste.
func (a *Auditor) UnknownPods(job *place.Job, resource *target.Resource) {
	if HoldsFiles(resource.Header) {
		a.reportWorkloadsInFiles(job, resource)
		return
	}
	isKnown := a.catalogue.For(resource.Header) != nil || resource.Entry != nil && resource.Entry != sites.UsualTemplate
	if isKnown || !a.HasWorkIn(resource.Template.SourceOf(resource.Input, nil)) {
		return
	}
	// Where there is only a migration, a leftover says more of a lone field than this could.
	search := podSearch{auditor: a, takesFields: a.Decider.HasConstraints() && mayPlacePods(resource.Header)}
	for key, value := range resource.Input.Entries() {
		if key.Value != "status" && key.Value != "metadata" {
			search.walk(value, yamltree.Path{}.Child(key.Value))
		}
	}

	if resource.Header.Kind == "ResourceSet" {
		path := yamltree.Path{}.Child("spec", "resourcesTemplate")
		a.reportWorkloadsAt(job, resource, path, resource.Input.At(path).Text())
	}
	if len(search.releases) > 0 && !a.excludesWhatItDeploys(job.Surroundings(), resource.Subject()) {
		job.Add(search.releases[0], finding.New(finding.Unreached,
			"left alone what it holds: %s; set the values by hand, or keep the release as a resource of its own", describe(resource, search.releases)))
	}
	if len(search.wrapped) > 0 && !a.Excludes(job.Surroundings(), resource, nil) {
		job.Add(search.wrapped[0], finding.New(finding.UnknownWorkload,
			"left alone what it holds: %s; edit that by hand, or keep it as a resource of its own", describe(resource, search.wrapped)))
	}
	missed := slices.DeleteFunc(slices.Clone(search.pods), func(pod possiblePod) bool {
		return resource.Entry != nil && pod.pattern == resource.Entry.Pods[0].Path
	})
	if len(missed) == 0 {
		return
	}
	// One that an entry can edit comes first, as its message has the entry for all.
	pod := missed[max(0, slices.IndexFunc(missed, func(pod possiblePod) bool { return !pod.needsManualEdit }))]
	if !a.Excludes(job.Surroundings(), resource, pod.path) {
		job.Add(pod.path, finding.New(finding.UnknownWorkload, "%s", pod.describe(suggestEntry(resource.Header, search.pods))))
	}
}

// suggestEntry makes the entry optional, as other resources of the kind may well lack these places.
func suggestEntry(header krm.Header, found []possiblePod) string {
	pods := make([]*yamltree.Node, len(found))
	for i, pod := range found {
		pods[i] = pod.suggest()
	}
	group, _ := header.GroupVersion()
	entry := yamltree.NewMapping().
		Set("group", yamltree.String(group)).
		Set("kind", yamltree.String(header.Kind)).
		Set("optional", &yamltree.Node{Value: "true"}).
		Set("pods", yamltree.NewSequence(pods...))
	return yamledit.Inline(entry)
}

// possiblePod is an object that seems to be a pod spec, or to stand for one.
type possiblePod struct {
	path    yamltree.Path
	pattern string
	// spelling is empty for a plain pod spec.
	spelling
}

// suggest returns the pod's part of an entry.
func (p *possiblePod) suggest() *yamltree.Node {
	pod := yamltree.Strings("path", p.pattern)
	if p.needsManualEdit {
		return pod.Set("outOfReach", yamltree.String("set it by hand"))
	}
	if !p.isSnakeCase {
		return pod
	}
	// An operator would ignore a field under a name that is guessed wrongly, so only those that are seen are listed.
	var names []*yamltree.Node
	var moved *yamltree.Node
	for _, key := range p.keys {
		name, _ := fieldNamed(key)
		names = append(names, yamltree.String(name))
		if key != name {
			moved = moved.Set(name, yamltree.String(key))
		}
	}
	return pod.Set("fields", yamltree.NewSequence(names...)).Set("moved", moved)
}

func (p *possiblePod) describe(entry string) string {
	if len(p.keys) == 0 {
		return p.pattern + " seems to be a pod spec, and was left alone; if it is one, add to customResources: " + entry
	}
	seen := fmt.Sprintf("%s has %s, so it seems to place pods, and was left alone", p.pattern, schedule.List(p.keys))
	if p.needsManualEdit {
		return seen + "; its fields are not spelled as in a pod spec, so edit them by hand, and then exclude the resource"
	}
	return seen + `; if it does, see by "set-scheduling sites" which fields its CRD takes, or add to customResources: ` + entry
}

// podSearch collects the possible pods of one resource, once for each pattern.
type podSearch struct {
	auditor *Auditor
	// takesFields lets scheduling fields count without containers beside them.
	takesFields bool

	pods []possiblePod
	// wrapped are the workloads that no entry could reach without also reaching resources of other kinds.
	wrapped []yamltree.Path
	// releases are the Helm releases in it, as in a Flux ResourceSet.
	releases []yamltree.Path
}

func (s *podSearch) walk(n *yamltree.Node, path yamltree.Path) {
	if s.auditor.Decider.HasConstraints() && isRelease(n) {
		s.releases = append(s.releases, path)
		return
	}
	if s.auditor.isWorkload(n) && !hasPodTemplate(n) {
		s.wrapped = append(s.wrapped, path)
		return
	}
	spelled := spellingOf(n)
	if hasContainers(n) {
		if len(spelled.keys) == 0 || !spelled.needsManualEdit && !spelled.isSnakeCase {
			spelled = spelling{}
		}
		s.add(possiblePod{path: path, spelling: spelled})
		return
	}
	if header := krm.HeaderOf(n); header.APIVersion != "" && header.Kind != "" && s.takesFields {
		// The fields of another resource in this one stand at a path that resources of any kind share.
		s.takesFields = false
		defer func() { s.takesFields = true }()
	}
	if s.takesFields && len(spelled.keys) > 0 {
		s.add(possiblePod{path: path, spelling: spelled})
	}
	for i, item := range n.Items() {
		if len(item.Content) > 0 {
			s.walk(item, path.Item(i))
		}
	}
	for key, value := range n.Entries() {
		if len(value.Content) > 0 && key.Value != "affinity" {
			s.walk(value, path.Child(key.Value))
		}
	}
}

// describe names the workloads that stand inside a resource.
func describe(resource *target.Resource, paths []yamltree.Path) string {
	texts := make([]string, len(paths))
	for i, path := range paths {
		texts[i] = "the " + krm.HeaderOf(resource.Input.At(path)).Kind + " at " + path.String()
	}
	return schedule.List(texts)
}

func (s *podSearch) add(pod possiblePod) {
	pod.pattern = patternOf(pod.path)
	same := slices.IndexFunc(s.pods, func(other possiblePod) bool { return other.pattern == pod.pattern })
	switch {
	case same < 0 && len(s.pods) < maxSuggested:
		s.pods = append(s.pods, pod)
	case same >= 0 && pod.needsManualEdit && !s.pods[same].needsManualEdit:
		s.pods[same] = pod // An entry for the earlier item of the list would fail on this one.
	}
}

// hasPodTemplate reports whether a workload's pod stands where only workloads have anything.
func hasPodTemplate(workload *yamltree.Node) bool {
	return hasContainers(workload.Get("spec", "template", "spec")) ||
		hasContainers(workload.Get("spec", "jobTemplate", "spec", "template", "spec"))
}

func hasContainers(n *yamltree.Node) bool {
	return slices.ContainsFunc(n.Get("containers").Items(), func(container *yamltree.Node) bool {
		return container.Get("image") != nil || container.Get("name") != nil
	})
}

func patternOf(path yamltree.Path) string {
	var pattern strings.Builder
	for _, step := range path {
		switch {
		case step.InList:
			pattern.WriteString("[]")
		case sites.IsPathKey(step.Key):
			pattern.WriteString("." + step.Key)
		default:
			pattern.WriteString(".*")
		}
	}
	return strings.TrimPrefix(pattern.String(), ".")
}
