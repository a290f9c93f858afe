package helm

import (
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
)

// harmfulAlone is the reason for a node constraint that could be written, but not what has to go with it.
const harmfulAlone = "harmful alone"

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
		components := affected[message]
		f := finding.New(finding.Unreached, "the pods %s of the chart %s go without %s; %s", strings.Join(components, ", "), r.chart, message, advice)
		if len(components) == 1 {
			f = finding.New(finding.Unreached, "the pod %s of the chart %s goes without %s; %s", components[0], r.chart, message, advice)
			f.Component = components[0]
		}
		job.report.Add(r.spot("", nil).Path(schedule.WholePod), f)
	}
}

// describeLacks lists the fields with their reasons, each reason once, and what was held back because of them.
func (p *releasePod) describeLacks() string {
	var reasons []string
	fields := map[string][]string{}
	for _, field := range chart.FieldNames {
		why := p.lacks[field]
		if why != "" && why != harmfulAlone && fields[why] == nil {
			reasons = append(reasons, why)
		}
		fields[why] = append(fields[why], field)
	}
	var clauses []string
	for _, why := range reasons {
		clauses = append(clauses, "the change to "+strings.Join(fields[why], " and ")+", as "+why)
	}
	if heldBack := fields[harmfulAlone]; heldBack != nil {
		clauses = append(clauses, "the change to "+strings.Join(heldBack, " and ")+", as alone it could strand the pod")
	}
	return strings.Join(clauses, ", and ")
}
