package leftover_test

import (
	"strings"
	"testing"

	"github.com/setscheduling/set-scheduling/fn/internal/engine"
)

// checkRole is checkLines where the bare word role is an old label and an old taint.
func checkRole(t *testing.T, inputs map[string]string) {
	const migration = "[{from: role, to: example.com/role}]"
	const file = "apiVersion: set-scheduling.fn/v1\nkind: SetScheduling\nmetadata: {name: a}\n" +
		"spec: {migrate: {labels: " + migration + ", taints: " + migration + "}}"
	checkRequest(t, engine.Request{Config: &engine.Input{Name: "config.yaml", Data: []byte(file)}}, inputs)
}

func TestKyvernoPolicies(t *testing.T) {
	inputs := map[string]string{
		"a patch": `
patchesJson6902: |-
  - op: add
    path: /spec/nodeSelector/role # left
    value: batch
  - path: "/spec/nodeSelector"
    op: add
    value: {"role": "batch"} # left
  - op: replace
    path: /spec/topologySpreadConstraints/{{elementIndex}}/topologyKey
    value: role # left
  - op: add
    path: /metadata/labels
    value: {role: batch}
  - value: {role: batch} # left
    op: add
    path: /spec/nodeSelector`,
		"an expression": `
a: "{{ request.object.spec.nodeSelector.role }}" # left
b: has(object.spec.nodeSelector.role) # left
c: object.spec.nodeSelector['role'] == 'batch' # left
d: has(object.metadata.labels.role)
e: sum by (role) (up)`,
	}
	const pattern = `
spec:
  nodeSelector:
    <role>: batch # left
  <nodeSelector>:
    role: batch # left
    "<role>": batch # left
    pool: role
  inline: {<nodeSelector>: {disk: ssd, <role>: batch}} # left
  <tolerations>:
  - <key>: role # left
  <nodeSelectorTerms>:
  - <matchExpressions>:
    - <key>: role # left
  <topologyKey>: role # left
  <labels>:
    <role>: batch`
	for _, sign := range []string{"", "+", "=", "X", "^", "<"} {
		anchored := strings.NewReplacer("<", sign+"(", ">", ")").Replace
		inputs[anchored("<key>")] = anchored(pattern)
		inputs[anchored("<key> in a text")] = "policy: |" + strings.ReplaceAll(anchored(pattern), "\n", "\n  ")
		inputs[anchored("<key> beside the new taint")] = anchored("<tolerations>: [{<key>: role}, {<key>: example.com/role}]")
		inputs[anchored("<key> beside another taint")] = anchored("<tolerations>: [{<key>: role}, {<key>: spot, operator: Exists}]") + marker
	}
	checkRole(t, inputs)
}

func TestGatekeeperMutators(t *testing.T) {
	const header = "apiVersion: mutations.gatekeeper.sh/v1\nkind: Assign\nspec:\n"
	assign := func(location, value string) string {
		return "  location: " + location + "\n  parameters:\n    assign:\n      value: " + value
	}
	const terms = "spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms"
	inputs := map[string]string{}
	for name, spec := range map[string]string{
		"a bare step":         "  location: spec.nodeSelector.role # left",
		"a quoted step":       `  location: spec.nodeSelector."role" # left`,
		"an escaped step":     `  location: "spec.nodeSelector.\"role\"" # left`,
		"doubled quotes":      `  location: 'spec.nodeSelector.''role''' # left`,
		"a quoted parent":     `  location: spec."nodeSelector".role # left`,
		"a chosen item":       `  location: "spec.tolerations[key: role].effect" # left`,
		"a quoted choice":     `  location: 'spec.topologySpreadConstraints[topologyKey:"role"].maxSkew' # left`,
		"a pod's label":       "  location: metadata.labels.role",
		"a container":         `  location: "spec.containers[name: role].image"`,
		"a longer key":        `  location: spec.nodeSelector."example.org/role"`,
		"a test":              "  parameters:\n    pathTests:\n    - subPath: 'spec.tolerations[key: role]' # left\n    - {subPath: 'spec.nodeSelector.\"role\"'} # left",
		"a selector":          assign("spec.nodeSelector", "{role: batch} # left"),
		"a block":             assign(`"spec.template.spec.nodeSelector"`, "\n        role: batch # left"),
		"a label's value":     assign("spec.nodeSelector.pool", "role"),
		"other labels":        assign("spec.selector", "{role: batch}"),
		"tolerations":         assign("spec.tolerations", "[{key: role}] # left"),
		"both tolerations":    assign("spec.tolerations", "[{key: role}, {key: example.com/role}]"),
		"a field of an item":  assign(`"spec.topologySpreadConstraints[maxSkew: 1].topologyKey"`, "role # left"),
		"a folded location":   assign(">-\n    "+terms, "[{matchExpressions: [{key: role}]}] # left"),
		"the location last":   "  parameters: {assign: {value: {role: batch}}} # left\n  location: spec.nodeSelector",
		"a set":               "  location: spec.tolerations\n  parameters:\n    values:\n      fromList:\n      - key: role # left",
		"a set of other text": "  location: 'spec.containers[name: *].args'\n  parameters: {values: {fromList: [role]}}",
	} {
		inputs[name] = header + spec
		inputs[name+" in a text"] = "mutator: |\n  " + strings.ReplaceAll(header+spec, "\n", "\n  ")
	}
	checkRole(t, inputs)
}
