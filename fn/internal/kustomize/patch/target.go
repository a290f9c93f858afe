package patch

import (
	"cmp"

	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/resid"

	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/decode"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Selector returns the test of a resource that kustomize makes of a target. One that is not valid matches none.
func Selector(target *yamltree.Node) func(resource *yamltree.Node) bool {
	var selector types.Selector
	faults := decode.Into(target, &selector, decode.Lenient)
	patterns, err := types.NewSelectorRegex(&selector)
	isValid := len(faults) == 0 && err == nil
	return func(resource *yamltree.Node) bool {
		header, metadata := krm.HeaderOf(resource), resource.Get("metadata")
		group, version := header.GroupVersion()
		return isValid && patterns.MatchGvk(resid.Gvk{Group: group, Version: version, Kind: header.Kind}) &&
			patterns.MatchName(metadata.Get("name").Text()) &&
			patterns.MatchNamespace(cmp.Or(metadata.Get("namespace").Text(), resid.DefaultNamespace)) &&
			hasLabels(metadata.Get("labels"), selector.LabelSelector) &&
			hasLabels(metadata.Get("annotations"), selector.AnnotationSelector)
	}
}

func hasLabels(mapping *yamltree.Node, selector string) bool {
	set := labels.Set{}
	for key, value := range mapping.Entries() {
		set[key.Value] = value.Text()
	}
	parsed, err := labels.Parse(selector)
	return err == nil && parsed.Matches(set)
}
