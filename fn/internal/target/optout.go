package target

import (
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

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
