package helm_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// drawDeployments draws Applications of the shop that list some of three files in any order. Some of the files
// cannot be edited, and some Applications have no place of their own that wins.
func drawDeployments(t *rapid.T) (tree files, lists map[string][]string) {
	tree, lists = files{}, map[string][]string{}
	shared := []string{"a.yaml", "b.yaml", "c.yaml"}
	for _, name := range shared {
		tree[name] = oneOf(t, "", "", "# DO NOT EDIT\n") + "{" + drawValues(t, "nodename: edge1") + "}"
	}
	for i := range rapid.IntRange(2, 3).Draw(t, "applications") {
		name := fmt.Sprintf("%sapp%d.yaml", oneOf(t, "", "", ".outside/"), i)
		lists[name] = rapid.Permutation(shared).Draw(t, "files")[:rapid.IntRange(1, 3).Draw(t, "count")]
		helm := "valueFiles: [$git/" + strings.Join(lists[name], ", $git/") + "], values: '{x: 1, " + oneOf(t, "", drawValues(t)) + "}'"
		helm += oneOf(t, "", "", ", parameters: [{name: 'web.tolerations[0].key', value: own}]")
		tree[name] = application("destination: {namespace: n" + fmt.Sprint(i) + "}, sources: [{chart: shop, helm: {" + helm + "}}, {ref: git, " + inThisRepo + "}]")
	}
	return tree, lists
}

func renderApplication(t *rapid.T, tree files, name string, list []string) []shopPod {
	var values *yamltree.Node
	for _, file := range list {
		values = chart.Coalesce(values, parse(t, tree[file]))
	}
	helm := parse(t, tree[name]).Get("spec", "sources").Items()[0].Get("helm")
	values = chart.Coalesce(values, parse(t, helm.Get("values").Text()))
	if helm.Get("parameters") != nil {
		values = chart.Coalesce(values, parse(t, "{web: {tolerations: [{key: own}]}}"))
	}
	return renderShop(values)
}

func TestEachDeploymentOfSharedLayersIsRightOrNamed(t *testing.T) {
	seedRapid(t)
	rapid.Check(t, func(t *rapid.T) {
		spec := drawSpec(t) + oneOf(t, "", ", include: [{namespace: n0}]")
		spec = strings.ReplaceAll(spec, ", , ", ", ")
		tree, lists := drawDeployments(t)
		got := runOn(t, spec, tree, "", []string{"."})
		if got.ExitCode != 0 {
			require.Contains(t, got.codes(), "overlay-differs", got.messages())
			return
		}
		again := runOn(t, spec, got.files, "", []string{"."})
		for name, text := range got.files {
			require.Equal(t, text, again.files[name], "a second run of %s on %s, from %s", spec, name, tree)
		}

		for name, list := range lists {
			warnings := ""
			for _, f := range got.Findings {
				if f.File == name {
					warnings += f.Message + "\n"
				}
			}
			namespace := parse(t, tree[name]).Get("spec", "destination", "namespace").Text()
			after := renderApplication(t, got.files, name, list)
			for i, pod := range renderApplication(t, tree, name, list) {
				manifest := fmt.Sprintf("{apiVersion: apps/v1, kind: %s, metadata: {namespace: %s}, spec: {template: {spec: %s}}}",
					pod.kind, namespace, yamledit.JSON(pod.spec.Set("hostPID", &yamltree.Node{Value: "false"})))
				want := parse(t, run(t, spec, files{"pod.yaml": manifest}, "").files["pod.yaml"]).Get("spec", "template", "spec").Set("hostPID", nil)
				if chart.Same(want, after[i].spec) {
					continue
				}
				state := fmt.Sprintf("%s of %s is %s, not %s\n%s\n%s", pod.name, name, yamledit.JSON(after[i].spec), yamledit.JSON(want), tree, got.files)
				gainedPool := after[i].spec.Get("nodeSelector", "pool").Text() == "a" && pod.spec.Get("nodeSelector", "pool").Text() != "a"
				if gainedPool && toleratesPool(want) {
					require.True(t, toleratesPool(after[i].spec), state)
				}
				// What a parameter does to a list is not known, and so neither is what that would need.
				isUnseen := pod.name == "web" && strings.Contains(tree[name], "parameters")
				if !strings.HasPrefix(name, ".outside") && !isUnseen {
					require.Regexp(t, `the pods? [a-z, ]*\b`+pod.name+`\b`, warnings, state)
				}
			}
		}
	})
}

func TestARepeatedEntryOfAMergedValueIsNoDifference(t *testing.T) {
	deploying := func(values string) string {
		return application("sources: [{chart: shop, helm: {valueFiles: [$git/shared.yaml], valuesObject: {" + values + "}}}, {ref: git, " + inThisRepo + "}]")
	}
	// The first would have the new label in global. The second can only have it in the shared file.
	check(t, []example{{
		name: "the shared file gets it", spec: "migrate: {}", paths: everything,
		input: files{
			"shared.yaml":       "{agent: {enabled: true, nodeSelector: {nodename: edge1}}}",
			"app.yaml":          deploying("web: {nodeSelector: {disk: ssd}}"),
			".outside/app.yaml": deploying(""),
		},
		want: files{
			"shared.yaml": "{agent: {enabled: true, nodeSelector: {nodetype: edge}}}",
			"app.yaml":    deploying("web: {nodeSelector: {disk: ssd}}, global: {nodeSelector: {nodetype: edge}}"),
		},
	}})
}
