//go:build e2e

package e2e

import (
	"flag"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/setscheduling/set-scheduling/fn"
)

var (
	admissionSeed = flag.Uint64("admission-seed", 0, "the seed of the first random config for admission policies")
	admissionPods = flag.Int("admission-pods", 25, "how many random pods each of those configs gets")
)

// trial is a random config whose policy is in force in two namespaces.
type trial struct {
	admissionDice
	name, config, export string
	namespaces           []corev1.Namespace
}

func configText(t testing.TB, name string, spec any) string {
	t.Helper()
	return fmt.Sprintf(`{"apiVersion": "set-scheduling.fn/v1", "kind": "SetScheduling", "metadata": {"name": %q}, "spec": %s}`, name, marshal(t, spec))
}

func newTrial(t *testing.T, s sandbox, c *cluster, seed uint64) trial {
	t.Helper()
	tr := trial{admissionDice: newAdmissionDice(seed), name: "c" + strconv.FormatUint(seed, 10)}
	for isValid := false; !isValid; {
		tr.config = configText(t, tr.name, tr.admissionDice.config())
		_, _, err := fn.Transform(nil, []byte(tr.config))
		isValid = err == nil
	}
	dir := t.TempDir()
	write(t, dir, "config.json", tr.config)
	tr.export = s.run(t, dir, "set-scheduling admission --kube-version 1.34 --config config.json")
	for level, team := range []string{"red", "blue"} {
		labels := map[string]string{policyLabel: tr.name, "team": team, "level": strconv.Itoa(level + 1)}
		tr.namespaces = append(tr.namespaces, c.createNamespace(t, tr.name+"-"+team, labels))
	}
	return tr
}

// These tell two sorts of the finding "protected" apart.
const agentHeld, deviceHeld = "is a node agent", "the pod requests"

// verdict is what is to become of a pod.
type verdict struct {
	config   string
	workload workload
	// placed is the workload as the function leaves it, and want its pod as the API server would store that without a policy.
	placed workload
	want   string
	// isDenied is set for a conflict under onConflict: fail.
	isDenied bool
	// isSpared is set for a critical pod with a hostPath that the function does not have to hold on its nodes. A policy holds it
	// without asking whether the config would narrow it, so TestAdmissionCases has that case.
	isSpared bool
	codes    []string
}

func (tr trial) judge(t *testing.T, c *cluster) verdict {
	t.Helper()
	namespace := pick(tr.dice, tr.namespaces...)
	w := tr.workload()
	w.namespace = namespace.Name
	v := verdict{config: tr.config, workload: w, placed: w}

	manifest, path := w.manifest()
	output, findings, err := fn.Transform([]byte(marshal(t, manifest)+"\n---\n"+marshal(t, namespace)), []byte(tr.config))
	for _, f := range findings {
		v.codes = append(v.codes, f.Code)
		for _, harm := range []string{agentHeld, deviceHeld} {
			if strings.Contains(f.Message, harm) {
				v.codes = append(v.codes, harm)
			}
		}
	}
	own := w.template.Spec
	isAgent := w.kind == "Pod" && own.PriorityClassName == "system-node-critical" && len(own.Containers[0].VolumeMounts) > 0
	v.isSpared = isAgent && !slices.Contains(v.codes, agentHeld)
	if err != nil {
		// A migration can contradict a pod whatever onConflict says. The policy then leaves it whole.
		require.Contains(t, v.codes, "conflict", err)
		v.isDenied = strings.Contains(tr.config, `"onConflict":"fail"`)
	} else {
		spec, _, err := unstructured.NestedMap(fromJSON[map[string]any](t, documents(t, "---\n"+string(output))[0]), path...)
		require.NoError(t, err)
		v.placed.template.Spec = fromJSON[corev1.PodSpec](t, marshal(t, spec))
	}
	if own.RuntimeClassName != nil {
		v.placed.template.Spec.RuntimeClassName = own.RuntimeClassName // A policy never replaces it.
	}
	stored, err := c.admit(t, "default", v.placed.pod())
	require.NoError(t, err, "%s\n%s", tr.config, marshal(t, manifest))
	v.want = specText(t, stored)
	return v
}

func specText(t testing.TB, pod corev1.Pod) string {
	t.Helper()
	text, err := yaml.Marshal(map[string]any{"annotations": pod.Annotations, "spec": pod.Spec})
	require.NoError(t, err)
	return string(text)
}

