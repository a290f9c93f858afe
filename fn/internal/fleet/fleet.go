// Package fleet checks all pods together: whether they have room, can keep apart, and take their agents along.
// Each check has a file. It warns only if the failure is certain and the edit is its cause.
package fleet

import (
	"cmp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/explain"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/lists"
	"github.com/setscheduling/set-scheduling/fn/internal/live"
	"github.com/setscheduling/set-scheduling/fn/internal/nodes"
)

// view is a cluster with the pods of one environment, and those that run there now.
type view struct {
	*nodes.Cluster
	environment string
	// rows are those that are judged and have Pods.
	rows []*explain.Explanation
	// owners has the live pods of the rows, and others the rest.
	owners map[*explain.Explanation][]*live.Owner
	others []*live.Owner
	// knowsLivePods is set if the cluster's pods were given.
	knowsLivePods bool
	// scaled are the nodes that any number of others may join. With hasAutoscaler that is true of all.
	scaled        nodes.Set
	hasAutoscaler bool
}

// Check returns the warnings, and the load of each pool. The cluster is nil unless nodes were given.
func Check(cluster *nodes.Cluster, rows []*explain.Explanation, owners []*live.Owner) ([]finding.Finding, []PoolLoad) {
	findings := overlaps(rows)
	if cluster == nil {
		return findings, nil
	}
	var loads []PoolLoad
	var ofViews []finding.Finding
	for _, v := range viewsOf(cluster, rows, owners) {
		before, after := v.usage(beforeEdit), v.usage(afterEdit)
		ofViews = slices.Concat(ofViews, v.noRoom(before, after), v.blockedReplicas(), v.agentsLeftBehind())
		loads = append(loads, v.loads(before, after)...)
	}
	// The rows of no environment are in each view, and one warning about them is enough.
	return append(findings, lists.Unique(ofViews)...), loads
}

// viewsOf has a view for each environment, as two of them are seldom in one cluster.
func viewsOf(cluster *nodes.Cluster, rows []*explain.Explanation, owners []*live.Owner) []*view {
	byEnvironment := map[string][]*explain.Explanation{}
	var environments []string
	for _, row := range rows {
		if !row.Judged || row.Pods == nil {
			continue
		}
		if row.Environment != "" && byEnvironment[row.Environment] == nil {
			environments = append(environments, row.Environment)
		}
		byEnvironment[row.Environment] = append(byEnvironment[row.Environment], row)
	}
	if len(environments) == 0 {
		environments = []string{""}
	}

	shared := view{Cluster: cluster, knowsLivePods: len(owners) > 0, scaled: cluster.Scaled(), hasAutoscaler: hasAutoscaler(rows, owners)}
	var views []*view
	for _, environment := range environments {
		v := shared
		v.environment = environment
		v.rows = withoutNamesakes(slices.Concat(byEnvironment[environment], byEnvironment[""]))
		if slices.ContainsFunc(v.rows, changes) {
			v.addOwners(owners)
			views = append(views, &v)
		}
	}
	return views
}

func hasAutoscaler(rows []*explain.Explanation, owners []*live.Owner) bool {
	const name = "cluster-autoscaler"
	return slices.ContainsFunc(rows, func(row *explain.Explanation) bool { return strings.Contains(row.Name(), name) }) ||
		slices.ContainsFunc(owners, func(owner *live.Owner) bool { return strings.Contains(owner.ID.Name, name) })
}

// withoutNamesakes keeps the first of the rows that describe one workload, as a cluster can have it only once.
func withoutNamesakes(rows []*explain.Explanation) []*explain.Explanation {
	type identity struct{ namespace, name, field string }
	return lists.UniqueBy(rows, func(row *explain.Explanation) identity {
		return identity{namespaceOf(row), row.Name(), row.Pods.Field}
	})
}

// addOwners gives live pods to the row that alone describes them. Those that several rows may describe are left out,
// as it is not known whether they stay.
func (v *view) addOwners(owners []*live.Owner) {
	v.owners = map[*explain.Explanation][]*live.Owner{}
	for _, row := range v.rows {
		v.owners[row] = nil
	}
	isElsewhere := func(row *explain.Explanation) bool {
		_, isInView := v.owners[row]
		return !isInView
	}
	for _, owner := range owners {
		switch rows := slices.DeleteFunc(slices.Clone(owner.Rows), isElsewhere); {
		case len(rows) == 0:
			v.others = append(v.others, owner)
		case len(rows) == 1 && isWorkloadOf(rows[0], owner):
			v.owners[rows[0]] = append(v.owners[rows[0]], owner)
		}
	}
}

// isWorkloadOf is false for an owner that only has the labels of the row's release.
func isWorkloadOf(row *explain.Explanation, owner *live.Owner) bool {
	return row.Release == "" || row.Workload == owner.ID.String() || row.Workload == owner.ID.Kind
}

// nodesOf gives the nodes on which the owners' pods run.
func (v *view) nodesOf(owners []*live.Owner) nodes.Set {
	var names []string
	for _, owner := range owners {
		names = append(names, owner.Nodes...)
	}
	return v.Named(names)
}

// mayGrow reports whether an autoscaler that was not given may add to some nodes.
func (v *view) mayGrow(set nodes.Set) bool { return v.hasAutoscaler || set.Overlaps(v.scaled) }

// changes reports whether the edit gives the row new pods.
func changes(row *explain.Explanation) bool { return row.Restart != explain.None }

func namespaceOf(row *explain.Explanation) string {
	return cmp.Or(row.Namespace, metav1.NamespaceDefault)
}

// warnAt returns a finding about a row.
func warnAt(row *explain.Explanation, code finding.Code, format string, args ...any) finding.Finding {
	f := finding.New(code, format, args...)
	f.Resource = row.Resource
	f.Component = row.Component
	f.Field = row.Pods.Field
	f.File = row.File
	f.Line = row.Line
	f.HasRow = true
	if row.Kustomization != "" {
		f.Message = "in " + row.Kustomization + ": " + f.Message
	}
	return f
}

// maxNames is how many workloads or domains a message names.
const maxNames = 3

func aFew(names []string) string {
	if len(names) > maxNames {
		return strings.Join(names[:maxNames], ", ") + " and more"
	}
	return strings.Join(names, ", ")
}
