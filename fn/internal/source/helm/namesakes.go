package helm

import (
	"path"
	"slices"
	"sync"

	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
)

// namesakes are the resources that a reference by one name may mean. Nil has none.
type namesakes struct {
	byArea map[area][]*workspace.Resource
	// found has the *neighbours of each area that has been asked for.
	found sync.Map
}

// area is a part of the files, and of the resources in it those of one namespace, or of all.
type area struct {
	// place is one of placesAround.
	place           string
	namespace       string
	isAllNamespaces bool
}

// neighbours are the namesakes that are equally near to a resource.
type neighbours struct {
	resources []*workspace.Resource
	// differ remembers whether they name different charts, as many releases may ask.
	once   sync.Once
	differ bool
}

func (n *namesakes) with(resource *workspace.Resource) *namesakes {
	if n == nil {
		n = &namesakes{byArea: map[area][]*workspace.Resource{}}
	}
	namespace := resource.ID().Namespace
	for _, place := range placesAround(resource) {
		for _, in := range []area{{place: place, namespace: namespace}, {place: place, isAllNamespaces: true}} {
			n.byArea[in] = append(n.byArea[in], resource)
		}
	}
	return n
}

// placesAround lists a resource's file, its folder, and ever more of the folders around that.
func placesAround(resource *workspace.Resource) []string {
	file := pathOf(resource.File)
	if resource.FromHost {
		file = krm.HostPath(resource.Root)
	}
	folder := path.Dir(file)
	places := []string{"file " + file, "in " + folder, "below " + folder}
	for ; path.Dir(folder) != folder; folder = path.Dir(folder) {
		places = append(places, "below "+path.Dir(folder))
	}
	return append(places, "anywhere")
}

// nearest returns those in a namespace that have the most folders in common with a resource.
// Kustomize may still set a namespace that is missing, so that matches any.
func (n *namesakes) nearest(from *workspace.Resource, namespace string) *neighbours {
	if n == nil {
		return &neighbours{}
	}
	for _, place := range placesAround(from) {
		in := area{place: place, namespace: namespace, isAllNamespaces: namespace == ""}
		var withoutNamespace []*workspace.Resource
		if namespace != "" {
			withoutNamespace = n.byArea[area{place: place}]
		}
		if len(n.byArea[in])+len(withoutNamespace) == 0 {
			continue
		}
		if len(n.byArea[in]) == 0 {
			in.namespace = ""
		}
		found, isKnown := n.found.Load(in)
		if !isKnown {
			resources := n.byArea[in]
			if in.namespace != "" {
				resources = slices.Concat(resources, withoutNamespace)
			}
			found, _ = n.found.LoadOrStore(in, &neighbours{resources: resources})
		}
		return found.(*neighbours)
	}
	// A build may have moved the resource, and what it refers to along with it, out of the namespace in their files.
	if from.IsBuilt && namespace != "" && namespace == from.ID().Namespace {
		return n.nearest(from, "")
	}
	return &neighbours{}
}
