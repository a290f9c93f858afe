package helm

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/place"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// write finds and writes the values that take the pods to what they want, or else says what no values can do.
func (c *chartPods) write(isMigration bool) ([]place.Refusal, error) {
	if !isMigration && !c.hasAgreed {
		c.moveToAgreed()
	}
	if c.changing() == 0 {
		return nil, nil
	}
	var refusals []place.Refusal
	wanted := make([]*yamltree.Node, len(c.all))
	for i, pod := range c.all {
		described := &c.installed.Pods[i]
		for _, part := range schedule.Differences(&pod.Has, &pod.Want).Parts() {
			if why := described.WhyUnwritable(part); why != "" {
				refusals = append(refusals, place.Refusal{Pod: pod, Fields: schedule.FieldsNamed(part), Why: why})
			}
		}
		var err error
		wanted[i], err = c.wantedSpec(described.Spec, pod)
		if err != nil {
			return nil, err
		}
	}
	if !isMigration {
		refusals = append(refusals, c.unsureTolerations()...)
	}
	if len(refusals) > 0 {
		return refusals, nil
	}
	writes, misses := c.installed.Solve(wanted, func(write chart.Write) string { return c.veto(write, isMigration) })
	for _, miss := range misses {
		refusals = append(refusals, place.Refusal{Pod: c.all[miss.Pod], Fields: schedule.FieldsNamed(miss.Field), Why: miss.Reason})
	}
	if len(refusals) > 0 || len(writes) == 0 {
		return refusals, nil
	}
	err := c.writeValues(writes, isMigration)
	c.predict()
	return nil, err
}

// changing has the fields that any pod wants to change. It first takes back each wish that would have no effect.
func (c *chartPods) changing() (fields schedule.Fields) {
	for _, pod := range c.all {
		if !shortfall(&pod.Has, &pod.Want).Has(schedule.Tolerations) {
			pod.Want.Tolerations = pod.Has.Tolerations
		}
		fields |= schedule.Differences(&pod.Has, &pod.Want)
	}
	return fields
}

// shortfall has the fields in which a pod is not as wanted. Tolerations behind one for everything do not count.
func shortfall(has, want *schedule.Placement) schedule.Fields {
	fields := schedule.Differences(has, want)
	toleratesEverything := slices.Contains(has.Tolerations, corev1.Toleration{Operator: corev1.TolerationOpExists})
	if toleratesEverything && schedule.CoverAll(has.Tolerations, want.Tolerations) && !schedule.Removes(has, want).Has(schedule.Tolerations) {
		fields &^= schedule.Tolerations.Set()
	}
	return fields
}

// unsureTolerations refuses new node constraints to each pod that only seems to have the tolerations that go with them,
// as a layer that cannot be seen may replace those.
func (c *chartPods) unsureTolerations() (refusals []place.Refusal) {
	for i, pod := range c.all {
		changes := schedule.Differences(&pod.Has, &pod.Want)
		plan := pod.Decision.Plan
		needsTolerations := plan != nil && plan.Adds().Has(schedule.Tolerations)
		if !needsTolerations || changes.Has(schedule.Tolerations) || changes&schedule.NodeConstraints == 0 {
			continue
		}
		field, _ := c.installed.Pods[i].Field(chart.Tolerations)
		for _, path := range field.Paths {
			if hidden := c.layers.hiding(path, c.layers.deciding(path)+1); hidden != nil {
				refusals = append(refusals, place.Refusal{Pod: pod, Fields: changes & schedule.NodeConstraints, Why: whyHidden(hidden, path)})
				break
			}
			if !chart.IsBlank(c.layers.values().At(path)) && !field.Merge {
				break // The wider values do not count.
			}
		}
	}
	return refusals
}

// predict gives the pods what the layers now make of them.
func (c *chartPods) predict() {
	c.installed.Update(chart.Coalesce(c.defaults, c.layers.values()))
	for i, pod := range c.all {
		pod.Has = c.podSpec().Whole(c.installed.Pods[i].Spec)
	}
}

// moveToAgreed puts the agreed values into the layers. That waits until the pods have been decided and migrated,
// as the rules are about what a pod had, and not about what other deployments have wanted.
func (c *chartPods) moveToAgreed() {
	c.takeAgreed()
	if slices.ContainsFunc(c.layers, func(l *layer) bool { return l.agreement != nil }) {
		c.predict()
		c.noteMoved()
	}
}

func (c *chartPods) takeAgreed() {
	c.hasAgreed = true
	c.layers = slices.Clone(c.layers)
	for i, l := range c.layers {
		c.layers[i] = l.asAgreed()
		if l.takesOnlyMigrations {
			c.layers[i] = new(*c.layers[i])
			c.layers[i].isReadOnly = true
		}
	}
}

func (c *chartPods) noteMoved() {
	c.moved = map[*place.Pod]schedule.Fields{}
	for _, pod := range c.all {
		if fields := schedule.Differences(&pod.Current, &pod.Has) & schedule.Differences(&pod.Decision.Migrated, &pod.Has); fields != 0 {
			c.moved[pod] = fields
		}
	}
}

