package live

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/explain"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/lists"
	"github.com/setscheduling/set-scheduling/fn/internal/parallel"
)

type row = *explain.Explanation

// Match gives each owner the rows that describe it. It tries the signs from the surest to the weakest, until one finds any.
func Match(owners []*Owner, rows []*explain.Explanation) {
	if len(owners) == 0 {
		return
	}
	in := indexInputs(rows)
	signs := []func(*Owner) []row{in.byName, in.byOperator, in.byDeployer, in.byRelease, in.byTemplate, in.byPodNames}
	parallel.For(len(owners), func(i int) {
		for _, find := range signs {
			if owners[i].Rows = find(owners[i]); len(owners[i].Rows) > 0 {
				return
			}
		}
	})
}

// inputs is the rows of a run, indexed by how a live pod may refer to them.
type inputs struct {
	// named has the rows by their resource, and those of a release also by the workload that its chart renders.
	named map[kindAndName][]row
	// releases has the rows of Helm releases, and custom those of operators' resources, one list for each.
	releases, custom [][]row
	// templated are the rows of workloads whose name is not written out.
	templated []row
}

type kindAndName struct{ kind, name string }

func indexInputs(rows []row) *inputs {
	in := &inputs{named: map[kindAndName][]row{}}
	for _, r := range rows {
		workload := workloadOf(r)
		if isWritten(workload.Name) {
			key := kindAndName{workload.Kind, workload.Name}
			in.named[key] = append(in.named[key], r)
		} else if r.Release == "" {
			in.templated = append(in.templated, r)
		}
		if r.Release != "" {
			key := kindAndName{r.Resource.Kind, r.Resource.Name}
			in.named[key] = append(in.named[key], r)
		}
	}
	type identity struct {
		resource                     finding.Resource
		release, namespace, workload string
	}
	ofReleases := lists.Filter(rows, func(r row) bool { return r.Release != "" })
	in.releases = lists.GroupBy(ofReleases, func(r row) identity { return identity{r.Resource, r.Release, r.Namespace, ""} })
	ofOperators := lists.Filter(rows, func(r row) bool { return isCustom(workloadOf(r)) })
	in.custom = lists.GroupBy(ofOperators, func(r row) identity { return identity{r.Resource, r.Release, r.Namespace, r.Workload} })
	return in
}

// workloadOf is a row's Object, without a namespace that is not where it runs.
func workloadOf(r row) finding.Resource {
	workload := r.Object()
	if strings.HasPrefix(r.Resource.Kind, "Application") && workload.Namespace == r.Resource.Namespace {
		workload.Namespace = "" // That is Argo CD's own, and the destination is not known.
	}
	return workload
}

// byName finds the workloads with the name of any link of the owner's chain, the innermost first.
func (in *inputs) byName(owner *Owner) []row {
	for _, link := range owner.chain {
		found := in.inNamespace(link.ID.Kind, link.ID.Name, owner.Namespace())
		if len(found) == 0 && link.ID.Kind == "Rollout" {
			// With workloadRef, it takes its pod from a Deployment.
			found = in.inNamespace("Deployment", link.ID.Name, owner.Namespace())
		}
		if len(found) > 0 {
			return found
		}
	}
	return nil
}

// inNamespace finds the rows of a kind and a name that may be deployed to a namespace.
func (in *inputs) inNamespace(kind, name, namespace string) []row {
	return lists.Filter(in.named[kindAndName{kind, name}], func(r row) bool { return mayBeIn(workloadOf(r).Namespace, namespace) })
}

// byPodNames is for a dump that is an input too.
func (in *inputs) byPodNames(owner *Owner) []row {
	var found []row
	for _, pod := range owner.pods {
		found = append(found, in.inNamespace("Pod", pod.Name, pod.ID.Namespace)...)
	}
	return found
}

// byDeployer finds the resource of Flux or Argo CD that has deployed the owner. That has rows only if it is a release,
// or if its pods are not reached. Else the workload would have a row of its own.
func (in *inputs) byDeployer(owner *Owner) []row {
	for _, deployer := range owner.deployers() {
		found := lists.Filter(in.named[kindAndName{deployer.Kind, deployer.Name}], func(r row) bool {
			return deployer.Name != "" && (deployer.Namespace == "" || mayBeIn(r.Resource.Namespace, deployer.Namespace))
		})
		if len(found) > 0 {
			return narrow(found, owner)
		}
	}
	// Argo CD marks with the label that charts have for their release, unless it is told otherwise.
	if instance := application(owner.label(instanceLabel)); instance.Name != "" {
		return narrow(in.inNamespace(instance.Kind, instance.Name, owner.Namespace()), owner)
	}
	return nil
}

