package target

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
)

// Surroundings looks up what selectors ask about a resource, and the resource does not tell.
type Surroundings struct {
	policy.Lookups
	Inputs   *workspace.Workspace
	Resource *workspace.Resource
	// Through has the files and folders through which the resource is deployed, as real paths or by the user's names.
	Through []string
	// IsPatch is set for a resource that was made up from a patch.
	IsPatch bool
}

// AddTo fills in the paths and the namespace's labels, if a selector asks for them.
func (s Surroundings) AddTo(subject *policy.Subject) *policy.Subject {
	if s.Paths {
		subject.Paths = append(subject.Paths, s.paths()...)
	}
	if s.NamespaceLabels {
		subject.NamespaceLabels = s.labelsOf(cmp.Or(subject.Namespace, metav1.NamespaceDefault))
	}
	return subject
}

// Around returns the facts of a pod with all that has to be looked up.
func (s Surroundings) Around(facts policy.Facts) policy.Facts { return surroundedFacts{facts, s} }

type surroundedFacts struct {
	policy.Facts
	around Surroundings
}

// Subject implements policy.Facts.
func (f surroundedFacts) Subject() *policy.Subject {
	subject := f.around.AddTo(f.Facts.Subject())
	if f.around.Replicas {
		subject.Replicas = f.around.replicasOf(f.Facts, subject)
	}
	return subject
}

func (s Surroundings) paths() []string {
	paths := PathsOf(&s.Inputs.Repository, originOf(s.Resource))
	for _, name := range s.Through {
		paths = append(paths, PathsOf(&s.Inputs.Repository, name)...)
	}
	if s.IsPatch {
		paths = append(paths, policy.Unknown) // The workload itself stands in some other file.
	}
	return paths
}

// originOf is the file that a resource is in, or that a host took it from. It may be a name such as "<stdin>".
func originOf(r *workspace.Resource) string {
	if r.File.Path != "" && !r.FromHost {
		return r.File.Path
	}
	if r.FromHost {
		return krm.HostPath(r.Root)
	}
	return cmp.Or(krm.HostPath(r.Root), r.File.Name)
}

// PathsOf is what the selector path sees of a file or folder: its real path from the top of the repository.
func PathsOf(repository *workspace.Repository, name string) []string {
	top := repository.Top
	if name == "" || strings.HasPrefix(name, "<") {
		return []string{policy.Unknown}
	}
	if top.Path != "" && !filepath.IsAbs(name) {
		if resolved, err := realPath(name); err == nil {
			name = resolved
		}
	}
	if !filepath.IsAbs(name) {
		return []string{name} // It is no file on disk, and a host's paths start at the top of its package.
	}
	fromTop, err := filepath.Rel(top.Path, name)
	if err != nil {
		return []string{policy.Unknown} // A pipe has no place in the repository.
	}
	// Without a work tree the top may be just a given folder, whose own name counts as it does for --ignore.
	if repository.Outside == nil && top.Name != "." {
		return []string{fromTop, filepath.Join(filepath.Base(top.Path), fromTop)}
	}
	return []string{fromTop}
}

func realPath(name string) (string, error) {
	absolute, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}

// builtInNamespaces are in every cluster, and have no label but their name unless a manifest says so.
var builtInNamespaces = []string{metav1.NamespaceDefault, metav1.NamespaceSystem, metav1.NamespacePublic, corev1.NamespaceNodeLease}

// namespacesNamed returns the nearest Namespaces of a name, and their patches. A build's own come before those around it.
func (s Surroundings) namespacesNamed(namespace string) (whole, patches []*workspace.Resource) {
	for view := s.Inputs; view != nil && len(whole) == 0 && namespace != policy.Unknown; view = view.Outer {
		for _, r := range namesakes(view, policy.NamespaceKind, namespace) {
			switch {
			case r.Header.APIVersion != "v1":
			case view.IsPatch(r):
				patches = append(patches, r)
			default:
				whole = append(whole, r)
			}
		}
	}
	return nearest(whole, s.Resource), patches
}

// NamespaceAnnotations returns each set of annotations that a namespace may have. There is none if no input describes it.
func (s Surroundings) NamespaceAnnotations(namespace string) []map[string]string {
	whole, patches := s.namespacesNamed(namespace)
	var sets []map[string]string
	for _, r := range slices.Concat(whole, patches) {
		sets = append(sets, asResource(r).mapAt(metadataPath.Child("annotations")))
	}
	return sets
}

// labelsOf returns each set of labels that a namespace may have.
func (s Surroundings) labelsOf(namespace string) []map[string]string {
	whole, patches := s.namespacesNamed(namespace)
	var sets []map[string]string
	add := func(layers ...map[string]string) {
		labels := map[string]string{}
		for _, layer := range layers {
			maps.Copy(labels, layer)
		}
		labels[corev1.LabelMetadataName] = namespace
		sets = append(sets, labels)
	}
	for _, r := range whole {
		add(asResource(r).Subject().Labels)
	}
	if len(sets) == 0 && slices.Contains(builtInNamespaces, namespace) {
		add()
	}
	if len(sets) == 0 {
		add(map[string]string{policy.Unknown: policy.Unknown})
	}
	// Outside its build, a patch may or may not apply.
	for _, unpatched := range sets {
		for _, patch := range patches {
			add(unpatched, asResource(patch).Subject().Labels)
		}
	}
	return sets
}

// asResource wraps another input, so that what its template decides reads as unknown.
func asResource(r *workspace.Resource) *Resource {
	return &Resource{Header: r.Header, Input: r.Root, Template: r.Template}
}

// namesakes are the resources of a kind and a name in one view, without those around it.
func namesakes(view *workspace.Workspace, kind, name string) []*workspace.Resource {
	type byNameOfKind string
	return workspace.Index(view, byNameOfKind(kind), func() map[string][]*workspace.Resource {
		byName := map[string][]*workspace.Resource{}
		for _, r := range view.OfKind(kind) {
			name := asResource(r).textAt(metadataPath.Child("name"))
			byName[name] = append(byName[name], r)
		}
		return byName
	})[name]
}

// nearest returns the candidates that share the most folders with a resource, as a repository may hold several clusters.
func nearest(candidates []*workspace.Resource, to *workspace.Resource) []*workspace.Resource {
	most := 0
	for _, candidate := range candidates {
		most = max(most, sharedFolders(candidate, to))
	}
	return slices.DeleteFunc(slices.Clone(candidates), func(r *workspace.Resource) bool { return sharedFolders(r, to) < most })
}

func sharedFolders(a, b *workspace.Resource) int {
	first, second := filepath.ToSlash(originOf(a)), filepath.ToSlash(originOf(b))
	same := 0
	for same < min(len(first), len(second)) && first[same] == second[same] {
		same++
	}
	return strings.Count(first[:same], "/")
}
