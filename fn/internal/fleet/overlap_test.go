package fleet

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/yaml"

	"github.com/setscheduling/set-scheduling/fn/internal/explain"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
)

func TestOverlap(t *testing.T) {
	workload := func(kind, namespace, name string, podLabels labels.Set) *explain.Explanation {
		return &explain.Explanation{Resource: finding.Resource{Kind: kind, Name: name}, Namespace: namespace, Pods: &explain.Pods{Labels: podLabels}}
	}
	own := workload("Deployment", "", "db", labels.Set{"app": "db", "role": "server"})
	job := func(namespace string, podLabels labels.Set) *explain.Explanation {
		return workload("Job", namespace, "setup", podLabels)
	}
	db := labels.Set{"app": "db"}
	const byApp = "labelSelector: {matchLabels: {app: db}}, "
	for _, test := range []struct {
		name, term string
		other      *explain.Explanation
		overlaps   bool
	}{
		{"the same labels", byApp, job("", db), true},
		{"more labels", byApp, job("", labels.Set{"app": "db", "step": "setup"}), true},
		{"other labels", byApp, job("", labels.Set{"app": "web"}), false},
		{"only some of the labels", "labelSelector: {matchLabels: {app: db, role: server}}", job("", db), false},
		{"an expression", "labelSelector: {matchExpressions: [{key: app, operator: Exists}]}", job("", labels.Set{"app": "web"}), true},
		{"a copy of itself", byApp, workload("Deployment", "default", "db", db), false},
		{"no namespace is default", byApp, job("default", db), true},
		{"another namespace", byApp, job("shop", db), false},
		{"a listed namespace", byApp + "namespaces: [shop]", job("shop", db), true},
		{"its own namespace is not listed", byApp + "namespaces: [shop]", job("", db), false},
		{"all namespaces", byApp + "namespaceSelector: {}", job("shop", db), true},
		{"matchLabelKeys tells them apart", byApp + "matchLabelKeys: [role]", job("", db), false},
		{"matchLabelKeys does not", byApp + "matchLabelKeys: [role]", job("", own.Pods.Labels), true},
		{"a key that the controller adds", byApp + "matchLabelKeys: [pod-template-hash]", job("", db), false},
		{"a key that the pod lacks", byApp + "matchLabelKeys: [track]", job("", db), true},
		{"mismatchLabelKeys spares it", byApp + "mismatchLabelKeys: [role]", job("", own.Pods.Labels), false},
		{"mismatchLabelKeys does not", byApp + "mismatchLabelKeys: [role]", job("", db), true},
	} {
		t.Run(test.name, func(t *testing.T) {
			var term corev1.PodAffinityTerm
			require.NoError(t, yaml.UnmarshalStrict([]byte("{topologyKey: rack, "+test.term+"}"), &term))
			own.Pods.Filled = []corev1.PodAffinityTerm{term}
			findings := overlaps([]*explain.Explanation{own, test.other})
			if !test.overlaps {
				assert.Empty(t, findings)
				return
			}
			require.Len(t, findings, 1)
			assert.Contains(t, findings[0].Message, "also matches the pods of Job/setup,")
		})
	}
}
