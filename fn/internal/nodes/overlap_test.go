package nodes

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
)

func TestOverlap(t *testing.T) {
	workload := func(kind, namespace, name string, podLabels labels) PodGroup {
		return PodGroup{Resource: finding.Resource{Kind: kind, Namespace: namespace, Name: name}, Labels: podLabels}
	}
	own := workload("Deployment", "", "db", labels{"app": "db", "role": "server"})
	job := func(namespace string, podLabels labels) PodGroup {
		return workload("Job", namespace, "setup", podLabels)
	}
	db := labels{"app": "db"}
	const byApp = "labelSelector: {matchLabels: {app: db}}, "
	for _, test := range []struct {
		name, term string
		other      PodGroup
		overlaps   bool
	}{
		{"the same labels", byApp, job("", db), true},
		{"more labels", byApp, job("", labels{"app": "db", "step": "setup"}), true},
		{"other labels", byApp, job("", labels{"app": "web"}), false},
		{"only some of the labels", "labelSelector: {matchLabels: {app: db, role: server}}", job("", db), false},
		{"an expression", "labelSelector: {matchExpressions: [{key: app, operator: Exists}]}", job("", labels{"app": "web"}), true},
		{"a copy of itself", byApp, workload("Deployment", "default", "db", db), false},
		{"no namespace is default", byApp, job("default", db), true},
		{"another namespace", byApp, job("shop", db), false},
		{"a listed namespace", byApp + "namespaces: [shop]", job("shop", db), true},
		{"its own namespace is not listed", byApp + "namespaces: [shop]", job("", db), false},
		{"all namespaces", byApp + "namespaceSelector: {}", job("shop", db), true},
		{"matchLabelKeys tells them apart", byApp + "matchLabelKeys: [role]", job("", db), false},
		{"matchLabelKeys does not", byApp + "matchLabelKeys: [role]", job("", own.Labels), true},
		{"a key that the controller adds", byApp + "matchLabelKeys: [pod-template-hash]", job("", db), false},
		{"a key that the pod lacks", byApp + "matchLabelKeys: [track]", job("", db), true},
		{"mismatchLabelKeys spares it", byApp + "mismatchLabelKeys: [role]", job("", own.Labels), false},
		{"mismatchLabelKeys does not", byApp + "mismatchLabelKeys: [role]", job("", db), true},
	} {
		t.Run(test.name, func(t *testing.T) {
			var term corev1.PodAffinityTerm
			require.NoError(t, yaml.UnmarshalStrict([]byte("{topologyKey: rack, "+test.term+"}"), &term))
			own.Filled = []corev1.PodAffinityTerm{term}
			findings := Overlaps([]PodGroup{own, test.other})
			if !test.overlaps {
				assert.Empty(t, findings)
				return
			}
			require.Len(t, findings, 1)
			assert.Contains(t, findings[0].Message, "also matches the pods of Job/setup,")
		})
	}
}