// layersFor makes a shared layer read-only if a migration would take an entry out of it that is agreed to stay.
func (c *chartPods) layersFor(layers stack, write chart.Write) stack {
	if c.hasAgreed || !slices.ContainsFunc(layers, (*layer).isAgreed) {
		return layers
	}
	layers = slices.Clone(layers)
	edited, _ := layers.with(write, c.defaults) // The caller gets the reason.
	for i, l := range edited {
		lost := chart.Subtract(layers[i].values.At(write.Path), l.values.At(write.Path))
		if l.isAgreed() && !chart.Same(chart.Subtract(lost, l.agreed.At(write.Path)), lost) {
			layers[i] = new(*layers[i])
			layers[i].isReadOnly = true
		}
	}
	return layers
}

func (c *chartPods) veto(write chart.Write, isMigration bool) string {
	for _, other := range c.rendered {
		if other.Reads(write.Path) {
			return write.Path.String() + " also places " + other.Component
		}
	}
	layers := c.layersFor(c.layers, write)
	// What can be seen is migrated where it stands, whatever lies above or below it.
	deciding := layers.deciding(write.Path)
	staysInPlace := isMigration && deciding >= 0 && deciding == layers.destination(write.Path)
	if why := layers.whyUnsure(write, c.installed.Pods); why != "" && !staysInPlace {
		return why
	}
	_, why := layers.with(write, c.defaults)
	return why
}

func (c *chartPods) writeValues(writes []chart.Write, isMigration bool) error {
	for _, write := range writes {
		layers := c.layersFor(c.layers, write)
		edited, why := layers.with(write, c.defaults)
		if why != "" {
			return fmt.Errorf("%s cannot be written: %s", write.Path, why)
		}
		if !isMigration {
			inherited := chart.Coalesce(c.defaults, layers.values()).At(write.Path)
			if err := c.remember(c.release, layers, edited, write, inherited); err != nil {
				return err
			}
		}
		for i, l := range c.layers {
			l.values = edited[i].values
		}
	}
	return nil
}

// reportRefusals gives one finding for all pods that go without the same for the same reasons.
func (c *chartPods) reportRefusals() {
	r := c.release
	advice := "place it by hand, or exclude it"
	if slices.ContainsFunc(r.layers, func(l *layer) bool { return l.isHidden }) {
		advice = "add all its values to the inputs, " + advice
	}
	var messages []string
	affected := map[string][]*place.Pod{}
	for i, pod := range c.all {
		if len(pod.Refused) == 0 || pod.Decision.InConflict() {
			continue
		}
		message := describeRefusals(c.withFirstReasons(i))
		if affected[message] == nil {
			messages = append(messages, message)
		}
		affected[message] = append(affected[message], pod)
	}
	for _, message := range messages {
		var components []string
		for _, pod := range affected[message] {
			components = append(components, pod.Component)
		}
		// The pods of one manifest among the values share a name.
		components = slices.Compact(components)
		names := strings.Join(components, ", ")
		f := finding.New(finding.Unreached, "the pods %s of the chart %s go without %s; %s", names, r.chart, message, advice)
		if len(components) == 1 {
			f = finding.New(finding.Unreached, "the pod %s of the chart %s goes without %s; %s", names, r.chart, message, advice)
			f.Component = components[0]
		}
		c.job.Add(r.valuesPath(), f)
		for _, pod := range affected[message] {
			pod.MarkUnreached(f)
		}
	}
}

// withFirstReasons returns a pod as it was in the trial that had all layers to itself, if it ended the same there.
// That trial has the real cause. The run itself would only blame a shared layer, which takes nothing that is not agreed.
func (c *chartPods) withFirstReasons(i int) *place.Pod {
	pod, at := c.all[i], slices.Index(c.placed, c)
	alone := c.alone[c.resource]
	if alone == nil || at >= len(alone.placed) || i >= len(alone.placed[at].all) {
		return pod
	}
	if first := alone.placed[at].all[i]; len(first.Refused) > 0 && schedule.Differences(&first.Has, &pod.Has) == 0 {
		return first
	}
	return pod
}

// describeRefusals lists the fields with their reasons, each reason once, and what was held back because of them.
func describeRefusals(pod *place.Pod) string {
	var reasons []string
	fields := map[string]schedule.Fields{}
	for _, refusal := range append(slices.Clip(pod.Refused), place.Refusal{Fields: pod.HeldBack, Why: "alone it could strand the pod"}) {
		if fields[refusal.Why] == 0 && refusal.Fields != 0 {
			reasons = append(reasons, refusal.Why)
		}
		fields[refusal.Why] |= refusal.Fields
	}
	var clauses []string
	for _, why := range reasons {
		clauses = append(clauses, "the change to "+strings.Join(fields[why].Parts(), " and ")+", as "+why)
	}
	return strings.Join(clauses, ", and ")
}
