package helm

import (
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/place"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/source/resource"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
)

// givenChart is a chart whose values.yaml is among the inputs, or one of its dependencies.
type givenChart struct {
	folder *chartFolder
	chart  string
}

// unknownPods has one pod stand for all of a chart without an entry, and warns if the config may have constraints for it.
func (w *workload) unknownPods(r *release, given givenChart, yield func(place.Group, error) bool) bool {
	pod := w.newPod(r, "", &chart.Pod{})
	if !w.Decider.HasConstraints() {
		w.job.AddUndecided(pod)
		return true
	}
	if !yield(place.Group{Pods: []*place.Pod{pod}}, nil) {
		return false
	}
	if decision := &pod.Decision; !decision.IsPartial && (decision.Plan == nil || decision.Plan.Reach() == 0) {
		return true
	}
	warning := w.unknownChart(r)
	warning.HasRow = true
	pod.MarkUnreached(warning)
	if r.whyNotRendered != "" {
		given = givenChart{} // Each deployment has a reason of its own.
	}
	if given.folder.isGiven() {
		w.unknown = append(w.unknown, given)
	}
	// A chart that the run reads gets one warning, however often it is deployed.
	if file := w.warnedIn[given]; file == w.resource.File || file == nil && !w.isUninstalled(w.resource) {
		w.job.Add(r.at, warning)
	}
	return true
}

func (w *workload) unknownChart(r *release) finding.Finding {
	if r.whyUnreached != "" {
		return finding.New(finding.Unreached, "its pods got no constraints, as %s", r.whyUnreached)
	}
	if r.whyNotRendered != "" {
		return finding.New(finding.UnknownChart, "its pods got no constraints, as %s; correct that, or give the chart an entry under charts", r.whyNotRendered)
	}
	if r.chart == "" {
		return finding.New(finding.UnknownChart,
			"its pods got no constraints, as %s; name the chart in the annotation %s", r.whyUnnamed, chartAnnotation)
	}
	what := "the chart " + r.chart
	if match, _ := w.lookUp(r); match.WhyNot != "" { // An error has been reported instead of this.
		what = match.WhyNot + ", and " + what
	}
	advice := "fetch it with --pull"
	if !strings.Contains(r.repository, "://") {
		advice = "add its repository to the inputs and " + advice
	}
	return finding.New(finding.UnknownChart, "its pods got no constraints, as %s is not at hand; "+
		"%s, give its folder with --chart-dir, or add its entry from set-scheduling sites", what, advice)
}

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
	// The chart's values.yaml comes first. If that is no release by itself, it is warned only where a release would be.
	defaults := slices.DeleteFunc(slices.Clone(deployers), func(d *deployer) bool { return !d.isChartDefaults() })
	for _, d := range slices.Concat(defaults, deployers) {
		tried := d.alone
		if s.isUninstalled(d.resource) && !d.isOutside {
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

// unrenderedTemplates has the templates of the charts that do not render, and whose pods a warning names for that.
func (s *Source) unrenderedTemplates(deployers []*deployer) map[*workspace.File]bool {
	templates := map[*workspace.File]bool{}
	for _, d := range deployers {
		if d.last == nil || !d.isEdited() || !slices.ContainsFunc(d.last.job.Findings, hasCode(finding.UnknownChart)) {
			continue
		}
		for _, r := range d.allReleases() {
			entry, _ := s.entryFor(r) // The run reports an error.
			// With an entry, the warning does not say that any pod goes without constraints.
			if r.folder == nil || r.whyNotRendered == "" || entry != nil || r.hasNoPods {
				continue
			}
			for _, file := range r.folder.templates {
				templates[file] = !s.Spared[file] && !s.IsRendered[file.Path]
			}
		}
	}
	return templates
}

// placeQuietly edits templates as they stand, but gives no warning about their expressions.
// The warning about their chart has the cause and the way out.
func (s *Source) placeQuietly(templates map[*workspace.File]bool) {
	placer := *s.Placer
	placer.Sources = []place.Source{resource.NewSource(s.Placer)}
	for _, file := range s.index.inputs.Files {
		// An old key within an expression is named by no other warning.
		namesOldKey := func(field schedule.Field) bool { return s.Config.Migrations.NamedIn(field, file.Text) }
		if !templates[file] || namesOldKey(schedule.NodeSelector) || namesOldKey(schedule.Tolerations) {
			continue
		}
		documents, _ := file.Resources() // The run reports those that do not parse.
		for _, document := range documents {
			outcome := placer.Place(document, s.setting).Outcome
			if s.kindOf(document.Header) == nil && slices.ContainsFunc(outcome.Findings, hasCode(finding.Templated)) {
				outcome.Findings = slices.DeleteFunc(outcome.Findings, hasCode(finding.Templated))
				s.Outcomes = append(s.Outcomes, outcome)
			}
		}
	}
}

func hasCode(code finding.Code) func(workspace.At[finding.Finding]) bool {
	return func(f workspace.At[finding.Finding]) bool { return f.Value.Code == code }
}
