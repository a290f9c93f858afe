//go:build e2e

package e2e

import (
	"fmt"
	"maps"
	"os"
	"sort"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/setscheduling/set-scheduling/fn"
)

func fromYAML[T any](t testing.TB, text string) T {
	t.Helper()
	var value T
	require.NoError(t, yaml.UnmarshalStrict([]byte(text), &value), text)
	return value
}

// tryExport takes a config's spec as one line of YAML.
func (s sandbox) tryExport(t *testing.T, name, spec, inputs string) outcome {
	t.Helper()
	dir := t.TempDir()
	write(t, dir, "config.json", configText(t, name, fromYAML[any](t, spec)))
	write(t, dir, "inputs.yaml", "---\n"+inputs)
	return s.try(t, dir, "set-scheduling admission --kube-version 1.34 --config config.json inputs.yaml")
}

func (s sandbox) export(t *testing.T, name, spec, inputs string) string {
	t.Helper()
	got := s.tryExport(t, name, spec, inputs)
	require.Zero(t, got.exitCode, got.stderr)
	return got.stdout
}

// podWith takes the metadata and the spec as YAML.
func podWith(t testing.TB, metadata, spec string) corev1.Pod {
	t.Helper()
	pod := constraints{}.pod("pod")
	require.NoError(t, yaml.UnmarshalStrict([]byte("metadata: {"+metadata+"}\nspec: {"+spec+"}"), &pod))
	return pod
}

var strictly = map[string]string{"failurePolicy": "Fail"}

// These are the cases in which a policy differs from a run on purpose, or that random pods do not have.
func TestAdmissionCases(t *testing.T) {
	t.Parallel()
	const (
		pool     = "nodeSelector: {pool: a}"
		hostPath = "volumes: [{name: v, hostPath: {path: /data}}], containers: [{name: app, image: app, volumeMounts: [{name: v, mountPath: /v}]}]"
		agent    = "priorityClassName: system-node-critical, " + hostPath
		spread   = "topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule%s}]"
		apart    = "affinity: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, podAffinityTerm: {topologyKey: zone%s}}]}}"
		odd      = `"it's \"@own\" \\ ~/ # é😀\n---"`
		optedOut = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: %s, namespace: %q, annotations: {set-scheduling.fn/skip: "true"}},
  spec: {template: {spec: {containers: [{name: app, image: app}]}}}}
---
`
		withClaim = `{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db}, spec: {volumeClaimTemplates: [{metadata: {name: v}, spec: {volumeName: v}}],
  template: {spec: {nodeSelector: {nodename: worker1}, containers: [{name: app, image: app, volumeMounts: [{name: v, mountPath: /v}]}]}}}}
