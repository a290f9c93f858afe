package track_test

import (
	"cmp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/setscheduling/set-scheduling/fn/internal/track"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

func parse(t *testing.T, text string) *yamltree.Node {
	t.Helper()
	document, err := yamltree.Parse(text)
	require.NoError(t, err)
	return document.Root
}

func TestUndoLeavesWhatAPersonDidSince(t *testing.T) {
	const terms = "affinity.nodeSelectorTerms"
	for _, c := range []struct{ name, field, was, now, edited, want string }{
		{name: "a label", field: "nodeSelector", was: "{a: old}", now: "{a: new, b: new}"},
		{name: "a name", field: "schedulerName", was: "old", now: "new"},
		{name: "a new list", field: "tolerations", was: "null", now: "[{key: a}]"},
		{name: "an entry returns to its place", field: "tolerations", was: "[{key: a}, {key: b}]", now: "[{key: b}, {key: c}]"},
		{name: "a replaced entry", field: "tolerations", was: "[{key: a, tolerationSeconds: 1}]", now: "[{key: a, tolerationSeconds: 2}]"},
		{name: "a label that was changed since", field: "nodeSelector", was: "{a: old}", now: "{a: new, b: new}", edited: "{a: mine, b: new}", want: "{a: mine}"},
		{name: "a name that was changed since", field: "schedulerName", was: "old", now: "new", edited: "mine", want: "mine"},
		{name: "an entry that was added since", field: "tolerations", was: "null", now: "[{key: a}]", edited: "[{key: a}, {key: b}]", want: "[{key: b}]"},
		{name: "a toleration that was put back in another spelling", field: "tolerations", was: "[{key: a, value: b}]", now: "null",
			edited: "[{key: a, operator: Equal, value: b, tolerationSeconds: 5}]", want: "[{key: a, operator: Equal, value: b, tolerationSeconds: 5}]"},
		{name: "a requirement that was added since", field: terms, was: "[{matchExpressions: [{key: a}]}]", now: "[{matchExpressions: [{key: a}, {key: b}]}]",
			edited: "[{matchExpressions: [{key: a}, {key: b}, {key: c}]}]", want: "[{matchExpressions: [{key: a}, {key: c}]}]"},
	} {
		t.Run(c.name, func(t *testing.T) {
			path := yamltree.Path{}.Child("spec", c.field)
			if c.field == terms {
				path = yamltree.Path{}.Child("spec", "affinity", "nodeSelectorTerms")
			}
			value := func(text string) *yamltree.Node { return parse(t, "v: "+text).Get("v") }
			stored := track.Record{Pods: []track.PodChanges{{At: "spec", Changes: track.Diff(c.field, value(c.was), value(c.now))}}}
			record, err := track.Parse(stored.String())
			require.NoError(t, err)

			root := parse(t, "spec: {}").With(path, value(cmp.Or(c.edited, c.now)))
			undone, found := record.Pods[0].Undo(root)
			require.True(t, found)
			got := cmp.Or(undone.At(path), value("null"))
			assert.Equal(t, yamledit.JSON(value(cmp.Or(c.want, c.was))), yamledit.JSON(got))
		})
	}
}

func TestAPointerFindsItsPodAgain(t *testing.T) {
	root := parse(t, "spec: {groups: [{name: a/b, pod: {nodeName: x}}, {pod: {}}]}")
	groups := yamltree.Path{}.Child("spec", "groups")
	named := track.Pointer(root, groups.Item(0).Child("pod"))
	assert.Equal(t, "spec/groups/[name=a~1b]/pod", named)
	assert.Equal(t, "spec/groups/[1]/pod", track.Pointer(root, groups.Item(1).Child("pod")))

	pod := track.PodChanges{At: named, Changes: track.Diff("nodeName", nil, yamltree.String("x"))}
	undone, found := pod.Undo(parse(t, "spec: {groups: [{name: c}, {name: a/b, pod: {nodeName: x}}]}"))
	require.True(t, found)
	assert.True(t, undone.At(groups.Item(1).Child("pod")).IsEmpty())
	_, found = pod.Undo(parse(t, "spec: {groups: []}"))
	assert.False(t, found)
}

func TestADamagedRecordNamesItsCause(t *testing.T) {
	for text, cause := range map[string]string{
		`v: 1`:                                "no JSON",
		`{"pods": []}`:                        "no version",
		`{"v": 2}`:                            "newer set-scheduling",
		`{"v": 1, "pods": [{"changes": []}]}`: "pods[0] has no at",
		`{"v": 1, "pods": [{"at": "a", "b": 1}]}`:                      "unknown field",
		`{"v": 1, "pods": [{"at": "a", "changes": [{"field": "b"}]}]}`: "pods[0].changes[0]",
	} {
		_, err := track.Parse(text)
		assert.ErrorContains(t, err, cause, text)
	}
}

// FuzzRecord checks that a record which is accepted can be stored again, and undone on any pod.
func FuzzRecord(f *testing.F) {
	const pod = `{"spec": {"nodeSelector": {"a": "b"}, "tolerations": [{"key": "a"}], "x": {"nodeSelectorTerms": [{"matchFields": [{"key": "a"}]}]}}}`
	for _, change := range []string{
		`{"field": "nodeSelector", "key": "a", "was": null, "now": "b"}`,
		`{"field": "tolerations", "index": 3, "twin": true, "was": {"key": "b"}}, {"field": "tolerations", "now": {"key": "a"}}`,
		`{"field": "x.nodeSelectorTerms", "was": [{}], "now": [{"matchFields": [{"key": "a"}, {"key": "b"}]}]}`,
		`{"field": "nodeSelector", "made": {"a": "b"}}`,
	} {
		f.Add(`{"v": 1, "pods": [{"at": "spec", "changes": [`+change+`]}]}`, pod)
	}
	f.Fuzz(func(t *testing.T, text, resource string) {
		record, err := track.Parse(text)
		if err != nil {
			return
		}
		again, err := track.Parse(record.String())
		require.NoError(t, err)
		require.Equal(t, record.String(), again.String())

		document, err := yamltree.Parse(resource)
		if err != nil || !document.Root.IsMapping() {
			return
		}
		before := yamledit.JSON(document.Root)
		for _, pod := range record.Pods {
			undone, _ := pod.Undo(document.Root)
			require.NotEmpty(t, yamledit.JSON(undone))
		}
		require.Equal(t, before, yamledit.JSON(document.Root), "undoing modified its argument")
	})
}
