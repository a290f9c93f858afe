package target

import (
	"cmp"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

var metadataPath = yamltree.Path{}.Child("metadata")

// Subject is what selectors see of the resource itself.
func (r *Resource) Subject() *policy.Subject {
	subject := &policy.Subject{
		Kind:        r.Header.Kind,
		Name:        cmp.Or(r.textAt(metadataPath.Child("name")), r.textAt(metadataPath.Child("generateName"))),
		Namespace:   r.textAt(metadataPath.Child("namespace")),
		Labels:      r.mapAt(metadataPath.Child("labels")),
		Annotations: r.mapAt(metadataPath.Child("annotations")),
	}
	// A tracked run's own record must not change what the next run selects.
	delete(subject.Annotations, r.RecordKey)

	subject.Group, subject.Version = r.Header.GroupVersion()
	if r.Undecided("apiVersion") {
		subject.Group = policy.Unknown
		subject.Version = policy.Unknown
	}
	if r.Undecided("kind") {
		subject.Kind = policy.Unknown
	}
	return subject
}

// Subject implements policy.Facts.
func (f *Facts) Subject() *policy.Subject {
	resource := f.resource
	subject := resource.Subject()
	subject.Component = f.site.Component
	if resource.isHidden(f.site.Object.Child("os", "name")) {
		subject.OS = policy.Unknown
	}
	if labels := f.labelsPath(); labels != nil {
		subject.PodLabels = resource.mapAt(labels)
	}
	for _, list := range []string{"containers", "initContainers"} {
		path := f.site.Object.Child(list)
		for i := range resource.Input.At(path).Items() {
			resource.addContainer(subject, path.Item(i))
		}
		if resource.Template.MayHaveMoreItems(resource.Input, path) {
			subject.Images = append(subject.Images, policy.Unknown)
			subject.Requests = append(subject.Requests, policy.Unknown)
		}
	}
	return subject
}

func (r *Resource) addContainer(subject *policy.Subject, container yamltree.Path) {
	if image := r.textAt(container.Child("image")); image != "" {
		subject.Images = append(subject.Images, image)
	}
	for _, kind := range []string{"requests", "limits"} {
		for name, quantity := range r.mapAt(container.Child("resources", kind)) {
			if !isZero(quantity) {
				subject.Requests = append(subject.Requests, name)
			}
		}
	}
}

// isZero reports whether a quantity asks for nothing, whatever its unit. The API server reads a null as zero.
func isZero(quantity string) bool {
	unit := strings.TrimLeft(quantity, "+-.0123456789")
	number := strings.TrimSuffix(quantity, unit)
	return quantity == "" || number != "" && !strings.ContainsAny(number, "123456789")
}

// isHidden reports whether the template decides the value at a path, or whether there is one.
func (r *Resource) isHidden(path yamltree.Path) bool {
	return r.Template.Opaque(r.Input.At(path)) || r.Template.Decides(r.Input, path, 0)
}

// textAt is the text at a path, or policy.Unknown if the template decides it.
func (r *Resource) textAt(path yamltree.Path) string {
	if r.isHidden(path) {
		return policy.Unknown
	}
	return r.Input.At(path).Text()
}

// mapAt is the mapping at a path, with policy.Unknown where the template decides.
func (r *Resource) mapAt(path yamltree.Path) map[string]string {
	mapping := r.Input.At(path)
	mayHaveMore := r.Template.Decides(r.Input, path, 0) || !mapping.IsMapping() && r.Template.Opaque(mapping)
	if mapping.IsEmpty() && !mayHaveMore {
		return nil
	}
	values := map[string]string{}
	for key, value := range mapping.Entries() {
		switch {
		case r.Template.Opaque(key), mayHaveMore && !r.Template.SameBranch(r.Input, key):
			mayHaveMore = true
		case r.Template.Opaque(value):
			values[key.Value] = policy.Unknown
		default:
			values[key.Value] = value.Text()
		}
	}
	if mayHaveMore {
		values[policy.Unknown] = policy.Unknown
	}
	return values
}

// fragmentFacts are those of a pod of which only a patch shows a part.
type fragmentFacts struct {
	policy.Facts
	kindIsUnknown bool
}

// OfFragment returns the facts of a pod in a patch. What the patch lacks is unknown, as its base may have it.
func OfFragment(facts policy.Facts, kindIsUnknown bool) policy.Facts {
	return fragmentFacts{facts, kindIsUnknown}
}

// Subject implements policy.Facts.
func (f fragmentFacts) Subject() *policy.Subject {
	subject := f.Facts.Subject()
	for _, text := range []*string{&subject.Name, &subject.Namespace} {
		if *text == "" {
			*text = policy.Unknown
		}
	}
	if f.kindIsUnknown {
		subject.Group = policy.Unknown
		subject.Version = policy.Unknown
		subject.Kind = policy.Unknown
	}
	for _, labels := range []*map[string]string{&subject.Labels, &subject.Annotations, &subject.PodLabels} {
		if *labels == nil {
			*labels = map[string]string{}
		}
		(*labels)[policy.Unknown] = policy.Unknown
	}
	subject.Images = append(subject.Images, policy.Unknown)
	subject.Requests = append(subject.Requests, policy.Unknown)
	return subject
}

// The annotations by which a resource opts out.
const (
	skipAnnotation        = "set-scheduling.fn/skip"
	localConfigAnnotation = "config.kubernetes.io/local-config"
)

// OptOut says how the resource opts out, or returns "".
func (r *Resource) OptOut() string {
	local := r.Input.Get("metadata", "annotations", localConfigAnnotation)
	if local != nil && local.Text() != "false" {
		return "it is annotated " + localConfigAnnotation
	}
	if r.Skips() == policy.Yes {
		return "it is annotated " + skipAnnotation
	}
	return ""
}

// OptOut says how the pod's template opts out, or returns "".
func (f *Facts) OptOut() string {
	if f.Skips() == policy.Yes {
		return "its pod template is annotated " + skipAnnotation
	}
	return ""
}

// Skips reads the resource's own skip annotation.
func (r *Resource) Skips() policy.Verdict { return r.skipsAt(metadataPath) }

// Skips reads the skip annotation of the pod's template.
func (f *Facts) Skips() policy.Verdict {
	metadata := f.site.Metadata()
	if metadata == nil {
		return policy.No
	}
	return f.resource.skipsAt(metadata)
}

func (r *Resource) skipsAt(metadata yamltree.Path) policy.Verdict {
	key, value := r.Input.At(metadata).Get("annotations").Entry(skipAnnotation)
	switch {
	case key == nil:
		return policy.No
	case r.Template.Opaque(value):
		return policy.Maybe
	case value.Text() != "true":
		return policy.No
	case r.Template.SameBranch(r.Input, key):
		return policy.Yes
	default:
		return policy.Maybe
	}
}
