package engine

import (
	"github.com/setscheduling/set-scheduling/fn/internal/config"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// The annotations by which a resource opts out.
const (
	skipAnnotation        = "set-scheduling.fn/skip"
	localConfigAnnotation = "config.kubernetes.io/local-config"
)

// optOut says how the resource opts out, or returns "".
func (r *resource) optOut() string {
	annotations := r.input.Get("metadata", "annotations")
	if local := annotations.Get(localConfigAnnotation); local != nil && local.Text() != "false" {
		return "it is annotated " + localConfigAnnotation
	}
	if r.skips(metadataPath) == config.Yes {
		return "it is annotated " + skipAnnotation
	}
	return ""
}

// skips reads the skip annotation in the metadata at a path, which may be nil.
func (r *resource) skips(metadata yamltree.Path) config.Verdict {
	key, value := r.input.At(metadata).Get("annotations").Entry(skipAnnotation)
	switch {
	case metadata == nil || key == nil:
		return config.No
	case r.template.Opaque(value) || value.Text() == "true" && !r.template.SameBranch(r.input, key):
		return config.Maybe
	case value.Text() == "true":
		return config.Yes
	default:
		return config.No
	}
}

// optOut says how the pod's template opts out, or returns "".
func (p *pod) optOut() string {
	if p.skips(p.site.Metadata()) == config.Yes {
		return "its pod template is annotated " + skipAnnotation
	}
	return ""
}

// skip accounts for a pod that is not even checked.
func (p *pod) skip(reason string) {
	p.noteSkipped(reason)
	if p.explain {
		p.in = p.read(p.input)
		p.out = p.in
		p.conclude(reason)
	}
}

func (p *pod) noteSkipped(reason string) {
	if p.details {
		p.report(finding.New(finding.Skipped, "left alone, as %s", reason), p.site.Object)
	}
}
