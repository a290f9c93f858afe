package fn_test

import (
	"fmt"
	"strings"
	"testing"

	sdk "github.com/kptdev/krm-functions-sdk/go/fn"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/kustomize/kyaml/kio"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/setscheduling/set-scheduling/fn"
)

const (
	oldPod    = "{apiVersion: v1, kind: Pod, metadata: {name: old}, spec: {nodeSelector: {nodename: worker1}}}\n"
	brokenPod = "{apiVersion: v1, kind: Pod, metadata: {name: broken}, spec: {nodeSelector: text}}\n"
	listHead  = "apiVersion: config.kubernetes.io/v1\nkind: ResourceList\n"
)

func config(spec string) string {
	return "{apiVersion: set-scheduling.fn/v1, kind: SetScheduling, metadata: {name: test}, spec: " + spec + "}\n"
}

func parseList(t *testing.T, body string) *sdk.ResourceList {
	t.Helper()
	list, err := sdk.ParseResourceList([]byte(listHead + body))
	require.NoError(t, err)
	return list
}

func process(t *testing.T, list *sdk.ResourceList) bool {
	t.Helper()
	ok, err := fn.Processor().Process(list)
	require.NoError(t, err)
	return ok
}

// podData is what the tests look at in a resource, with aliases and merges expanded.
type podData struct {
	Metadata struct{ Annotations map[string]string }
	Spec     struct {
		NodeSelector map[string]string `yaml:"nodeSelector"`
	}
}

func dataOf(t *testing.T, text string) (data podData) {
	t.Helper()
	require.NoError(t, yaml.Unmarshal([]byte(text), &data))
	return data
}

func TestTransformFailsWithoutOutput(t *testing.T) {
	output, findings, err := fn.Transform([]byte(oldPod+"---\n"+brokenPod), nil)
	assert.Nil(t, output)
	require.ErrorContains(t, err, "<input>:3: Pod/broken")
	assert.Equal(t, "invalid-input", findings[len(findings)-1].Code)

	output, _, err = fn.Transform([]byte(oldPod), []byte(config("{nodeSelecter: {}}")))
	assert.Nil(t, output)
	require.ErrorContains(t, err, "<config>")
}

func TestTransformAnswersAResourceListThatFails(t *testing.T) {
	output, _, err := fn.Transform([]byte(listHead+"items:\n- "+oldPod+"- "+brokenPod), nil)
	require.Error(t, err)
	assert.Contains(t, string(output), oldPod)
	assert.Contains(t, string(output), "invalid-input")
}

func TestTransformOfNothing(t *testing.T) {
	output, findings, err := fn.Transform(nil, nil)
	require.NoError(t, err)
	assert.Empty(t, output)
	assert.Empty(t, findings)
}

func TestProcessorKeepsOrderAndEarlierResults(t *testing.T) {
	list := parseList(t, `items:
- {apiVersion: v1, kind: Service, metadata: {name: z}}
- apiVersion: v1
  kind: Pod
  metadata: {name: a, annotations: {internal.config.kubernetes.io/path: app/pod.yaml}}
  spec: {nodeSelector: {nodename: worker1}}
results:
- message: earlier
`)
	require.True(t, process(t, list))
	assert.Equal(t, []string{"z", "a"}, []string{list.Items[0].GetName(), list.Items[1].GetName()})
	assert.Equal(t, map[string]string{"nodetype": "worker"}, dataOf(t, list.Items[1].String()).Spec.NodeSelector)
	require.Len(t, list.Results, 2)
	assert.Equal(t, "earlier", list.Results[0].Message)
	assert.Equal(t, "migrated", list.Results[1].Tags["code"])
	assert.Equal(t, &sdk.File{Path: "app/pod.yaml"}, list.Results[1].File)
	assert.Equal(t, &sdk.ResourceRef{APIVersion: "v1", Kind: "Pod", Name: "a"}, list.Results[1].ResourceRef)
}

func TestProcessorChangesNothingOnFailure(t *testing.T) {
	for code, rest := range map[string]string{
		"invalid-input":  "- " + brokenPod,
		"invalid-config": "functionConfig: " + config("{onConflict: maybe}"),
		"pending-change": "functionConfig: " + config("{check: true}"),
	} {
		list := parseList(t, "items:\n- "+oldPod+rest)
		assert.False(t, process(t, list), code)
		assert.Equal(t, oldPod, list.Items[0].String(), code)
		require.NotEmpty(t, list.Results, code)
		assert.Equal(t, code, list.Results[len(list.Results)-1].Tags["code"])
	}
}

