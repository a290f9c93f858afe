package helm

import (
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// pointOutUnknownChart warns of a release without an entry, if the config may have constraints for its pods.
func (job *carrierEdit) pointOutUnknownChart(r *release) error {
	if !job.editor.Decider.HasConstraints() {
		return nil
	}
	pod := &policy.Pod{Facts: &facts{job: job, release: r}}
	decision, err := job.askPolicy(r, pod, "")
	if err != nil {
		return err
	}
	isUndecided := slices.ContainsFunc(decision.Notes, func(note schedule.Note) bool { return note.Code == finding.Unreached })
	switch {
	case decision.Excluded:
		job.report.Skipped(r.spot("", func(schedule.Field) yamltree.Path { return nil }), decision.Skipped)
	case isUndecided || decision.Plan != nil && decision.Plan.Reach() != 0:
		job.report.Add(r.at, r.unknownChart())
	}
	return nil
}

func (r *release) unknownChart() finding.Finding {
	if r.chart == "" {
		return finding.New(finding.UnknownChart,
			"its pods got no constraints, as %s; name the chart in the annotation %s", r.whyUnnamed, chartAnnotation)
	}
	what := "the chart " + r.chart
	isBuiltIn := chart.IsBuiltIn(r.chart)
	if isBuiltIn && r.isRepackaged() {
		what = "Bitnami's chart " + r.chart
	} else if isBuiltIn {
		what += " in version " + r.version
	}
	return finding.New(finding.UnknownChart,
		`its pods got no constraints, as the values of %s are not known; run "set-scheduling sites CHART" on its folder or archive, `+
			"and paste the entry under charts", what)
}