func (v verdict) check(t *testing.T, c *cluster, what string, w workload) {
	t.Helper()
	got, err := c.admit(t, w.namespace, w.pod())
	context := fmt.Sprintf("%s\nconfig: %s\npod: %s\nfindings: %s", what, v.config, marshal(t, w.pod()), v.codes)
	if v.isDenied {
		assert.ErrorContains(t, err, "the pod conflicts with the scheduling config on", context)
	} else if assert.NoError(t, err, context) {
		assert.Equal(t, v.want, specText(t, got), context)
	}
}

func startAdmissionCluster(t testing.TB) *cluster {
	t.Helper()
	c := startCluster(t, "Priority", "RuntimeClass")
	for i, name := range priorityClasses {
		policy := []corev1.PreemptionPolicy{corev1.PreemptNever, corev1.PreemptLowerPriority}[i]
		c.create(t, "/apis/scheduling.k8s.io/v1/priorityclasses", fmt.Sprintf(`{"metadata": {"name": %q}, "value": %d, "preemptionPolicy": %q}`, name, i+1, policy))
	}
	for i, name := range runtimeClasses {
		c.create(t, "/apis/node.k8s.io/v1/runtimeclasses", fmt.Sprintf(`{"metadata": {"name": %q}, "handler": "x", "overhead": {"podFixed": {"cpu": %d}}}`, name, i+1))
	}
	// The API server makes its own classes a little after it has started, and knows of any only once it has read them back.
	for _, name := range append([]string{"system-node-critical", "system-cluster-critical"}, priorityClasses...) {
		c.waitFor(t, "the priority class "+name, func() error {
			_, err := c.admit(t, "default", constraints{PriorityClassName: name}.pod("probe"))
			return err
		})
	}
	return c
}

func inParallel[T any](items []T, do func(T)) {
	var workers sync.WaitGroup
	for chunk := range slices.Chunk(items, len(items)/4+1) {
		workers.Go(func() {
			for _, item := range chunk {
				do(item)
			}
		})
	}
	workers.Wait()
}

// An error in a policy's expression would pass for "no change", so the policies fail here where they would ignore it.
func TestAdmissionAgreesWithTheFunction(t *testing.T) {
	t.Parallel()
	const configs = 40
	s, c := newSandbox(t), startAdmissionCluster(t)
	var trials []trial
	var verdicts []verdict
	for i := range uint64(configs) {
		tr := newTrial(t, s, c, *admissionSeed+i)
		trials = append(trials, tr)
		for len(verdicts) < len(trials)**admissionPods {
			if v := tr.judge(t, c); !v.isSpared {
				verdicts = append(verdicts, v)
			}
		}
	}

	inParallel(trials, func(tr trial) { c.install(t, tr.export, tr.name, strictly) })
	c.awaitPolicies(t, "once")
	inParallel(verdicts, func(v verdict) {
		v.check(t, c, "as written", v.workload)
		if !reflect.DeepEqual(v.placed, v.workload) {
			v.check(t, c, "as placed by the function", v.placed)
		}
	})

	// To compile a policy again takes longer than all its pods, so most run a second time by way of a second binding.
	for i, tr := range trials {
		if i%10 == 0 {
			c.install(t, tr.export, tr.name, map[string]string{"failurePolicy": "Fail", "reinvocationPolicy": "IfNeeded"})
		} else {
			c.install(t, fmt.Sprintf(binding, tr.name+"-again", "set-scheduling-"+tr.name), tr.name, nil)
		}
	}
	c.awaitPolicies(t, "twice")
	inParallel(verdicts, func(v verdict) { v.check(t, c, "under reinvocation", v.workload) })

	seen := map[string]int{}
	for _, v := range verdicts {
		for _, code := range slices.Compact(slices.Sorted(slices.Values(v.codes))) {
			seen[code]++
		}
	}
	t.Logf("%d pairs, with these findings: %v", len(verdicts), seen)
	for _, code := range []string{
		"overridden", "kept", "conflict", "protected", "removed", "migrated", "not-migrated", "no-selector", "skipped", "node-local-data", agentHeld, deviceHeld,
	} {
		assert.GreaterOrEqual(t, seen[code], 5, "%s is too rare for the sample to show much", code)
	}
}
