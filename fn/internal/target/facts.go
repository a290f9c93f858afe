package target

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/catalog"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Facts implements policy.Facts for a pod in a resource. It sees the resource as it came.
type Facts struct {
	resource *Resource
	site     sites.Site
}

// Facts returns the facts of the pod at a site.
func (r *Resource) Facts(site sites.Site) *Facts { return &Facts{resource: r, site: site} }

func (f *Facts) object() *yamltree.Node { return f.resource.Input.At(f.site.Object) }

// OSName implements policy.Facts. Only a whole PodSpec has the field.
func (f *Facts) OSName() string {
	name := f.object().Get("os", "name")
	if name == nil || layoutOf(f.site.Pod) != podSpecLayout || f.resource.Template.Opaque(name) {
		return ""
	}
	return name.Text()
}

func (f *Facts) osIsHidden() bool { return f.resource.Template.Opaque(f.object().Get("os")) }

// IsDaemon implements policy.Facts.
func (f *Facts) IsDaemon() bool {
	return f.site.Pod.IsDaemon(f.resource.Input) && !f.resource.Undecided("kind")
}

// labelsPath leads to the pod's labels. It is nil if only the operator knows them.
func (f *Facts) labelsPath() yamltree.Path {
	if f.site.Pod.Labels != "" {
		return f.site.Object.Child(catalog.Keys(f.site.Pod.Labels)...)
	}
	if metadata := f.site.Metadata(); metadata != nil {
		return metadata.Child("labels")
	}
	if entry := f.resource.Entry; entry != nil && entry.IsBuiltIn() {
		return metadataPath.Child("labels")
	}
	return nil
}

// ownPodsPath leads to the workload's selector or, if that selects every pod, to the pod's labels. It may be nil.
func (f *Facts) ownPodsPath() yamltree.Path {
	if f.site.Pod.Selector == "" {
		return f.labelsPath()
	}
	path := yamltree.Path{}.Child(catalog.Keys(f.site.Pod.Selector)...)
	input := f.resource.Input
	if selectsAll(input.At(path)) && !f.resource.Template.Decides(input, path, 0) {
		return f.labelsPath()
	}
	return path
}

func selectsAll(selector *yamltree.Node) bool {
	if selector.IsEmpty() {
		return true
	}
	others := selector.Set("matchLabels", nil).Set("matchExpressions", nil)
	return others.IsEmpty() && selector.Get("matchLabels").IsEmpty() && selector.Get("matchExpressions").IsEmpty()
}

func (f *Facts) ownPodsAreHidden() bool {
	path := f.ownPodsPath()
	return path != nil && f.resource.isHidden(path)
}

// OwnPods implements policy.Facts.
func (f *Facts) OwnPods() (*metav1.LabelSelector, error) {
	path := f.ownPodsPath()
	if path == nil {
		return nil, nil
	}
	written := f.resource.Input.At(path)
	selector := &metav1.LabelSelector{}
	var faults []Fault
	// A ReplicationController's selector is plain labels, as a pod's are.
	if isScalar(written.Get("matchLabels")) && isScalar(written.Get("matchExpressions")) {
		faults = decodeAt(path, written, schedule.WholePod, &selector.MatchLabels)
	} else {
		faults = decodeAt(path, written, schedule.WholePod, selector)
	}
	if len(faults) > 0 {
		return nil, &faults[0]
	}
	return selector, nil
}

func isScalar(n *yamltree.Node) bool { return n == nil || n.Kind == yamltree.Scalar }
