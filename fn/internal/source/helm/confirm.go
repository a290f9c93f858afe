package helm

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/chart/probe"
	"github.com/setscheduling/set-scheduling/fn/internal/place"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// podField is one field of the pod at an index.
type podField struct {
	pod   int
	field string
}

// write takes the pods to what they want: by values as far as a rendering confirms those, and then by patches.
func (c *renderedPods) write(isMigration bool) ([]place.Refusal, error) {
	if err := c.catchUp(isMigration); err != nil {
		// The trial of a shared layer sees this, and takes that layer's edits back.
		c.isBroken = true
		return nil, fmt.Errorf("the values that it shares with other releases cannot change: %w", err)
	}
	changing := c.changing()
	// A patch of an earlier run is worked out again, as the chart may have changed.
	if !isMigration && c.optOut == "" && len(c.patches.own) > 0 {
		for i, pod := range c.now.Pods {
			changing |= c.lacking(i, c.patches.applyUsers(pod).Pod)
		}
		changing |= schedule.NodeSelector.Set() // Go on in any case, as a patch with nothing left to do is to be removed.
	}
	if changing == 0 {
		return nil, nil
	}
	if err := c.findValues(changing); err != nil {
		return nil, err
	}
	if unsure := c.unsureTolerations(); len(unsure) > 0 && !isMigration {
		return unsure, nil
	}
	whyNot := map[podField]string{}
	writes, rendering, err := c.confirmedWrites(whyNot, isMigration)
	if err != nil {
		return nil, err
	}
	if rendering == nil {
		return c.refusals(whyNot), nil
	}
	patches, refusals, err := c.patchesFor(rendering, whyNot)
	if err != nil || len(refusals) > 0 {
		return refusals, err
	}
	if err := c.writeValues(writes, isMigration); err != nil {
		return nil, err
	}
	c.now = rendering
	if err := c.keepPatches(patches, isMigration); err != nil {
		return nil, err
	}
	c.readPods()
	return nil, nil
}

func (c *renderedPods) readPods() {
	for i, pod := range c.all {
		pod.Has = c.placementOf(c.patches.applyAll(c.now.Pods[i]).Pod)
	}
}

