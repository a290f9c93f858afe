package kustomize

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/resid"

	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/kustomize/patch"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// omission is a part of a kustomization that builds leave out, as it is missing, or needs the network or a program.
type omission struct {
	// entry is the part as the kustomization lists it.
	entry string
	// why completes the sentence "the build was not checked, as".
	why string
	// bringsResources is set if the part may bring resources that the run does not edit, and hasPods if they likely hold pods.
	bringsResources, hasPods bool
}

func remoteResource(entry string) omission {
	return omission{entry: entry, why: entry + " is remote", bringsResources: true, hasPods: !namesCRDs(entry)}
}

// namesCRDs goes by whole words, as crdb-operator has pods.
func namesCRDs(path string) bool {
	words := strings.FieldsFunc(strings.ToLower(path), func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.Contains(words, "crd") || slices.Contains(words, "crds")
}

func missing(entry string) omission {
	return omission{entry: entry, why: entry + " is missing, or cannot be read"}
}

func plugin(entry string) omission {
	name := entry
	if patch.IsInline(entry) {
		name = "an inline config"
	}
	return omission{entry: entry, why: name + " is a plugin, or needs a program or the network"}
}

// generatorPlugin assumes that a generator makes pods, unless its kind is named after Secrets or ConfigMaps, as ksops is.
func generatorPlugin(entry string, configs []*document) omission {
	mayMakePods := func(config *document) bool {
		kind := strings.ToLower(krm.HeaderOf(config.root).Kind)
		return !strings.Contains(kind, "secret") && !strings.Contains(kind, "sops") && !strings.Contains(kind, "configmap")
	}
	o := plugin(entry)
	o.bringsResources = true
	o.hasPods = len(configs) == 0 || slices.ContainsFunc(configs, mayMakePods)
	return o
}

// remotePath matches all that kustomize would download or clone, also after the "key=" of a generator's file.
var remotePath = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(git::|[a-z][a-z0-9+.-]*://|[a-z][a-z0-9-]*@|github\.com[/:])|(^|=)https?:`)
})

func isRemote(entry string) bool { return !patch.IsInline(entry) && remotePath().MatchString(entry) }

// builtin is the API version of kustomize's own transformers and generators.
const builtin = "builtin"

func allOffline(configs []*document) bool {
	return !slices.ContainsFunc(configs, func(config *document) bool {
		header := krm.HeaderOf(config.root)
		if header.APIVersion != builtin || header.Kind == "HelmChartInflationGenerator" {
			return true
		}
		// These two read no file, and often have a URL for a value.
		readsNoFile := header.Kind == "AnnotationsTransformer" || header.Kind == "LabelTransformer"
		return !readsNoFile && hasRemoteText(config.root)
	})
}

func hasRemoteText(n *yamltree.Node) bool {
	return isRemote(n.Text()) || slices.ContainsFunc(n.Content, hasRemoteText)
}

// noteOtherOmissions finds charts, and the remote files in fields that are not followed.
func (k *kustomization) noteOtherOmissions(spec *types.Kustomization) {
	if len(spec.HelmCharts) > 0 {
		k.omissions = append(k.omissions, omission{why: "it has helmCharts"})
	}
	dropFiles(spec, func(entry string) bool {
		if isRemote(entry) {
			k.omissions = append(k.omissions, omission{entry: entry, why: entry + " is remote"})
		}
		return false
	})
}

// dropFiles takes each file that drop accepts out of the fields that can only name a file.
func dropFiles(spec *types.Kustomization, drop func(entry string) bool) {
	dropsPatch := func(entry types.Patch) bool { return entry.Path != "" && drop(entry.Path) }
	spec.Patches = slices.DeleteFunc(spec.Patches, dropsPatch)
	spec.PatchesJson6902 = slices.DeleteFunc(spec.PatchesJson6902, dropsPatch)
	spec.PatchesStrategicMerge = slices.DeleteFunc(spec.PatchesStrategicMerge, func(entry types.PatchStrategicMerge) bool {
		return drop(string(entry))
	})
	spec.Replacements = slices.DeleteFunc(spec.Replacements, func(r types.ReplacementField) bool { return r.Path != "" && drop(r.Path) })
	spec.Crds = slices.DeleteFunc(spec.Crds, drop)
	spec.Configurations = slices.DeleteFunc(spec.Configurations, drop)
	if path := spec.OpenAPI["path"]; path != "" && drop(path) {
		spec.OpenAPI = nil
	}
	dropSources := func(sources *types.KvPairSources) {
		sources.FileSources = slices.DeleteFunc(sources.FileSources, drop)
		sources.EnvSources = slices.DeleteFunc(sources.EnvSources, drop)
	}
	for i := range spec.ConfigMapGenerator {
		dropSources(&spec.ConfigMapGenerator[i].KvPairSources)
	}
	for i := range spec.SecretGenerator {
		dropSources(&spec.SecretGenerator[i].KvPairSources)
	}
}

