package patch

import (
	"cmp"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/catalog"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// The fields of a kustomization that apply patches, in the order in which kustomize does.
const (
	MergePatchesField = "patchesStrategicMerge"
	PatchesField      = "patches"
	JSONPatchesField  = "patchesJson6902"
)

// OwnComment starts a patch that a run has added. Later runs know it by that, and users store it.
const OwnComment = "# Kept up to date by set-scheduling.\n"

// Entry is one place that applies a patch. Its paths start at the resource that has it.
type Entry struct {
	// At is the entry itself, and InlineAt where it has the patch, or could have it.
	At, InlineAt yamltree.Path
	// File is the patch's file, if the entry names one, and FileAt where it does.
	File   string
	FileAt yamltree.Path
	// Target is nil if the patch names its resource itself.
	Target *yamltree.Node
	// Namespace is the one that the resources are deployed to, if the holder of the entry says so.
	Namespace *yamltree.Node
}

// holder is a kind that has the fields of a kustomization. Its paths are dotted, and "[]" is each item of a list.
type holder struct {
	group, kind    string
	at, namespaces []string
}

var holders = []holder{
	{krm.KustomizeGroup, "Kustomization", []string{""}, []string{"namespace"}},
	{krm.KustomizeGroup, "Component", []string{""}, []string{"namespace"}},
	{"kustomize.toolkit.fluxcd.io", "Kustomization", []string{"spec"}, []string{"spec.targetNamespace"}},
	{"helm.toolkit.fluxcd.io", "HelmRelease", []string{"spec.postRenderers[].kustomize"}, []string{"spec.targetNamespace", "metadata.namespace"}},
	{"argoproj.io", "Application", []string{"spec.source.kustomize", "spec.sources[].kustomize", "spec.sourceHydrator.drySource.kustomize"}, []string{"spec.destination.namespace"}},
	{
		"argoproj.io", "ApplicationSet",
		[]string{"spec.template.spec.source.kustomize", "spec.template.spec.sources[].kustomize"}, []string{"spec.template.spec.destination.namespace"},
	},
}

func holderOf(header krm.Header) holder {
	for _, h := range holders {
		if group, _ := header.GroupVersion(); h.kind == header.Kind && h.group == group {
			return h
		}
	}
	return holder{}
}

// MayList reports whether resources of a kind can have the fields of a kustomization.
func MayList(header krm.Header) bool { return holderOf(header).at != nil }

// InResource lists the patches of a kustomization, or of a Flux or Argo CD resource.
func InResource(header krm.Header, root *yamltree.Node) []Entry {
	h := holderOf(header)
	var entries []Entry
	for _, pattern := range h.at {
		for _, at := range sites.Paths(root, pattern) {
			entries = append(entries, InKustomization(root, at)...)
		}
	}
	for _, path := range h.namespaces {
		for i := range entries {
			entries[i].Namespace = cmp.Or(entries[i].Namespace, root.Get(catalog.Keys(path)...))
		}
	}
	return entries
}

// InKustomization lists the patches of the kustomization at a path, in the order in which kustomize applies them.
func InKustomization(root *yamltree.Node, at yamltree.Path) []Entry {
	var entries []Entry
	for i := range root.At(at).Get(MergePatchesField).Items() {
		entries = append(entries, bareEntry(root, at.Child(MergePatchesField).Item(i)))
	}
	for _, field := range []string{PatchesField, JSONPatchesField} {
		for i := range root.At(at).Get(field).Items() {
			entries = append(entries, At(root, at.Child(field).Item(i)))
		}
	}
	return entries
}

// At reads one item of a list such as that under patches.
func At(root *yamltree.Node, at yamltree.Path) Entry { return entryWithTarget(root, at, "patch") }

// InTransformer lists the patches of one of kustomize's builtin transformers.
func InTransformer(root *yamltree.Node) []Entry {
	if root.Get("apiVersion").Text() != "builtin" {
		return nil
	}
	var entries []Entry
	switch root.Get("kind").Text() {
	case "PatchTransformer":
		entries = append(entries, entryWithTarget(root, nil, "patch"))
	case "PatchJson6902Transformer":
		entries = append(entries, entryWithTarget(root, nil, "jsonOp"))
	case "PatchStrategicMergeTransformer":
		for i := range root.Get("paths").Items() {
			entries = append(entries, bareEntry(root, yamltree.Path{}.Child("paths").Item(i)))
		}
		if root.Get("patches").Text() != "" {
			entries = append(entries, Entry{InlineAt: yamltree.Path{}.Child("patches")})
		}
	}
	return entries
}

// bareEntry is either a file's name or a merge patch.
func bareEntry(root *yamltree.Node, at yamltree.Path) Entry {
	entry := Entry{At: at, InlineAt: at}
	if text := root.At(at).Text(); text != "" && !IsInline(text) {
		entry.File = text
		entry.FileAt = at
	}
	return entry
}

func entryWithTarget(root *yamltree.Node, at yamltree.Path, inlineKey string) Entry {
	written := root.At(at)
	if !written.IsMapping() { // Old kustomizations list files under "patches".
		return bareEntry(root, at)
	}
	entry := Entry{At: at, InlineAt: at.Child(inlineKey), File: written.Get("path").Text(), Target: written.Get("target")}
	if entry.File != "" {
		entry.FileAt = at.Child("path")
	}
	return entry
}

// IsInline tells a document in a string from the name of a file.
func IsInline(text string) bool { return strings.Contains(text, "\n") || strings.HasPrefix(text, "{") }
