package admission

import (
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/config"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
	"github.com/setscheduling/set-scheduling/fn/internal/validate"
)

// refuse returns a fault for each part of a config that a policy could not follow.
func refuse(c *config.Config) []finding.Finding {
	at := c.Spec()
	constraints, defaults := load{entries: map[schedule.Field]int{}}, load{entries: map[schedule.Field]int{}}
	checkLayer := func(at validate.Cursor, scope policy.Scope, layer schedule.Layer) {
		refuseSelectors(at.Child("include"), c.Catalogue, scope.Include)
		refuseSelectors(at.Child("exclude"), c.Catalogue, scope.Exclude)
		refuseRemovals(at.Child("remove", "fields"), layer.Remove.Fields)
		constraints.add(at, layer.Constraints, layer.Remove)
		defaults.add(at.Child("defaults"), layer.Defaults, layer.Remove)
	}
	checkLayer(at, c.Scope, c.Base)
	for i, rule := range c.Rules {
		checkLayer(at.Child("rules").Item(i), rule.Scope, rule.Layer)
	}
	for i, acceptance := range c.Accept {
		if acceptance.IsConsent() {
			refuseSelectors(at.Child("accept").Item(i).Child("include"), c.Catalogue, acceptance.Include)
		}
	}
	refuseMigrations(at.Child("migrate"), c.Migrations)
	findings := at.Report.Findings
	slices.SortStableFunc(findings, func(a, b finding.Finding) int { return a.Line - b.Line })
	return findings
}

func refuseRemovals(list validate.Cursor, fields []string) {
	for i, name := range fields {
		switch at := list.Item(i); name {
		case schedule.NodeName.Part():
			at.Fault("a policy leaves a pod with a nodeName alone, as it is bound already; remove that in the manifests")
		case schedule.RuntimeClassName.Part():
			at.Fault("a policy cannot take back the labels and tolerations that a runtime class has given a Pod; remove the class in the manifests")
		}
	}
}

func refuseSelectors(list validate.Cursor, catalogue *sites.Catalogue, selectors []policy.Selector) {
	for i, s := range selectors {
		at := list.Item(i)
		for _, field := range []struct {
			isSet              bool
			name, why, instead string
		}{
			{s.Path != nil, "path", "a Pod does not show the file that it came from", "namespace or namespaceLabelSelector"},
			{s.Chart != nil, "chart", "a Pod does not show its chart", "podLabelSelector, as with app.kubernetes.io/name"},
			{s.Component != nil, "component", "a Pod does not show which part of its resource it is", "podLabelSelector"},
			{s.Replicas != nil, "replicas", "a Pod does not show how many replicas it has", "kind, name or podLabelSelector"},
			{s.Labels != nil, "labelSelector", "a Pod does not show its workload's labels", "podLabelSelector"},
			{s.Annotations != nil, "annotationSelector", "a Pod does not show its workload's annotations", "podLabelSelector"},
			{s.Group != nil, "group", "a Pod does not show its workload's API group", "kind"},
			{s.Version != nil, "version", "a Pod does not show its workload's API version", "kind"},
			{s.OS != nil, "os", "a policy cannot select again after it has moved a pod", "podLabelSelector or image"},
			{s.RunsOn != nil, "runsOn", "a policy cannot select again after it has moved a pod", "podLabelSelector or requests"},
		} {
			if field.isSet {
				at.Child(field.name).Fault("%s; select by %s", field.why, field.instead)
			}
		}
		if kind := hiddenKind(catalogue, s.Kind); kind != "" {
			at.Child("kind").Fault("a Pod shows only its direct owner, which may not be the %s; select by podLabelSelector or namespace", kind)
		}
	}
}

// releaseKinds deploy workloads of other kinds.
var releaseKinds = []string{"HelmRelease", "HelmChart", "HelmChartConfig", "Application", "ApplicationSet", "Kustomization"}

// IsOwner reports whether a policy can tell the pods of a kind by their owner. An operator may put a workload of its own in between.
func IsOwner(catalogue *sites.Catalogue, kind string) bool {
	isOperators := len(catalogue.ByKind(kind)) > 0 && catalogue.BuiltInKind(kind) == nil
	return kind == "Rollout" || !isOperators && !slices.Contains(releaseKinds, kind)
}

var word = lazyPattern(`\w+`)

// hiddenKind returns a kind that a pattern spells out, and that is not IsOwner.
func hiddenKind(catalogue *sites.Catalogue, pattern *policy.Pattern) string {
	if pattern == nil {
		return ""
	}
	for _, kind := range word().FindAllString(pattern.Text, -1) {
		if pattern.Matches(kind) && !IsOwner(catalogue, kind) {
			return kind
		}
	}
	return ""
}

func refuseMigrations(at validate.Cursor, migrations schedule.Migrations) {
	if either := at.Child("either"); migrations.Either {
		if !either.Node().Bool() {
			either = at.Flag("--either-label")
		}
		either.Fault("a policy cannot ask for either label; export it without that, once all nodes have the new one")
	}
	for _, name := range []string{"labels", "taints"} {
		// The built-in pattern stands in no config, and cel/migrate.cel knows what it makes of a value.
		entries := at.Child(name).Node().Items()
		for i, entry := range entries {
			if !entry.Get("pattern").IsNull() {
				at.Child(name).Item(i).Child("pattern").Fault("the regular expressions of a policy have no groups; list the new values under values")
			}
		}
		if len(entries) > maxMigrations {
			at.Child(name).Fault("has %d entries, and a policy takes %d; migrate in several steps", len(entries), maxMigrations)
		}
	}
}