---
{apiVersion: v1, kind: PersistentVolume, metadata: {name: v}, spec: {hostPath: {path: /data}}}
`
	)
	terms := func(selector string) string { return fmt.Sprintf(spread+", "+apart, selector, selector) }
	ownedBy := func(kind, name string) string {
		return fmt.Sprintf("labels: {pod-template-hash: 5d8, rollouts-pod-template-hash: 7c9}, "+
			"ownerReferences: [{apiVersion: apps/v1, kind: %s, name: %s, uid: '1', controller: true}]", kind, name)
	}
	// A case has a pod's metadata, its spec, and the spec that it is to get.
	type podCase struct{ name, metadata, spec, want string }
	configs := []struct {
		name, spec, inputs string
		pods               []podCase
	}{
		{"safe", "{" + pool + ", runtimeClassName: gvisor}", "", []podCase{
			{"a plain pod", "", "", pool + ", runtimeClassName: gvisor"},
			{"another runtime class", "", "runtimeClassName: kata", pool + ", runtimeClassName: kata"},
			{"a DaemonSet's pod", ownedBy("DaemonSet", "agent"), "", ""},
			{"a bound pod", "", "nodeName: n1", "nodeName: n1"},
			{"a mirror pod", "annotations: {kubernetes.io/config.mirror: x}", "nodeName: n1", "nodeName: n1"},
			{"a resource claim", "", "nodeSelector: {pool: b}, resourceClaims: [{name: c, resourceClaimName: c}]",
				"nodeSelector: {pool: b}, resourceClaims: [{name: c, resourceClaimName: c}], runtimeClassName: gvisor"},
		}},
		{"tolerations", "{tolerations: [{key: a}]}", "", []podCase{
			{"300 seconds of its own", "", "tolerations: [{key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300}, {operator: Exists}]",
				"tolerations: [{key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300}, {operator: Exists}, {key: a}]"},
			{"a long time", "", "tolerations: [{key: b, effect: NoExecute, tolerationSeconds: 9000000000000000}]",
				"tolerations: [{key: b, effect: NoExecute, tolerationSeconds: 9000000000000000}, {key: a}]"},
			{"a time that cannot be written back", "", "tolerations: [{key: b, effect: NoExecute, tolerationSeconds: 9223372036854775807}]",
				"tolerations: [{key: b, effect: NoExecute, tolerationSeconds: 9223372036854775807}]"},
		}},
		{"agents", "{" + pool + ", tolerations: [{key: a}], remove: {nodeLabels: [old]}, rules: [{include: [{name: named}], nodeSelector: {disk: ssd}}], " +
			"accept: [{code: daemonset-narrowed, include: [{podLabelSelector: accepted}]}]}", "", []podCase{
			{"held", "", "nodeSelector: {pool: a, old: a}, " + agent, "nodeSelector: {pool: a, old: a}, tolerations: [{key: a}], " + agent},
			{"singled out", "name: named", agent, "nodeSelector: {disk: ssd}, tolerations: [{key: a}], " + agent},
			{"accepted", "labels: {accepted: a}", agent, pool + ", tolerations: [{key: a}], " + agent},
		}},
		{"own-terms", "{onConflict: fail, " + terms("") + "}", "", []podCase{
			{"the workload's selector", "labels: {app: web, version: '2'}", terms(", labelSelector: {matchLabels: {app: web}}"), terms(", labelSelector: {matchLabels: {app: web}}")},
			{"an expression", "labels: {app: web}", terms(", labelSelector: {matchExpressions: [{key: app, operator: Exists}]}"),
				terms(", labelSelector: {matchExpressions: [{key: app, operator: Exists}]}")},
		}},
		{"owners", "{" + pool + ", exclude: [{kind: Rollout, name: canary}, {kind: Job, name: load-20260101}, {kind: Runner2}]}",
			fmt.Sprintf(optedOut+optedOut+optedOut, "here", "owners", "anywhere", "", "elsewhere", "other"), []podCase{
				{"opted out", ownedBy("ReplicaSet", "here-5d8"), "", ""},
				{"opted out in no namespace", ownedBy("ReplicaSet", "anywhere-5d8"), "", ""},
				{"opted out in another namespace", ownedBy("ReplicaSet", "elsewhere-5d8"), "", pool},
				{"a longer name", ownedBy("ReplicaSet", "here-too-5d8"), "", pool},
				{"another kind", ownedBy("StatefulSet", "here"), "", pool},
				{"a Rollout", ownedBy("ReplicaSet", "canary-7c9"), "", ""},
				{"a Job with a date", ownedBy("Job", "load-20260101"), "", ""},
				{"an operator's pod", ownedBy("Runner2", "x"), "", ""},
			}},
		{"nothing", "{migrate: {nodename: false}}", "", []podCase{{"a plain pod", "", "", ""}}},
		{"nothing-to-fail", "{migrate: {nodename: false}, onConflict: fail}", "", []podCase{{"a plain pod", "", "", ""}}},
		{"claims", "{}", withClaim, []podCase{
			{"a volume on the node", ownedBy("StatefulSet", "db"), "nodeSelector: {nodename: worker1}", "nodeSelector: {nodename: worker1}"},
			{"another workload", ownedBy("StatefulSet", "web"), "nodeSelector: {nodename: worker1}", "nodeSelector: {nodetype: worker}"},
		}},
		{"text", "{rules: [{name: " + odd + ", schedulerName: " + odd + `, include: [{image: 'a@b\.c''"'}], nodeSelector: {example.com/a: ''}}]}`, "", []podCase{
			{"matched", "", `containers: [{name: a, image: 'a@b.c''"'}]`, `containers: [{name: a, image: 'a@b.c''"'}], nodeSelector: {example.com/a: ''}, schedulerName: ` + odd},
			{"not matched", "", "", ""},
		}},
	}

	s, c := newSandbox(t), startAdmissionCluster(t)
	for _, config := range configs {
		c.createNamespace(t, config.name, map[string]string{policyLabel: config.name})
		c.install(t, s.export(t, "An odd/name: "+config.name, config.spec, config.inputs), config.name, strictly)
	}
	s.with(c.kubeconfigVariable()).run(t, t.TempDir(), "kubectl label namespace kube-system "+policyLabel+"=safe")
	c.createNamespace(t, "strict", map[string]string{policyLabel: "strict"})
	c.install(t, s.export(t, "strict", "{onConflict: fail, "+pool+", priorityClassName: high}", ""), "strict", nil)
	limits := installLimits(t, s, c)
	c.awaitPolicies(t, "first")

	expect := func(t *testing.T, namespace string, pod, want corev1.Pod) {
		t.Helper()
		got, err := c.admit(t, namespace, pod)
		require.NoError(t, err)
		want, err = c.admit(t, "default", want)
		require.NoError(t, err)
		assert.Equal(t, specText(t, want), specText(t, got))
	}
	for _, config := range configs {
		for _, pod := range config.pods {
			t.Run(config.name+"/"+pod.name, func(t *testing.T) {
				expect(t, config.name, podWith(t, pod.metadata, pod.spec), podWith(t, pod.metadata, pod.want))
			})
		}
	}
	t.Run("kube-system", func(t *testing.T) { expect(t, "kube-system", podWith(t, "", ""), podWith(t, "", "")) })

	for name, config := range limits {
		t.Run("limits/"+name, func(t *testing.T) {
			pod := demandingPod(t)
			placed, _, err := fn.Transform([]byte(marshal(t, pod)), []byte(config))
			require.NoError(t, err)
			expect(t, name, pod, fromJSON[corev1.Pod](t, string(placed)))
		})
	}

	t.Run("a new export disarms the old validating policy", func(t *testing.T) {
		pod := podWith(t, "", "nodeSelector: {pool: old}, priorityClassName: low")
		_, err := c.admit(t, "strict", pod)
		require.ErrorContains(t, err, "the pod conflicts with the scheduling config on the node label pool, priorityClassName;")

		c.install(t, s.export(t, "strict", "{nodeSelector: {pool: new}}", ""), "strict", nil)
		c.awaitPolicies(t, "second")
		expect(t, "strict", pod, podWith(t, "", "nodeSelector: {pool: new}, priorityClassName: low"))
	})
}

// repeat joins count copies of a text, with the number of each in place of "#".
func repeat(count int, text string) string {
	var parts []string
	for i := range count {
		parts = append(parts, strings.ReplaceAll(text, "#", strconv.Itoa(i)))
	}
	return strings.Join(parts, ", ")
}

func requiredTerms(terms string) string {
	return "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [" + terms + "]}}}"
}

// demandingPod has more of its own than most, is in conflict with each config, and keeps data on its node.
func demandingPod(t testing.TB) corev1.Pod {
	return podWith(t, "labels: {app: web}", "nodeSelector: {k0: old, nodename: worker1}, tolerations: ["+repeat(10, "{key: t#}")+"], "+
		requiredTerms(repeat(4, "{matchExpressions: [{key: zone, operator: In, values: [a, b, c]}, {key: own#, operator: Exists}, {key: size, operator: Gt, values: ['#']}]}"))+
		", volumes: [{name: v, hostPath: {path: /data}}], containers: [{name: app, image: app, volumeMounts: [{name: v, mountPath: /v}]}]")
}

// installLimits installs the largest config of each sort that is not refused, and returns them by their namespaces.
func installLimits(t *testing.T, s sandbox, c *cluster) map[string]string {
	t.Helper()
	in := func(key string, values int) string {
		return "{key: " + key + ", operator: In, values: [" + repeat(values, "v#") + "]}"
	}
	configs := map[string]string{}
	for name, spec := range map[string]func(n int) string{
		"labels": func(n int) string { return "nodeSelector: {" + repeat(n, "k#: a") + "}" },
		"values": func(n int) string { return requiredTerms("{matchExpressions: [" + in("k0", n) + "]}") },
		"terms": func(n int) string {
			return requiredTerms(repeat(n, "{matchExpressions: ["+in("a#", 10)+", "+in("b", 10)+", "+in("c", 10)+"]}"))
		},
		"rules": func(n int) string {
			return "rules: [" + repeat(n, "{include: [{name: pod|#}], nodeSelector: {k0: v#}, tolerations: [{key: k#}]}") + "]"
		},
		"preferred": func(n int) string {
			return "affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [" +
				repeat(n, "{weight: 1, preference: {matchExpressions: ["+in("a#", 5)+", "+in("b", 5)+"]}}") + "]}, " +
				"podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [" + repeat(n, "{topologyKey: zone, labelSelector: {matchLabels: {app: a#}}}") + "]}}"
		},
		"mappings": func(n int) string {
			return "migrate: {labels: [" + repeat(n, "{from: k#, to: l#, values: {old: new}}") + "]}"
		},
	} {
		largest := sort.Search(512, func(n int) bool { return s.tryExport(t, name, "{"+spec(n+1)+"}", "").exitCode != 0 })
		t.Logf("%s: up to %d", name, largest)
		require.Greater(t, largest, 10, name)
		configs[name] = configText(t, name, fromYAML[any](t, "{"+spec(largest)+"}"))
		c.createNamespace(t, name, map[string]string{policyLabel: name})
		c.install(t, s.export(t, name, "{"+spec(largest)+"}", ""), name, strictly)
	}
	return configs
}

// BenchmarkAdmission times the dry run of a pod under no policy, a policy of one line, and that of the example.
// The three take turns, so that they meet the same load.
func BenchmarkAdmission(b *testing.B) {
	c := startAdmissionCluster(b)
	namespaces := []string{"none", "one-line", "example"}
	for _, name := range namespaces {
		c.createNamespace(b, name, map[string]string{policyLabel: name, "example.com/use": "ci"})
	}
	example, err := os.ReadFile("../examples/admission/expected.yaml")
	require.NoError(b, err)
	c.install(b, string(example), "example", strictly)
	c.install(b, fmt.Sprintf(oneLinePolicy, "one-line", "one-line"), "one-line", nil)
	c.awaitPolicies(b, "ready")

	pod := workload{kind: "Deployment", name: "web", template: corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{"app": "web"}},
		Spec:       podWith(b, "", "nodeSelector: {kubernetes.io/os: linux}, tolerations: [{key: a}]").Spec,
	}}.pod()
	spent := map[string]time.Duration{}
	for b.Loop() {
		for _, namespace := range namespaces {
			start := time.Now()
			admitted, err := c.admit(b, namespace, pod)
			spent[namespace] += time.Since(start)
			require.NoError(b, err)
			require.Equal(b, namespace == "none", maps.Equal(pod.Spec.NodeSelector, admitted.Spec.NodeSelector))
		}
	}
	b.ReportMetric(0, "ns/op")
	for _, namespace := range namespaces {
		b.ReportMetric(spent[namespace].Seconds()*1000/float64(b.N), namespace+"-ms")
	}
	b.ReportMetric(float64(spent["example"])/float64(spent["one-line"]), "example/one-line")
}
