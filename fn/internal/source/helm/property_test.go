package helm_test

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

type shopPod struct {
	name, kind string
	spec       *yamltree.Node
}

// renderShop is what the templates of the chart shop would do, written without its entry.
func renderShop(own *yamltree.Node) []shopPod {
	defaults, _ := yamltree.Parse("{api: {nodeSelector: {os: linux}}, agent: {tolerations: [{key: agent, operator: Exists}]}}")
	values := chart.WithoutNulls(chart.Coalesce(defaults.Root, own))
	var pods []shopPod
	for _, name := range []string{"api", "web"} {
		spec := yamltree.NewMapping()
		for _, field := range []string{"nodeSelector", "tolerations"} {
			value := values.Get(name, field)
			if value.IsEmpty() {
				value = values.Get("global", field)
			}
			spec = spec.Set(field, value)
		}
		pods = append(pods, shopPod{name, "Deployment", spec})
	}
	if agent := values.Get("agent"); agent.Get("enabled").Bool() {
		boot := yamltree.Strings("key", "boot", "operator", "Exists")
		spec := yamltree.NewMapping().
			Set("nodeSelector", chart.Coalesce(values.Get("global", "nodeSelector"), agent.Get("nodeSelector"))).
			Set("tolerations", yamltree.NewSequence(append([]*yamltree.Node{boot}, agent.Get("tolerations").Items()...)...))
		pods = append(pods, shopPod{"agent", "DaemonSet", spec})
	}
	return pods
}

func toleratesPool(spec *yamltree.Node) bool {
	return slices.ContainsFunc(spec.Get("tolerations").Items(), func(item *yamltree.Node) bool { return item.Get("key").Text() == "a" })
}

// seedRapid makes a property test draw the same cases in each run, unless a seed is given.
func seedRapid(t *testing.T) {
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		require.NoError(t, flag.Set("rapid.seed", "1"))
	}
}

// someOf draws a part of the choices, and joins them with commas.
func someOf(t *rapid.T, choices ...string) string {
	return strings.Join(slices.DeleteFunc(choices, func(choice string) bool { return choice == "" || rapid.Bool().Draw(t, "without") }), ", ")
}

func oneOf(t *rapid.T, choices ...string) string { return rapid.SampledFrom(choices).Draw(t, "choice") }

func drawValues(t *rapid.T, labels ...string) string {
	fields := func() string {
		selector := "nodeSelector: {" + someOf(t, append([]string{oneOf(t, "pool: a", "pool: b"), "disk: ssd"}, labels...)...) + "}"
		return someOf(t, selector, "tolerations: ["+someOf(t, toleration, "{key: own, operator: Exists}")+"]")
	}
	return someOf(t, "global: {"+fields()+"}", "api: {"+fields()+"}", "web: {"+fields()+"}", "agent: {enabled: true, "+fields()+"}")
}

func drawSpec(t *rapid.T) string {
	return "migrate: {}, " + someOf(t,
		"nodeSelector: {pool: a}",
		"tolerations: ["+toleration+"]",
		"remove: {"+someOf(t, "nodeLabels: ["+oneOf(t, "disk", "os", "'*'")+"]", "tolerations: ["+oneOf(t, "own", "agent", "'*'")+"]")+"}",
		"exclude: [{kind: DaemonSet}]",
		"rules: [{include: [{kind: Deployment}], nodeSelector: {tier: front}}]",
	)
}

func TestAReleaseRendersToWhatTheFunctionMakesOfItsRendering(t *testing.T) {
	seedRapid(t)
	rapid.Check(t, func(t *rapid.T) {
		spec, input := drawSpec(t), release("shop", drawValues(t, "nodename: edge1"))
		got := run(t, spec, input, "")
		require.Zero(t, got.ExitCode, got.messages())
		require.Equal(t, got.files, run(t, spec, got.files, "").files, "a second run")

		before := renderShop(parse(t, input["r.yaml"]).Get("spec", "values"))
		after := renderShop(parse(t, got.files["r.yaml"]).Get("spec", "values"))
		require.Len(t, after, len(before))
		for i, pod := range before {
			manifest := fmt.Sprintf("{apiVersion: apps/v1, kind: %s, spec: {template: {spec: %s}}}", pod.kind, yamledit.JSON(pod.spec.Set("hostPID", &yamltree.Node{Value: "false"})))
			want := parse(t, run(t, spec, files{"pod.yaml": manifest}, "").files["pod.yaml"]).Get("spec", "template", "spec").Set("hostPID", nil)
			if chart.Same(want, after[i].spec) {
				continue
			}
			require.Regexp(t, `the pods? [a-z, ]*\b`+pod.name+`\b`, got.messages(), "%s is %s, not %s", pod.name, yamledit.JSON(after[i].spec), yamledit.JSON(want))
			gainedPool := after[i].spec.Get("nodeSelector", "pool").Text() == "a" && pod.spec.Get("nodeSelector", "pool").Text() != "a"
			if gainedPool && toleratesPool(want) {
				require.True(t, toleratesPool(after[i].spec), "%s got the selector without the toleration", pod.name)
			}
		}
	})
}

func TestATrackedRunIsTakenBack(t *testing.T) {
	holders := []func(values string) files{
		func(values string) files { return release("shop", values) },
		func(values string) files {
			return argo("source: {chart: shop, helm: {values: '{x: 1, " + values + "}'}}")
		},
	}
	valuesOf := func(t *rapid.T, inputs files) *yamltree.Node {
		if text, isFlux := inputs["r.yaml"]; isFlux {
			return parse(t, text).Get("spec", "values")
		}
		return parse(t, parse(t, inputs["app.yaml"]).Get("spec", "source", "helm", "values").Text())
	}
	seedRapid(t)
	rapid.Check(t, func(t *rapid.T) {
		spec := "track: true, " + drawSpec(t)
		input := holders[rapid.IntRange(0, 1).Draw(t, "holder")](drawValues(t))
		got := run(t, spec, input, "")
		require.Zero(t, got.ExitCode, got.messages())
		require.Equal(t, got.files, run(t, spec, got.files, "").files, "a second run")

		undone := run(t, "track: true", got.files, "")
		require.Zero(t, undone.ExitCode, undone.messages())
		require.NotContains(t, fmt.Sprint(undone.files), "applied.test")
		before, after := renderShop(valuesOf(t, input)), renderShop(valuesOf(t, undone.files))
		require.Len(t, after, len(before))
		for i := range before {
			require.True(t, chart.Same(before[i].spec, after[i].spec), "%s\n%s\n%s", input, got.files, undone.files)
		}
	})
}
