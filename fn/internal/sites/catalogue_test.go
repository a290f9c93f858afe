package sites

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/setscheduling/set-scheduling/fn/internal/catalog"
)

func entriesFrom(t *testing.T, text string) []Entry {
	t.Helper()
	entries, err := catalog.Parse[Entry](text)
	require.NoError(t, err)
	return entries
}

func TestBuiltInEntriesAreValid(t *testing.T) {
	all, err := catalog.Parse[Entry](catalogueText)
	require.NoError(t, err)
	byKind := NewCatalogue(nil)
	for kind, entries := range NewCatalogue(all).custom {
		require.Equal(t, Format(valuesOf(entries)), Format(valuesOf(byKind.ByKind(kind))), "reading one kind gives what reading all does")
	}
	require.NoError(t, byKind.Err())
	for i, entry := range all {
		assert.Empty(t, faultsOf(t, Format([]Entry{entry})), entry.Kind)
		for _, earlier := range all[:i] {
			overlap := len(entry.Versions) == 0 || len(earlier.Versions) == 0 ||
				slices.ContainsFunc(entry.Versions, func(version string) bool { return slices.Contains(earlier.Versions, version) })
			assert.False(t, overlap && earlier.Group == entry.Group && earlier.Kind == entry.Kind, "%s.%s is given twice", entry.Kind, entry.Group)
		}
		for i, pod := range entry.Pods {
			assert.True(t, i == 0 || pod.Component != "", "%s has several pods, so %s needs a component", entry.Kind, pod.Path)
		}
	}
}

func TestLookup(t *testing.T) {
	catalogue := NewCatalogue(entriesFrom(t, `
- {group: example.com, kind: Job, pods: [{path: spec.runner}]}
- {group: ray.io, kind: RayCluster, versions: [v2], pods: [{path: spec.head}]}
- {group: keda.sh, kind: ScaledJob, pods: []}
`))
	for _, test := range []struct {
		name, group, version, kind string
		// paths is nil for an unknown kind.
		paths []string
	}{
		{"core group", "", "v1", "Pod", []string{"spec"}},
		{"retired group", "extensions", "v1beta1", "DaemonSet", []string{"spec.template.spec"}},
		{"same name in another group", "example.org", "v1", "Deployment", nil},
		{"no workload", "", "v1", "Service", nil},
		{"look-alike", "karpenter.sh", "v1", "NodePool", []string{}},
		{"by version", "tekton.dev", "v1beta1", "PipelineRun", []string{"spec", "spec.taskRunSpecs[].taskPodTemplate"}},
		{"by another version", "tekton.dev", "v1", "PipelineRun", []string{"spec", "spec.taskRunSpecs[].podTemplate"}},
		{"custom kind", "example.com", "v1", "Job", []string{"spec.runner"}},
		{"custom kind leaves its namesake", "batch", "v1", "Job", []string{"spec.template.spec"}},
		{"custom entry replaces", "ray.io", "v2", "RayCluster", []string{"spec.head"}},
		{"custom entry replaces every version", "ray.io", "v1", "RayCluster", nil},
		{"custom entry turns a kind off", "keda.sh", "v1alpha1", "ScaledJob", []string{}},
	} {
		t.Run(test.name, func(t *testing.T) {
			var paths []string
			if entry := catalogue.Lookup(test.group, test.version, test.kind); entry != nil {
				paths = []string{}
				for _, pod := range entry.Pods {
					paths = append(paths, pod.Path)
				}
			}
			assert.Equal(t, test.paths, paths)
		})
	}
}

func TestByKindListsEachGroupOnce(t *testing.T) {
	var places []string
	for _, entry := range NewCatalogue(entriesFrom(t, `[{group: apps.kruise.io, kind: DaemonSet, pods: [{path: own}]}]`)).ByKind("DaemonSet") {
		places = append(places, entry.Group+" "+entry.Pods[0].Path)
	}
	assert.Equal(t, []string{"apps.kruise.io own", "apps spec.template.spec", "extensions spec.template.spec"}, places)
}

func TestMalformedCatalogueIsAnError(t *testing.T) {
	_, err := catalog.Parse[Entry](`[{kind: Grid, pods: [{paht: spec}]}]`)
	assert.ErrorContains(t, err, "[0].pods[0].paht: unknown field")
}

func BenchmarkReadCatalogue(b *testing.B) {
	for b.Loop() {
		_, err := catalog.Parse[Entry](catalogueText)
		require.NoError(b, err)
	}
}

func valuesOf(entries []*Entry) (values []Entry) {
	for _, entry := range entries {
		values = append(values, *entry)
	}
	return values
}