func TestProcessorTakesAnEmptyList(t *testing.T) {
	assert.True(t, process(t, &sdk.ResourceList{}))
}

func TestProcessorRunsUnderTheSDK(t *testing.T) {
	output, err := sdk.Run(fn.Processor(), []byte(listHead+"items:\n- "+oldPod+"functionConfig: "+config(`{nodeSelector: {"on": "no"}}`)))
	require.NoError(t, err)
	assert.Contains(t, string(output), `"on": "no"`)
}

func TestProcessorUnsharesAnAnchorBetweenItems(t *testing.T) {
	list := parseList(t, `items:
- {apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {nodeSelector: &shared {nodename: worker1}}}
- {apiVersion: example.com/v1, kind: Note, metadata: {name: b}, spec: {nodeSelector: *shared}}
`)
	require.True(t, process(t, list))
	assert.Equal(t, map[string]string{"nodetype": "worker"}, dataOf(t, list.Items[0].String()).Spec.NodeSelector)
	assert.Equal(t, map[string]string{"nodename": "worker1"}, dataOf(t, list.Items[1].String()).Spec.NodeSelector)
}

func filter(t *testing.T, text, spec string) ([]*yaml.RNode, error) {
	t.Helper()
	resources, err := (&kio.ByteReader{Reader: strings.NewReader(text), OmitReaderAnnotations: true}).Read()
	require.NoError(t, err)
	return fn.Filter{Config: []byte(config(spec))}.Filter(resources)
}

func TestFilterAvoidsKyamlsTraps(t *testing.T) {
	const head = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: web\n"
	for name, test := range map[string]struct {
		rest string
		want map[string]string
	}{
		"null field": {"spec:\n  nodeSelector:\n", map[string]string{"pool": "a"}},
		"merge key":  {"base: &base\n  nodeSelector: {disk: ssd}\nspec:\n  <<: *base\n", map[string]string{"disk": "ssd", "pool": "a"}},
		"anchor":     {"  annotations: &both {disk: ssd}\nspec:\n  nodeSelector: *both\n", map[string]string{"disk": "ssd", "pool": "a"}},
		"folded":     {"  annotations:\n    note: >\n      one\n        two\n      three\nspec: {hostname: web}\n", map[string]string{"pool": "a"}},
	} {
		t.Run(name, func(t *testing.T) {
			resources, err := filter(t, head+test.rest, "{nodeSelector: {pool: a}}")
			require.NoError(t, err)
			got := dataOf(t, resources[0].MustString())
			assert.Equal(t, test.want, got.Spec.NodeSelector)
			assert.Equal(t, dataOf(t, head+test.rest).Metadata, got.Metadata)
		})
	}
}

func TestFilterRefusesASelfReference(t *testing.T) {
	_, err := filter(t, "apiVersion: v1\nkind: Pod\nmetadata: {name: web}\nspec: &self\n  <<: *self\n", "{nodeSelector: {pool: a}}")
	require.ErrorContains(t, err, "error: ")
}

func TestFilterChangesNothingOnFailure(t *testing.T) {
	resources := []*yaml.RNode{yaml.MustParse(oldPod), nil, yaml.MustParse(brokenPod)}
	_, err := fn.Filter{}.Filter(resources)
	require.ErrorContains(t, err, "Pod/broken")
	assert.Equal(t, oldPod, resources[0].MustString())
}

func TestFindingsKeepNoHoldOnTheCallersBytes(t *testing.T) {
	manifests := []byte("apiVersion: v1\nkind: Pod\nmetadata:\n  name: web\n  namespace: shop\nspec:\n  nodeSelector:\n    nodename: edge1\n")
	config := []byte("apiVersion: set-scheduling.fn/v1\nkind: SetScheduling\nmetadata:\n  name: shop\nspec:\n  nodeSelector:\n    nodename: edge2\n")
	output, findings, err := fn.Transform(manifests, config)
	require.NoError(t, err)
	require.Len(t, findings, 2)
	before := fmt.Sprintf("%s %#v", output, findings)

	clear(manifests)
	clear(config)
	assert.Equal(t, before, fmt.Sprintf("%s %#v", output, findings))
}
