package leftover_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/setscheduling/set-scheduling/fn/internal/config"
	"github.com/setscheduling/set-scheduling/fn/internal/engine"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
)

// The search follows offsets through any text, and must always end at a line of the input.
func FuzzFind(f *testing.F) {
	f.Add("nodeSelector: &a {nodename: x}\nb: *a\nc: {<<: *a}\n? [nodename]\n: !!str nodename", false)
	f.Add("kind: List\nitems:\n- apiVersion: v1\n  kind: Pod\n  spec: {nodeSelector: {nodename: edge1}, a: beta.kubernetes.io/os}\n- nodename", true)
	f.Add("{{- if a }}\ntolerations:\n- key: node-role.kubernetes.io/master\n{{ nodename }}: |\n  nodeAffinity: {key: nodename}\n{{ end }}", true)
	f.Add(`[{"apiVersion": "v1", "kind": "Pod", "spec": {"containers": [{"name": "beta.kubernetes.io/os"}]}}]`, false)
	f.Add("location: 'spec.tolerations[key: nodename]'\nparameters: {assign: {value: {+(nodename): a}}}", false)
	f.Fuzz(func(t *testing.T, input string, either bool) {
		flags := config.Flags{Migrate: []string{"beta-labels,control-plane"}, EitherLabel: either}
		result := engine.Run(engine.Request{Inputs: []engine.Input{{Name: "in.yaml", Data: []byte(input)}}, Flags: flags})
		for _, found := range result.Findings {
			if found.Code == finding.Leftover && found.File == "in.yaml" {
				require.Positive(t, found.Line)
				require.LessOrEqual(t, found.Line, strings.Count(input, "\n")+strings.Count(input, "\r")+1)
			}
		}
	})
}