func (in *inputs) byRelease(owner *Owner) []row {
	names := owner.releases()
	namespace := cmp.Or(owner.annotation(helmNamespaceAnnotation), owner.Namespace())
	var found []row
	for _, release := range in.releases {
		if mayBeIn(workloadOf(release[0]).Namespace, namespace) && releaseHasMade(release, owner, names) {
			found = append(found, narrow(release, owner)...)
		}
	}
	return found
}

// releaseHasMade reports whether a release has made an owner. The names are those that the owner gives for its release.
func releaseHasMade(release []row, owner *Owner, names []string) bool {
	name, chart := release[0].Release, release[0].Chart
	switch {
	case release[0].Resource.Kind == "values":
		// Values alone do not say under which name they are installed.
		return owner.isOfChart(chart) || slices.Contains(names, name)
	case !isWritten(name):
		// A template prints the name, as in an ApplicationSet.
		return owner.isOfChart(chart) || hasPart(owner.ID.Name, chart) && len(names) > 0
	case len(names) > 0:
		return slices.Contains(names, name)
	default:
		// Some charts put no release on their pods. They still name their workloads after it, or after themselves.
		return owner.isOfChart(chart) || slices.ContainsFunc(release, func(r row) bool { return isNamedAfter(r, owner.ID) })
	}
}

// isNamedAfter is for a release whose chart is not rendered, so that the names of its workloads are not known.
func isNamedAfter(r row, id finding.Resource) bool {
	if workload := workloadOf(r); workload.Name != "" || workload.Kind != "" && workload.Kind != id.Kind {
		return false
	}
	return slices.ContainsFunc([]string{r.Release, r.Chart, r.Release + "-" + r.Chart}, func(stem string) bool {
		return id.Name == stem || id.Name == stem+"-"+r.Component
	})
}

// narrow returns those of a release's rows that can be the owner's by kind and component, or else all.
func narrow(release []row, owner *Owner) []row {
	tests := []func(row) bool{
		func(r row) bool { return workloadOf(r).Kind == owner.ID.Kind },
		func(r row) bool { return r.Component != "" && strings.HasSuffix(owner.ID.Name, "-"+r.Component) },
	}
	for _, test := range tests {
		if fewer := lists.Filter(release, test); len(fewer) > 0 {
			release = fewer
		}
	}
	return release
}

// byTemplate finds the workloads whose name is printed or generated. Those in a chart's folder also go by the chart.
func (in *inputs) byTemplate(owner *Owner) []row {
	return lists.Filter(in.templated, func(r row) bool {
		isLink := func(link *Object) bool {
			return link.ID.Kind == r.Resource.Kind && (fits(r.Resource.Name, link.ID.Name) || owner.isOfChart(chartAround(r.File)))
		}
		return slices.ContainsFunc(owner.chain, isLink) && mayBeIn(r.Resource.Namespace, owner.Namespace())
	})
}

// chartAround is the name of the folder whose templates have a file, or "".
func chartAround(file string) string {
	parts := strings.Split(filepath.ToSlash(file), "/")
	if i := slices.Index(parts, "templates"); i > 0 {
		return parts[i-1]
	}
	return ""
}

// expressionStarts has the first characters of {{ name }}, ${NAME} and <NAME>, and of policy.Unknown.
const expressionStarts = "{$<\x00"

// isWritten is false for a name that is missing, that a template prints, or that is a generateName.
func isWritten(name string) bool {
	return name != "" && !strings.ContainsAny(name, expressionStarts) && !strings.HasSuffix(name, "-")
}

// fits reports whether a name can come from a template, as shop-api can from {{ .name }}-api.
// The template must have some text of its own at its start or its end.
func fits(template, name string) bool {
	start, end := template, ""
	if i := strings.IndexAny(template, expressionStarts); i >= 0 {
		start = template[:i]
	}
	if i := strings.LastIndexAny(template, "})>"); i >= 0 {
		end = template[i+1:]
	}
	return start+end != "" && strings.HasPrefix(name, start) && strings.HasSuffix(name, end)
}

// anyNamespace is what a chart is rendered with if its release's namespace is not known.
const anyNamespace = "release-name"

// mayBeIn reports whether a resource can end up in a namespace. One without gets it when it is applied.
func mayBeIn(written, namespace string) bool {
	return written == namespace || written == anyNamespace || !isWritten(written)
}