// catchUp renders the release with what has been edited for it elsewhere: the values of its subcharts and,
// after the migration, the layers that it shares and the chart's templates.
func (c *renderedPods) catchUp(isMigration bool) error {
	if c.hasAgreed {
		return nil
	}
	edited := c.release.editedSubcharts()
	if !isMigration {
		c.takeAgreed()
	}
	if err := c.switchTo(edited); err != nil {
		return err
	}
	if c.withSubcharts = c.chart; isMigration {
		return nil
	}
	c.noteMoved()
	before := c.now
	maps.Copy(edited, c.templateTexts)
	if err := c.switchTo(edited); err != nil {
		return err
	}
	for i := range c.all {
		was, is := c.placementOf(before.Pods[i]), c.placementOf(c.now.Pods[i])
		if c.byTemplate[i] = schedule.Differences(&was, &is); c.byTemplate[i] != 0 {
			c.job.Edited = 1
		}
	}
	// If an agreed value turns out to harm a pod, the trial has to know which value to take back.
	for pod, fields := range c.moved {
		if schedule.Differences(&pod.Has, &pod.Decision.Placement) != 0 {
			if err := c.findValues(fields); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *renderedPods) switchTo(editedFiles map[string]string) (err error) {
	if c.chart, err = c.withFiles(c.release.rendered, editedFiles); err != nil {
		return err
	}
	rendering, err := c.renderWith(c.layers)
	if err == nil && rendering != c.now {
		c.now = rendering
		c.readPods()
	}
	return err
}

// confirmedWrites finds values for as many of the wanted fields as it can, and notes why it has none for the others.
// A write that the rendering does not bear out is ruled out, so that a narrower value may take its place.
// If a field has no value and the release takes no patch, it renders nothing, and returns a nil rendering.
func (c *renderedPods) confirmedWrites(whyNot map[podField]string, isMigration bool) ([]chart.Write, *probe.Rendering, error) {
	c.installed.Update(chart.Coalesce(c.defaults, c.layers.values()))
	goals, err := c.goals(whyNot)
	if err != nil {
		return nil, nil, err
	}
	veto := func(write chart.Write) string {
		if mentionsAnyName(write.Value) {
			return whyUnnamed
		}
		return cmp.Or(c.unconfirmed[write.Path.String()], c.veto(write, isMigration))
	}
	// A field that the survey cannot predict does not stand in the way of others, as the rendering shows what it does.
	predictable := &chart.Installation{Values: c.installed.Values, Pods: slices.Clone(c.installed.Pods)}
	for i, pod := range predictable.Pods {
		predictable.Pods[i].Fields = slices.DeleteFunc(slices.Clone(pod.Fields), func(field chart.Field) bool { return field.Opaque })
	}
	for {
		writes, misses := predictable.Solve(c.specsWith(goals), veto)
		known := len(goals)
		for _, miss := range misses {
			whyNot[podField{miss.Pod, miss.Field}] = miss.Reason
			delete(goals, podField{miss.Pod, miss.Field})
		}
		switch {
		case len(goals) < known:
			continue
		case c.patches.list == nil && len(c.refusals(whyNot)) > 0:
			return nil, nil, nil
		case len(writes) == 0 || len(misses) > 0:
			return nil, c.now, nil
		}
		rendering, why := c.try(writes)
		if why != "" {
			c.ruleOutEach(writes, why)
		} else if !c.ruleOutUnconfirmed(writes, goals, rendering) {
			return writes, rendering, nil
		}
	}
}

// refusals are the changes for which there is no value.
func (c *renderedPods) refusals(whyNot map[podField]string) []place.Refusal {
	var refusals []place.Refusal
	for i, pod := range c.all {
		for _, part := range schedule.Differences(&pod.Has, &pod.Want).Parts() {
			if why := cmp.Or(whyNot[podField{i, part}], whyNot[podField{i, chart.SpecKey(part)}]); why != "" {
				refusals = append(refusals, place.Refusal{Pod: pod, Fields: schedule.FieldsNamed(part), Why: why})
			}
		}
	}
	return refusals
}

const whyUnnamed = "it would have the release's name in it, which the inputs do not tell"

func mentionsAnyName(value *yamltree.Node) bool {
	return value != nil && strings.Contains(yamledit.JSON(value), probe.AnyName)
}

// goals has what each field is to render to, if that is to change and a value may change it.
func (c *renderedPods) goals(whyNot map[podField]string) (map[podField]*yamltree.Node, error) {
	goals := map[podField]*yamltree.Node{}
	for i, pod := range c.all {
		described := &c.installed.Pods[i]
		rendered := specOf(c.now.Pods[i])
		// The values come before a patch of ours, which they make needless if they can.
		patched := specOf(c.patches.applyUsers(c.now.Pods[i]).Pod)
		has := c.podSpec().Whole(patched)
		edit, err := c.podSpec().Write(patched, &has, &pod.Want)
		if err != nil {
			return nil, err
		}
		for _, part := range schedule.Differences(&has, &pod.Want).Parts() {
			field, isReached := described.Field(part)
			path := chart.SpecPath(cmp.Or(field.Name, part))
			switch why := described.WhyUnwritable(part); {
			case why != "":
				whyNot[podField{i, part}] = why
				if !isReached && shortfall(&has, &pod.Want)&schedule.FieldsNamed(part) != 0 {
					c.withoutValue[i] |= schedule.FieldsNamed(part)
				}
			case !chart.Same(rendered.At(path), patched.At(path)):
				whyNot[podField{i, part}] = "a post-renderer has the last word on it"
			default:
				goals[podField{i, field.Name}] = edit.Value.At(path)
			}
		}
	}
	return goals, nil
}

// specsWith is what the survey predicts for each pod, but for the goals.
func (c *renderedPods) specsWith(goals map[podField]*yamltree.Node) []*yamltree.Node {
	specs := make([]*yamltree.Node, len(c.all))
	for i := range specs {
		specs[i] = c.installed.Pods[i].Spec
	}
	for at, goal := range goals {
		specs[at.pod] = specs[at.pod].With(chart.SpecPath(at.field), goal)
	}
	return specs
}

// try renders the release with some writes, or says why the chart does not take them.
func (c *renderedPods) try(writes []chart.Write) (*probe.Rendering, string) {
	layers := c.layers
	for _, write := range writes {
		edited, why := c.layersFor(layers, write).with(write, c.defaults)
		if why != "" {
			return nil, why
		}
		for i, l := range layers {
			edited[i].isReadOnly = l.isReadOnly // What layersFor has ruled out holds for this write alone.
		}
		layers = edited
	}
	rendering, err := c.renderWith(layers)
	if err != nil {
		return nil, err.Error()
	}
	violations, err := c.chart.Violations(c.helmRelease(layers))
	if len(violations) > 0 {
		// Those that it has had before may be put right by a layer that cannot be seen.
		var known []string
		known, err = c.chart.Violations(c.helmRelease(c.layers))
		violations = slices.DeleteFunc(violations, func(violation string) bool { return slices.Contains(known, violation) })
	}
	switch {
	case err != nil:
		return nil, err.Error()
	case len(violations) > 0:
		return nil, "the chart's values.schema.json refuses " + violations[0]
	default:
		return rendering, ""
	}
}

// ruleOutEach rules out the writes that the chart does not take by themselves or, if there is none, all of them.
func (c *renderedPods) ruleOutEach(writes []chart.Write, why string) {
	known := len(c.unconfirmed)
	for _, write := range writes {
		if _, whyAlone := c.try([]chart.Write{write}); whyAlone != "" {
			c.unconfirmed[write.Path.String()] = whyAlone
		}
	}
	if len(c.unconfirmed) > known {
		return
	}
	for _, write := range writes {
		c.unconfirmed[write.Path.String()] = why
	}
}

// ruleOutUnconfirmed looks for a field that has come neither to its goal nor stayed as it was. It reports whether there is one,
// and rules out the write that is most likely to blame.
func (c *renderedPods) ruleOutUnconfirmed(writes []chart.Write, goals map[podField]*yamltree.Node, rendering *probe.Rendering) bool {
	for i, pod := range rendering.Pods {
		expected := specOf(c.now.Pods[i])
		for at, goal := range goals {
			if at.pod == i {
				expected = expected.With(chart.SpecPath(at.field), goal)
			}
		}
		want, got := c.podSpec().Whole(expected), c.placementOf(pod)
		for _, part := range shortfall(&got, &want).Parts() {
			blamed := c.widestFor(part, writes, i).Path.String()
			c.unconfirmed[blamed] = fmt.Sprintf("with %s the chart renders another %s for %s than is wanted", blamed, part, c.all[i].Component)
			return true
		}
	}
	return false
}

// widestFor picks the shortest path among the writes for a field: of those that a pod reads, or else of any pod's.
func (c *renderedPods) widestFor(part string, writes []chart.Write, pod int) chart.Write {
	rank := func(write chart.Write) int {
		reads := func(reader chart.Pod) bool {
			field, _ := reader.Field(part)
			return chart.IndexOfPath(field.Paths, write.Path) >= 0
		}
		return slices.Index([]bool{reads(c.installed.Pods[pod]), slices.ContainsFunc(c.installed.Pods, reads), true}, true)
	}
	width := func(write chart.Write) int {
		if write.Path[0].Key == "global" {
			return 0
		}
		return len(write.Path)
	}
	return slices.MinFunc(writes, func(a, b chart.Write) int { return cmp.Or(rank(a)-rank(b), width(a)-width(b)) })
}
