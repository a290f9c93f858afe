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

// quietTemplates places the templates of the charts that are warned of as not rendering. They are edited as they stand,
// but get no warning about their expressions, as the one about the chart has the cause and the way out.
func (s *Source) quietTemplates(deployers []*deployer) {
	isWarning := func(f workspace.At[finding.Finding]) bool { return f.Value.Code == finding.UnknownChart }
	templates := map[*workspace.File]bool{}
	for _, d := range deployers {
		if d.last == nil || !d.isEdited() || !slices.ContainsFunc(d.last.job.Findings, isWarning) {
			continue
		}
		for _, r := range d.allReleases() {
			// With an entry, the warning does not say that any pod goes without constraints. An error has been reported.
			if entry, _ := s.entryFor(r); r.folder != nil && r.whyNotRendered != "" && entry == nil && !r.hasNoPods {
				for _, file := range r.folder.templates {
					templates[file] = !s.Spared[file] && !s.IsRendered[file.Path]
				}
			}
		}
	}
	placer := *s.Placer
	placer.Sources = []place.Source{resource.NewSource(s.Placer)}
	isTemplated := func(f workspace.At[finding.Finding]) bool { return f.Value.Code == finding.Templated }
	for _, file := range s.index.inputs.Files {
		// An old key within an expression is named by no other warning.
		if migrations := s.Config.Migrations; !templates[file] || migrations.NamedIn(schedule.NodeSelector, file.Text) || migrations.NamedIn(schedule.Tolerations, file.Text) {
			continue
		}
		documents, _ := file.Resources() // The run reports those that do not parse.
		for _, document := range documents {
			if outcome := placer.Place(document, s.setting).Outcome; s.kindOf(document.Header) == nil && slices.ContainsFunc(outcome.Findings, isTemplated) {
				outcome.Findings = slices.DeleteFunc(outcome.Findings, isTemplated)
				s.Outcomes = append(s.Outcomes, outcome)
			}
		}
	}
}
