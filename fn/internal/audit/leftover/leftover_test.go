package leftover_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/setscheduling/set-scheduling/fn/internal/config"
	"github.com/setscheduling/set-scheduling/fn/internal/engine"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
)

// marker ends each line of a test's input that is to get a warning.
const marker = " # left"

func withPresets(flags config.Flags) engine.Request {
	flags.Migrate = []string{"beta-labels,control-plane,karpenter"}
	return engine.Request{Flags: flags}
}

func leftovers(t *testing.T, request engine.Request, input string) []finding.Finding {
	t.Helper()
	request.Inputs = []engine.Input{{Name: "in.yaml", Data: []byte(input)}}
	result := engine.Run(request)
	require.NotEqual(t, finding.ExitBadInput, result.ExitCode, result.Findings)
	var found []finding.Finding
	for _, f := range result.Findings {
		if f.Code == finding.Leftover {
			found = append(found, f)
		}
	}
	return found
}

func checkLines(t *testing.T, flags config.Flags, inputs map[string]string) {
	checkRequest(t, withPresets(flags), inputs)
}

func checkRequest(t *testing.T, request engine.Request, inputs map[string]string) {
	for name, input := range inputs {
		t.Run(name, func(t *testing.T) {
			var want, got []int
			for i, line := range strings.Split(input, "\n") {
				if strings.HasSuffix(line, marker) {
					want = append(want, i+1)
				}
			}
			for _, f := range leftovers(t, request, strings.ReplaceAll(input, marker, "")) {
				got = append(got, f.Line)
			}
			assert.Equal(t, want, got)
		})
	}
}

func TestAKeyWithAPrefix(t *testing.T) {
	checkLines(t, config.Flags{}, map[string]string{
		"in any key or value": `
beta.kubernetes.io/os: linux # left
args: ["--selector=beta.kubernetes.io/arch=arm64"] # left
note: It needs beta.kubernetes.io/os. # left
path: /spec/nodeSelector/beta.kubernetes.io~1os # left
set: nodeSelector.beta\.kubernetes\.io/os=linux # left
twice: [beta.kubernetes.io/os, beta.kubernetes.io/os] # left`,
		"not in a longer key": `
a: beta.kubernetes.io/os-version
b: x.beta.kubernetes.io/os
c: beta.kubernetes.io/os.major`,
		"not in a comment": `
# beta.kubernetes.io/os
a: b # beta.kubernetes.io/os
script: |
  # beta.kubernetes.io/os
  echo "# beta.kubernetes.io/os" # left`,
		"in a template that is no YAML": `
{{/* not
beta.kubernetes.io/os */}}
a: b: c
  # beta.kubernetes.io/os
beta.kubernetes.io/os # left`,
		"where an anchor is written": `
a: &os {beta.kubernetes.io/os: linux} # left
b: *os
c: {<<: *os}`,
	})
}

func TestABareWord(t *testing.T) {
	checkLines(t, config.Flags{}, map[string]string{
		"as a node label": `
nodeSelector:
  nodename: edge1 # left
worker_node_labels: {nodename: edge1} # left
terms: {nodeSelectorTerms: [{matchExpressions: [{key: nodename, operator: Exists}]}]} # left
allowedTopologies: [{matchLabelExpressions: [{key: nodename}]}] # left
topologyKey: nodename # left
nodeSelectors: [{matchLabels: {nodename: edge1}}] # left
managedNodeGroups: [{labels: {nodename: edge1}}] # left
scheduler.alpha.kubernetes.io/node-selector: disk=ssd,nodename=edge1 # left
path: /spec/template/spec/nodeSelector/nodename # left
name: server.nodeSelector.nodename # left
flag: --node-labels=a=b,nodename=edge1 # left
run: kubectl label node n1 nodename=edge1 # left`,
		"in a NodePool": `
kind: NodePool
spec:
  template:
    metadata: {labels: {nodename: edge1}} # left
    spec: {requirements: [{key: nodename, operator: Exists}]} # left`,
		"in a text": `
values: |
  nodeSelector:
    disk: ssd
    nodename: edge1 # left
  labels:
    nodename: edge1
  nodeSelectorTerms:
  - matchExpressions:
    - operator: Exists
      key: nodename # left
json: '{"nodeSelector": {"disk": "ssd", "nodename": "edge1"}}' # left
other: '{"nodeSelector": {"disk": "ssd"}, "nodename": "edge1"}'`,
		"as anything else": `
nodename: edge1
labels: {nodename: edge1}
expr: 'kube_node_labels{nodename="edge1"} * on(nodename) node_uname_info'
legendFormat: "{{nodename}}"
env: [{name: nodename}]
labelSelector: {matchExpressions: [{key: nodename, operator: Exists}]}
nodeSelector: {example.com/nodename: a, role: nodename}
tolerations: [{key: nodename}]`,
	})
}

func TestTaints(t *testing.T) {
	checkLines(t, config.Flags{}, map[string]string{
		"a toleration without the new one": "tolerations: [{key: node-role.kubernetes.io/master}] # left",
		"one beside the new one":           "tolerations: [{key: node-role.kubernetes.io/master}, {key: node-role.kubernetes.io/control-plane}]",
		"one beside that of every taint":   "tolerations: [{key: node-role.kubernetes.io/master}, {operator: Exists}]",
		"a taint":                          "startupTaints: [{key: karpenter.sh/disruption}] # left",
		"a taint named as an old label":    "taints: [{key: beta.kubernetes.io/arch}]",
	})
}

