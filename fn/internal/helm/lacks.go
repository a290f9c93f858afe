package helm

import (
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
)

// heldBack is why a node constraint is not written although it could be: something that has to go with it cannot.
const heldBack = "alone it could strand the pod"

// reportLacks gives one finding for all pods that go without the same for the same reasons.
func (job *carrierEdit) reportLacks(r *release, pods []*releasePod) {
	advice := "place it by hand, or exclude it"
	if slices.ContainsFunc(r.layers, func(l *layer) bool { return l.isHidden }) {
		advice = "add all its values to the inputs, place it by hand, or exclude it"
	}
	var messages []string
	affected := map[string][]string{}
	for _, p := range pods {
		if len(p.lacks) == 0 || p.decision.InConflict() {
			continue
		}
		message := p.describeLacks()
		if affected[message] == nil {
			messages = append(messages, message)
		}
		affected[message] = append(affected[message], p.described.Component)
	}
	for _, message := range messages {
		// The pods of one manifest among the values share a name.
		components := slices.Compact(affected[message])
		names := strings.Join(components, ", ")
		f := finding.New(finding.Unreached, "the pods %s of the chart %s go without %s; %s", names, r.chart, message, advice)
		if len(components) == 1 {
			f = finding.New(finding.Unreached, "the pod %s of the chart %s goes without %s; %s", names, r.chart, message, advice)
			f.Component = components[0]
		}
		job.report.Add(r.valuesPath(), f)
	}
}

// describeLacks lists the fields with their reasons, each reason once, and what was held back because of them.
func (p *releasePod) describeLacks() string {
	var reasons []string
	fields := map[string][]string{}
	for _, field := range chart.FieldNames {
		why := p.lacks[field]
		if why != "" && why != heldBack && fields[why] == nil {
			reasons = append(reasons, why)
		}
		fields[why] = append(fields[why], field)
	}
	if fields[heldBack] != nil {
		reasons = append(reasons, heldBack)
	}
	var clauses []string
	for _, why := range reasons {
		clauses = append(clauses, "the change to "+strings.Join(fields[why], " and ")+", as "+why)
	}
	return strings.Join(clauses, ", and ")
}
