package resource

import (
	"cmp"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/place"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
	"github.com/setscheduling/set-scheduling/fn/internal/target"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// findBases finds the resources that the pods may get fields from: in a kustomize build first, and then around it.
func (w *workload) findBases(query target.Query) []*target.BaseResource {
	setting := place.Setting{IsReferred: true}
	for setting.Inputs = w.job.Inputs; setting.Inputs != nil && !w.job.IsReferred; setting.Inputs = setting.Inputs.Outer {
		sortedBy := target.Query{Kind: query.Kind, Key: query.Key}
		index := workspace.Index(setting.Inputs, sortedBy, func() map[target.Query][]*target.BaseResource { return w.index(sortedBy, setting) })
		if found := index[query]; len(found) > 0 {
			return found
		}
	}
	return nil
}

// index has the answer to each query of a kind and a key.
func (w *workload) index(by target.Query, setting place.Setting) map[target.Query][]*target.BaseResource {
	index := map[target.Query][]*target.BaseResource{}
	for _, resource := range setting.Inputs.OfKind(by.Kind) {
		if by.Key != "" && !sites.IsOn(resource.Root, by.Key) {
			continue
		}
		other := &target.BaseResource{Input: resource.Root, Template: resource.Template, IsPatch: setting.Inputs.IsPatch(resource)}
		// Its findings and faults are reported when its own turn comes.
		other.Versions = sync.OnceValues(func() (before, after *yamltree.Node) {
			return w.Undone(resource, setting), cmp.Or(w.Place(resource, setting).Root, resource.Root)
		})
		namespace := cmp.Or(resource.ID().Namespace, metav1.NamespaceDefault)
		for _, value := range append(target.Names(other.Template, other.Input, by.Key), "") {
			for _, namespace := range []string{"", namespace} {
				query := target.Query{Kind: by.Kind, Key: by.Key, Value: value, Namespace: namespace}
				index[query] = append(index[query], other)
			}
		}
	}
	return index
}
