package helm

import (
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/target"
	"github.com/setscheduling/set-scheduling/fn/internal/workload"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// releasePod is one pod of a release on its way from the values to the report.
type releasePod struct {
	// described is the pod as the chart's entry has it, and pod as the policy sees it.
	described *chart.Pod
	pod       *policy.Pod
	decision  policy.Decision
	// lacks says, by part, why the pod goes without what was decided.
	lacks map[string]string
}

// placePods decides each pod of a release, and writes the values that bring the decisions about.
func (job *carrierEdit) placePods(r *release, entry *chart.Entry) error {
	installed := job.install(entry, r.layers.values())
	asItCame := job.install(entry, r.layers.input())
	pods := make([]*releasePod, len(installed.Pods))
	for i := range installed.Pods {
		var err error
		pods[i], err = job.decide(r, &installed.Pods[i], installed, asItCame)
		if err != nil {
			return err
		}
	}

	// The migration is written by itself, as a tracked run does not take it back.
	writer := &valuesWriter{carrierEdit: job, release: r, entry: entry, installed: installed, pods: pods, isMigration: true}
	if err := writer.run(); err != nil {
		return err
	}
	writer.isMigration = false
	if err := writer.run(); err != nil {
		return err
	}
	if err := job.migrateByShape(r, installed.Pods); err != nil {
		return err
	}

	for _, p := range pods {
		placement, _ := job.editor.readSpec(p.described.Spec) // The faults are those that decide has hidden.
		spot := r.spot(p.described.Component, p.valueFor)
		if p.decision.Excluded {
			job.report.Skipped(spot, p.decision.Skipped)
		}
		review := p.decision.Review(p.pod, policy.Result{Placement: placement})
		job.report.Pod(&workload.Account{Spot: spot, Pod: p.pod, Decision: &p.decision, Review: review})
	}
	job.reportLacks(r, pods)
	return nil
}

// install adds to the chart's pods those of the manifests that the values hold, such as under extraObjects.
func (job *carrierEdit) install(entry *chart.Entry, values *yamltree.Node) *chart.Installation {
	installed := entry.Install(values)
	installed.Pods = append(installed.Pods, job.embeddedPods(values, nil)...)
	return installed
}

func (job *carrierEdit) decide(r *release, described *chart.Pod, installed, asItCame *chart.Installation) (*releasePod, error) {
	current, faults := job.editor.readSpec(described.Spec)
	pod := &policy.Pod{Input: current, Current: current}
	pod.Facts = &facts{job: job, release: r, pod: described, allPods: installed.Pods}
	isSame := func(other chart.Pod) bool {
		return other.Component == described.Component && slices.Equal(other.Member, described.Member)
	}
	// Taking back a tracked run changes only a pod that values feed. The others may share a name.
	if i := slices.IndexFunc(asItCame.Pods, isSame); i >= 0 && len(described.Fields) > 0 {
		pod.Input, _ = job.editor.readSpec(asItCame.Pods[i].Spec) // The faults are those of current.
	}
	pod.Abilities = policy.Abilities{
		MigrationOnly:      job.migrationOnly,
		Hidden:             job.hiddenIn(r.layers, described, faults),
		SelectorAsAffinity: job.takesSelectorAsAffinity(described),
		Partial:            described.Shadows || described.Kind == "" || r.layers.hidesNodesOf(described),
	}
	if described.Shadows {
		// A wider level supplies the fields that are not set here.
		pod.Abilities.Gaps = []policy.Gap{{Fields: unsetParts(described.Spec)}}
	}

	decision, err := job.askPolicy(r, pod, described.Component)
	if err != nil {
		return nil, &target.Fault{Code: finding.Limit, Message: err.Error(), Path: r.at, Component: described.Component}
	}
	return &releasePod{described: described, pod: pod, decision: decision, lacks: map[string]string{}}, nil
}

// askPolicy decides a pod. If a selector cannot be judged, the note blames the chart and not a template.
func (job *carrierEdit) askPolicy(r *release, pod *policy.Pod, component string) (policy.Decision, error) {
	if job.optOut != "" {
		left := policy.Leave(pod, job.optOut)
		left.Excluded = true
		return left, nil
	}
	decision, err := job.report.Decide(pod, func() string { return r.at.String() + " " + r.name + " " + component })
	for i, note := range decision.Notes {
		if note.Message == policy.SelectionUnknown().Text {
			decision.Notes[i].Code = finding.Unreached
			decision.Notes[i].Message = "gave it no constraints, as a selector asks for what the values do not tell, " +
				"such as an image or the pod's labels; narrow that selector by kind or chart"
		}
	}
	return decision, err
}

// takesSelectorAsAffinity reports whether the pod is an operator's that has node affinity but no nodeSelector.
func (job *carrierEdit) takesSelectorAsAffinity(pod *chart.Pod) bool {
	if _, hasSelector := pod.Field(chart.NodeSelector); hasSelector {
		return false
	}
	group, version := krm.Header{APIVersion: pod.APIVersion}.GroupVersion()
	entry := job.editor.Config.Catalogue.Lookup(group, version, pod.Kind)
	if entry == nil || len(entry.Pods) == 0 {
		return false
	}
	_, hasSelector := entry.Pods[0].Place(chart.NodeSelector)
	_, hasAffinity := entry.Pods[0].Place(chart.NodeAffinity)
	return hasAffinity && !hasSelector
}

func unsetParts(spec *yamltree.Node) schedule.Fields {
	unset := schedule.AllFields
	for _, part := range parts {
		if spec.At(chart.SpecPath(part)) != nil {
			unset &^= fieldsOf(part)
		}
	}
	return unset
}

// valueFor is the path of the pod's own value for a field, or nil.
func (p *releasePod) valueFor(field schedule.Field) yamltree.Path {
	if field == schedule.WholePod {
		own, _ := ownValuesOf(p.described)
		return own
	}
	if found, listed := p.described.Field(field.Part()); listed && len(found.Paths) > 0 {
		return found.Paths[0]
	}
	return nil
}

// embeddedPods finds the pods of whole manifests among the values. They are judged, but not edited.
func (job *carrierEdit) embeddedPods(node *yamltree.Node, path yamltree.Path) []chart.Pod {
	var pods []chart.Pod
	header := krm.HeaderOf(node)
	group, version := header.GroupVersion()
	entry := job.editor.Config.Catalogue.Lookup(group, version, header.Kind)
	if entry != nil && header.APIVersion != "" && len(path) > 0 {
		for _, site := range entry.Find(node).Sites {
			pods = append(pods, chart.Pod{
				Component:  path.String(),
				APIVersion: header.APIVersion,
				Kind:       header.Kind,
				Member:     path,
				Shadows:    site.Pod.Shadows,
				Spec:       chart.SpecAt(node.At(site.Object), site.Pod),
				Locked:     "it is a whole manifest among the values",
			})
		}
		return pods
	}
	for key, value := range node.Entries() {
		if len(value.Content) > 0 {
			pods = append(pods, job.embeddedPods(value, path.Child(key.Value))...)
		}
	}
	for i, item := range node.Items() {
		pods = append(pods, job.embeddedPods(item, path.Item(i))...)
	}
	return pods
}