// dropOmitted leaves out the parts of a kustomization that are missing, or need the network or a program.
func (k *kustomization) dropOmitted(spec *types.Kustomization) {
	isOmitted := func(entry string) bool {
		return isRemote(entry) || slices.ContainsFunc(k.omissions, func(o omission) bool { return o.entry == entry })
	}
	for _, list := range []*[]string{&spec.Resources, &spec.Components, &spec.Generators, &spec.Transformers, &spec.Validators} {
		*list = slices.DeleteFunc(*list, isOmitted)
	}
	dropFiles(spec, isOmitted)
	spec.HelmCharts = nil
	spec.HelmGlobals = nil
	if spec.MetaData == nil { // kustomize refuses a kustomization that is left empty.
		spec.MetaData = &types.ObjectMeta{Name: "offline"}
	}
}

// tolerateMissing makes a kustomization build although resources are left out. A merge patch fails if it finds
// no resource, unless it has a target.
func tolerateMissing(spec *types.Kustomization, read func(path string) ([]byte, error)) error {
	var patches []types.Patch
	for _, entry := range spec.PatchesStrategicMerge {
		if patch.IsInline(string(entry)) {
			patches = append(patches, types.Patch{Patch: string(entry)})
		} else {
			patches = append(patches, types.Patch{Path: string(entry)})
		}
	}
	patches = append(patches, spec.Patches...)
	spec.PatchesStrategicMerge = nil
	spec.Patches = nil
	for _, patch := range patches {
		if patch.Target != nil {
			spec.Patches = append(spec.Patches, patch)
			continue
		}
		text := []byte(patch.Patch)
		if patch.Path != "" {
			var err error
			text, err = read(patch.Path)
			if err != nil {
				return err
			}
		}
		targeted, err := withTargets(string(text), patch.Options)
		if err != nil {
			return err
		}
		spec.Patches = append(spec.Patches, targeted...)
	}
	return nil
}

// hasScalable reports whether the kustomization's files have a workload of a name that takes a count of replicas.
func (k *kustomization) hasScalable(name string) bool {
	kinds := []string{"Deployment", "ReplicaSet", "ReplicationController", "StatefulSet"}
	return slices.ContainsFunc(listedFiles(k.closure()), func(f *file) bool {
		return slices.ContainsFunc(f.sources, func(s *source) bool {
			return s.resource.ID().Name == name && slices.Contains(kinds, s.resource.Header.Kind)
		})
	})
}

// withTargets returns an entry for each merge patch in a text, with the resource that it names as its target.
func withTargets(text string, options *types.PatchArgs) ([]types.Patch, error) {
	var patches []types.Patch
	for _, piece := range krm.Split(text) {
		parsed, err := yamltree.Parse(piece.In(text))
		if err != nil {
			return nil, err
		}
		metadata := parsed.Root.Get("metadata")
		id := resid.ResId{
			Gvk:       resid.Gvk{Kind: regexp.QuoteMeta(parsed.Root.Get("kind").Text())},
			Name:      regexp.QuoteMeta(metadata.Get("name").Text()),
			Namespace: regexp.QuoteMeta(metadata.Get("namespace").Text()),
		}
		target := &types.Selector{ResId: id}
		patches = append(patches, types.Patch{Patch: untrimmable(piece.In(text)), Target: target, Options: options})
	}
	return patches, nil
}

// untrimmable puts a file's text between comments. kustomize trims an inline patch, which would change the
// indentation of its first line, and a block scalar at its end.
func untrimmable(text string) string {
	if strings.HasPrefix(text, "[") || strings.HasPrefix(text, "{") {
		return text // JSON
	}
	if strings.HasSuffix(text, "\n") {
		text += "#"
	}
	return "#\n" + text
}
