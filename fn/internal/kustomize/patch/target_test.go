package patch_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/setscheduling/set-scheduling/fn/internal/kustomize/patch"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

func TestWhatATargetSelects(t *testing.T) {
	resource, err := yamltree.Parse("{apiVersion: apps/v1, kind: Deployment, metadata: {name: api, labels: {tier: web}, annotations: {team: a}}}")
	require.NoError(t, err)
	for text, want := range map[string]bool{
		"{}": true,
		"{group: apps, version: v1, kind: Deployment, name: api}": true,
		"{kind: Deployment|StatefulSet, name: a.*}":               true,
		"{name: ap}":                              false,
		"{group: batch}":                          false,
		"{namespace: default}":                    true,
		"{namespace: shop}":                       false,
		"{labelSelector: 'tier in (web, cache)'}": true,
		"{labelSelector: team=a}":                 false,
		"{annotationSelector: team=a}":            true,
		"{name: '('}":                             false,
		"{labelSelector: '=='}":                   false,
		"{kind: [Deployment]}":                    false,
	} {
		target, err := yamltree.Parse(text)
		require.NoError(t, err)
		assert.Equal(t, want, patch.Selector(target.Root)(resource.Root), text)
	}
}