func TestThePathOfAnOperationLeadsToItsValue(t *testing.T) {
	const master, control = "{key: node-role.kubernetes.io/master}", "{key: node-role.kubernetes.io/control-plane}"
	checkLines(t, config.Flags{}, map[string]string{
		"both tolerations":  "- {op: add, path: /spec/tolerations/-, value: " + master + "}\n- {op: add, path: /spec/tolerations/-, value: " + control + "}",
		"a list, inline":    "patch: |\n  - op: add\n    value:\n    - " + master + "\n    - " + control + "\n    path: /spec/tolerations",
		"the old one alone": "- {op: add, path: /spec/tolerations/0, value: " + master + "}" + marker,
		"a bare word": `
- {op: add, path: /metadata/labels, value: {nodename: edge1}}
- {op: add, value: {nodename: edge1}, path: /spec/nodeSelector} # left`,
	})
}

func TestResources(t *testing.T) {
	const pod = "apiVersion: v1\nkind: Pod\n"
	checkLines(t, config.Flags{NodeSelector: []string{"pool=a"}, Track: true}, map[string]string{
		"lines are those of the input": pod + `spec:
  nodeSelector:
    nodename: edge1
  tolerations:
  - key: node-role.kubernetes.io/master
  containers:
  - args: [beta.kubernetes.io/os] # left
---
kind: RuntimeClass
scheduling: {nodeSelector: {nodename: edge1}} # left`,
		"an item of a list": `
kind: List
items:
- {kind: Node, metadata: {labels: {beta.kubernetes.io/os: linux}}}
- kind: StorageClass
  zone: failure-domain.beta.kubernetes.io/zone # left`,
		"a CRD":                "kind: CustomResourceDefinition\ndescription: beta.kubernetes.io/os",
		"one that opts out":    pod + "metadata: {annotations: {set-scheduling.fn/skip: 'true'}}\nspec: {nodeSelector: {nodename: edge1}}",
		"a template that does": "apiVersion: batch/v1\nkind: Job\nspec: {template: {metadata: {annotations: {set-scheduling.fn/skip: 'true'}}, spec: {nodeSelector: {nodename: a1}}}}",
		"the past": `
kind: Service
metadata: {annotations: {kubectl.kubernetes.io/last-applied-configuration: beta.kubernetes.io/os}}
status: {a: beta.kubernetes.io/os}`,
		"what not-migrated names": pod + `spec:
  nodeSelector: {nodename: ip-10-0-0-1}
  containers: [{args: [--node-selector=nodename=edge1]}] # left`,
		"what templated names": pod + "spec:\n  nodeSelector:\n    nodename: '{{ node }}'",
	})
}

func TestEitherLabelIsNoLeftoverInAPod(t *testing.T) {
	checkLines(t, config.Flags{EitherLabel: true}, map[string]string{"a pod and a class": `
apiVersion: v1
kind: Pod
spec: {nodeSelector: {beta.kubernetes.io/arch: arm64}}
---
kind: RuntimeClass
scheduling: {nodeSelector: {beta.kubernetes.io/arch: arm64}} # left`})
}

func TestAHostsFileIsNamed(t *testing.T) {
	const list = `apiVersion: config.kubernetes.io/v1
kind: ResourceList
items:
- kind: RuntimeClass
  metadata: {name: kata, annotations: {config.kubernetes.io/path: kata.yaml}}
  scheduling: {nodeSelector: {nodename: edge1}}
results: [{message: beta.kubernetes.io/os}]
`
	found := leftovers(t, withPresets(config.Flags{}), list)
	require.Len(t, found, 1)
	assert.Equal(t, "warning: kata.yaml: RuntimeClass/kata: the old label nodename still stands here; "+
		"change it to nodetype by hand before it comes off the nodes [leftover]", fmt.Sprint(found[0]))
	assert.Equal(t, "scheduling.nodeSelector.nodename", found[0].Field)
}

func TestATemplateThatIsNoYAMLHasAKind(t *testing.T) {
	const template = "{{ if .a }}\napiVersion: v1\nkind: %s\na: b: c\nos: beta.kubernetes.io/os\narch: beta.kubernetes.io/arch\n"
	assert.Empty(t, leftovers(t, withPresets(config.Flags{}), fmt.Sprintf(template, "Node")))

	found := leftovers(t, withPresets(config.Flags{}), fmt.Sprintf(template, "StorageClass"))
	require.Len(t, found, 2)
	assert.Equal(t, "StorageClass", found[1].Resource.Kind)
}

// The time for a line is the same for both sizes.
func BenchmarkTemplateThatIsNoYAML(b *testing.B) {
	for _, lines := range []int{1000, 4000} {
		input := "{{ if .a }}\napiVersion: v1\na: b: c\n" + strings.Repeat("os: beta.kubernetes.io/os\n", lines)
		request := engine.Request{Inputs: []engine.Input{{Data: []byte(input)}}, Flags: config.Flags{Migrate: []string{"beta-labels"}}}
		b.Run(fmt.Sprint(lines), func(b *testing.B) {
			for b.Loop() {
				require.GreaterOrEqual(b, len(engine.Run(request).Findings), lines)
			}
		})
	}
}
