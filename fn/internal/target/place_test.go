package target_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
	"github.com/setscheduling/set-scheduling/fn/internal/target"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/mask"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// placeIn returns the place at "spec" in a document, and the document's data.
func placeIn(t *testing.T, text string, pod sites.PodEntry) (target.Place, *yamltree.Node) {
	t.Helper()
	template, fault := mask.Parse(text)
	require.Nil(t, fault)
	pod.Path = "spec"
	resource := &target.Resource{Input: template.Root, Template: template, Entry: &sites.Entry{Pods: []sites.PodEntry{pod}}}
	site := resource.Entry.Find(resource.Input).Sites[0]
	place := target.AmongLevels(target.NewObject(site, target.NewSpellings(nil, nil)), target.Siblings{Unedited: resource.Input})
	return target.InTemplate(place, resource.Facts(site), schedule.Migrations{}), resource.Input
}

func TestAPlaceWritesWhereItReads(t *testing.T) {
	linux := yamltree.NewMapping().Set("nodeSelector", yamltree.Strings("os", "linux"))
	for name, c := range map[string]struct {
		pod        sites.PodEntry
		text, want string
	}{
		"a PodSpec":         {sites.PodEntry{}, "spec: {nodeSelector: {os: linux}}", "{nodeSelector: {os: linux, pool: a}}"},
		"a moved field":     {sites.PodEntry{Moved: map[string]string{"nodeSelector": "at.labels"}}, "spec: {a: b}", "{a: b, at: {labels: {pool: a}}}"},
		"a default is kept": {sites.PodEntry{Implied: linux}, "spec: {a: b}", "{a: b, nodeSelector: {os: linux, pool: a}}"},
		"a seed":            {sites.PodEntry{Create: "pod", Seed: yamltree.Strings("name", "x")}, "spec: {a: b}", "{a: b, pod: {name: x, nodeSelector: {pool: a}}}"},
	} {
		place, root := placeIn(t, c.text, c.pod)
		before, faults := place.Read(root)
		require.Empty(t, faults, name)
		after := schedule.Placement{NodeSelector: map[string]string{"pool": "a"}}
		for key, value := range before.NodeSelector {
			after.NodeSelector[key] = value
		}
		edit, err := place.Write(root, &before, &after)
		require.NoError(t, err, name)
		assert.Equal(t, c.want, yamledit.Inline(edit.Value), name)
		assert.Equal(t, after, place.Whole(edit.ApplyTo(root, &yamltree.Draft{})), name)
	}
}

func TestWhatAPlaceCannotTakeIsData(t *testing.T) {
	place, root := placeIn(t, "spec: {a: b}", sites.PodEntry{Fields: []string{"nodeAffinity"}})
	abilities := place.Abilities(root)
	assert.True(t, abilities.SelectorAsAffinity)
	assert.Equal(t, schedule.AllFields&^schedule.NodeAffinity, abilities.Gaps[0].Fields)

	place, root = placeIn(t, "spec:\n  tolerations: {{ .t }}\n  nodeSelector:\n    zone: {{ .z }}\n", sites.PodEntry{})
	hidden := place.Abilities(root).Hidden
	assert.Equal(t, schedule.Tolerations.Set(), hidden.Fields)
	assert.Equal(t, []string{"zone"}, hidden.Labels)
	_, faults := place.Read(root)
	assert.Empty(t, faults)
}
