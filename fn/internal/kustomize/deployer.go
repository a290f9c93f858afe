package kustomize

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/gitops"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/kustomize/patch"
	"github.com/setscheduling/set-scheduling/fn/internal/place"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
	"github.com/setscheduling/set-scheduling/fn/internal/target"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/decode"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// deployedFolder is what a Flux Kustomization, or one source of an Argo CD Application, says that it deploys.
type deployedFolder struct {
	// at leads to the mapping that has the fields of a kustomization, or could have them.
	at yamltree.Path
	// path is the folder, from the top of the repository.
	path  string
	reach reach
	// why is the reason why its pods are not reached, if they are not.
	why string
	// namespace is where it deploys to, if it says so.
	namespace *yamltree.Node
	// argo is the source of an Application, and nil for Flux.
	argo *yamltree.Node
}

// reach says whether a run can build a deployed folder.
type reach uint8

const (
	// unknown is for one that does not say enough, such as a patch or a template. Its folder may well be among the inputs.
	unknown reach = iota
	inThisRepository
	elsewhere
)

var deployerKinds = []string{"Kustomization", "Application", "ApplicationSet"}

func isDeployer(header krm.Header) bool {
	if !slices.Contains(deployerKinds, header.Kind) {
		return false
	}
	group, _ := header.GroupVersion()
	return group == gitops.FluxKustomizeGroup || group == gitops.ArgoGroup
}

func deployersIn(f *workspace.File) []*workspace.Resource {
	return slices.DeleteFunc(f.OfKind(deployerKinds...), func(r *workspace.Resource) bool { return !isDeployer(r.Header) })
}

// foldersDeployedBy leaves out the sources that are charts.
func foldersDeployedBy(resource *workspace.Resource, inputs *workspace.Workspace) []deployedFolder {
	if !isDeployer(resource.Header) {
		return nil
	}
	root, repository := resource.Root, gitops.Of(inputs)
	if resource.Header.Kind == "Kustomization" {
		spec := root.Get("spec")
		d := deployedFolder{at: yamltree.Path{}.Child("spec"), path: spec.Get("path").Text(), namespace: spec.Get("targetNamespace")}
		source := spec.Get("sourceRef")
		what := "the " + source.Get("kind").Text() + " " + source.Get("name").Text()
		d.follow(resource, inputs, source, what, repository.HasFluxSource(source))
		if d.reach == inThisRepository && (spec.Get(patch.MergePatchesField) != nil || spec.Get(patch.JSONPatchesField) != nil) {
			d.reach = unknown // The first versions of the API had these as data.
		}
		return []deployedFolder{d}
	}
	var folders []deployedFolder
	for _, at := range gitops.ArgoSources(resource) {
		source := root.At(at)
		url := source.Get("repoURL")
		isOnlyReferred := source.Get("ref") != nil && source.Get("path").IsNull()
		if !source.Get("chart").IsNull() || source.Get("helm") != nil || strings.HasPrefix(url.Text(), "oci://") && source.Get("kustomize") == nil || isOnlyReferred {
			continue
		}
		d := deployedFolder{at: at.Child("kustomize"), path: source.Get("path").Text(), argo: source}
		d.namespace = cmp.Or(source.Get("kustomize", "namespace"), root.At(gitops.ArgoSpec(resource)).Get("destination", "namespace"))
		d.follow(resource, inputs, url, url.Text(), repository.HasURL(url.Text()))
		if d.reach == inThisRepository && d.argoTool() == "" && isChart(&inputs.Repository, d.path) {
			continue
		}
		if source.Get("plugin") != nil {
			d.reach, d.why = elsewhere, "a plugin makes its manifests; run set-scheduling in that plugin, or on what it prints"
		}
		folders = append(folders, d)
	}
	return folders
}

// isChart is false for a chart's folder that also has a kustomization, as Argo CD then builds that.
func isChart(repository *workspace.Repository, folder string) bool {
	has := func(name string) bool {
		_, found := repository.Locate(folder + "/" + name)
		return found
	}
	return has("Chart.yaml") && !slices.ContainsFunc(konfig.RecognizedKustomizationFileNames(), has)
}

// argoTool is the key by which a source says how it is to be read, or "".
func (d *deployedFolder) argoTool() string {
	for _, key := range []string{"kustomize", "directory", "plugin"} {
		if d.argo.Get(key) != nil {
			return key
		}
	}
	return ""
}

// follow works out whether the folder can be built. The source names its repository, and messages call that what.
func (d *deployedFolder) follow(resource *workspace.Resource, inputs *workspace.Workspace, source *yamltree.Node, what string, isOurs bool) {
	_, exists := inputs.Repository.Locate(d.path)
	switch {
	case source.IsEmpty() || resource.Template.Opaque(source):
	case !isOurs && namesCRDs(d.path):
		d.reach = elsewhere
	case !isOurs:
		d.reach = elsewhere
		d.why = fmt.Sprintf("it deploys %s of %s, which is not known to be this repository; run on that repository, or patch its pods by hand", cmp.Or(d.path, "."), what)
	case resource.File.Path == "" || resource.FromHost || resource.Template.Masked() || strings.ContainsAny(d.path, "{$*"):
	case exists:
		d.reach = inThisRepository
	default:
		d.why = "its path " + d.path + " is not in the repository; correct it, or check out what it deploys"
	}
}

// reportUnreached warns of a folder whose pods the run does not reach, unless the config leaves it out.
func (s *Solver) reportUnreached(outcome *workspace.Outcome, d deployedFolder, setting place.Setting) {
	resource := &target.Resource{Header: outcome.Resource.Header, Input: outcome.Resource.Root, Template: outcome.Resource.Template}
	if d.why == "" || !s.Decider.HasConstraints() || resource.OptOut() != "" {
		return
	}
	// Selectors see it as they see a release: by its own name, kind and path, and with nothing known of its pods.
	subject := target.OfFragment(resource.Facts(sites.Site{Pod: &sites.PodEntry{}}), false).Subject()
	subject.Rendered = &policy.Type{Group: policy.Unknown, Version: policy.Unknown, Kind: policy.Unknown}
	subject.Namespace = cmp.Or(plainText(d.namespace), policy.Unknown)
	subject.OS = policy.Unknown
	subject.Chart = policy.Unknown
	subject.Component = policy.Unknown
	subject.Paths = []string{policy.Unknown}
	around := target.Surroundings{Lookups: s.Decider.Lookups(), Inputs: setting.Inputs, Resource: outcome.Resource, Through: setting.Through}
	if !s.Decider.Excludes(around.AddTo(subject)) {
		outcome.Report(outcome.Resource.ID(), d.at, finding.New(finding.Unreached, "its pods got no constraints, as %s", d.why))
	}
}

// deployer is a Flux Kustomization or an Argo CD source that deploys a folder of this repository. Both tools add their
// fields to the kustomization in the folder, or make one up. The run treats the result as an overlay of that folder.
type deployer struct {
	deployedFolder
	// title is what messages call it.
	title string
	// fields are its namespace, prefix and the like, and the manifests of a folder without a kustomization.
	fields types.Kustomization
	// base is the folder's own kustomization, or nil.
	base *kustomization
	// takesPatches is false if a patch that is added to it would be ignored, be replaced by a parent's, or reach its
	// other variants too.
	takesPatches bool
	// isPatched is set if the kustomization that lists it changes its patches.
	isPatched bool
	// through names the files by which it is deployed itself.
	through []string
}

// ownFields reads what a deployer sets in the kustomization, as far as selectors and patches could tell.
func (d *deployedFolder) ownFields(written *yamltree.Node) types.Kustomization {
	var own struct {
		NamePrefix     string            `json:"namePrefix"`
		NameSuffix     string            `json:"nameSuffix"`
		Components     []string          `json:"components"`
		CommonLabels   map[string]string `json:"commonLabels"`
		CommonMetadata struct {
			Labels map[string]string `json:"labels"`
		} `json:"commonMetadata"`
	}
	decode.Into(written, &own, decode.Lenient) // The tool refuses a field of another type, and then deploys nothing.
	fields := types.Kustomization{NamePrefix: own.NamePrefix, NameSuffix: own.NameSuffix, Components: own.Components}
	fields.Namespace = cmp.Or(written.Get("targetNamespace"), written.Get("namespace")).Text()
	fields.Labels = []types.Label{{Pairs: own.CommonLabels, IncludeTemplates: true}, {Pairs: own.CommonMetadata.Labels}}
	for _, image := range written.Get("images").Items() {
		fields.Images = append(fields.Images, imageOf(image))
	}
	for _, replicas := range written.Get("replicas").Items() {
		if count, err := strconv.ParseInt(replicas.Get("count").Text(), 10, 64); err == nil {
			fields.Replicas = append(fields.Replicas, types.Replica{Name: replicas.Get("name").Text(), Count: count})
		}
	}
	return fields
}

// imageOf reads Flux's form, which is kustomize's, or Argo CD's: [OLD=]NAME[:TAG|@DIGEST].
func imageOf(written *yamltree.Node) (image types.Image) {
	if written.IsMapping() {
		decode.Into(written, &image, decode.Lenient)
		return image
	}
	old, reference, isRenamed := strings.Cut(written.Text(), "=")
	if !isRenamed {
		reference = old
	}
	image.NewName, image.Digest, _ = strings.Cut(reference, "@")
	if colon := strings.LastIndexByte(image.NewName, ':'); colon > strings.LastIndexByte(image.NewName, '/') {
		image.NewName, image.NewTag = image.NewName[:colon], image.NewName[colon+1:]
	}
	image.Name = image.NewName
	if isRenamed {
		image.Name = old
	}
	return image
}

// addFolder gives a deployer its folder's kustomization, or else the manifests in the folder.
func (t *Tree) addFolder(k *kustomization) {
	d := k.deployer
	if d.argoTool() != "directory" {
		d.base = t.load(k.name, k.folder)
	}
	if d.base != nil {
		k.bases = append(k.bases, d.base)
		return
	}
	directory := d.argo.Get("directory")
	goesDeep := d.argo == nil || directory.Get("recurse").Bool()
	// A folder that cannot be read lists nothing.
	_ = filepath.WalkDir(k.folder, func(path string, entry fs.DirEntry, _ error) error {
		if entry == nil || path == k.folder {
			return nil
		}
		relative := filepath.ToSlash(strings.TrimPrefix(path, k.folder+string(filepath.Separator)))
		isBase := entry.IsDir() && d.argo == nil && t.kustomizationFile(&kustomization{name: filepath.Join(k.name, relative), folder: path}) != nil
		isHidden := strings.HasPrefix(entry.Name(), ".")
		if !isHidden && (isBase || !entry.IsDir() && d.takesFile(relative) && t.holdsResources(k, relative)) {
			d.fields.Resources = append(d.fields.Resources, relative)
			t.addResource(k, relative)
		}
		if entry.IsDir() && (isHidden || isBase || !goesDeep) {
			return fs.SkipDir
		}
		return nil
	})
}

// takesFile goes by a file's name. Argo CD's globs have a "*" that also matches "/".
func (d *deployedFolder) takesFile(name string) bool {
	matches := func(key string) bool {
		flat := strings.NewReplacer("/", "\x00")
		return doublestar.MatchUnvalidated(flat.Replace(d.argo.Get("directory", key).Text()), flat.Replace(name))
	}
	extension := path.Ext(name)
	isManifest := extension == ".yaml" || extension == ".yml" || extension == ".json" && d.argo != nil
	isIncluded := d.argo.Get("directory", "include").Text() == "" || matches("include")
	return isManifest && isIncluded && !matches("exclude") && !krm.IsKustomizationName(path.Base(name))
}

func (t *Tree) holdsResources(k *kustomization, relative string) bool {
	f := t.open(k, relative)
	return f != nil && strings.Contains(f.Text, "apiVersion") && strings.Contains(f.Text, "metadata") && !t.patchFiles[f.File]
}

// addTo adds a deployer to the kustomization of its folder, as its tool does.
func (k *kustomization) addTo(spec *types.Kustomization, changes *edits) error {
	own := &k.deployer.fields
	spec.Namespace = cmp.Or(own.Namespace, spec.Namespace)
	spec.NamePrefix = cmp.Or(own.NamePrefix, spec.NamePrefix)
	spec.NameSuffix = cmp.Or(own.NameSuffix, spec.NameSuffix)
	spec.Resources = append(spec.Resources, own.Resources...)
	spec.Components = append(spec.Components, own.Components...)
	spec.Labels = append(spec.Labels, own.Labels...)
	spec.Images = append(spec.Images, own.Images...)
	spec.Replicas = append(spec.Replicas, own.Replicas...)

	root, err := changes.wanted(k.document)
	entries := root.Get(patch.PatchesField).Items()
	if k.deployer.isPatched {
		entries = nil
		for _, use := range k.uses {
			holder, holderErr := changes.wanted(use.holder)
			err = cmp.Or(err, holderErr)
			entries = append(entries, holder.At(use.At))
		}
	}
	var patches []types.Patch
	err = cmp.Or(err, json.Unmarshal([]byte(yamledit.JSON(yamltree.NewSequence(entries...))), &patches))
	spec.Patches = append(spec.Patches, patches...)
	return err
}

// inNamespace gives Argo CD's destination to the built resources that have no namespace.
func (d *deployer) inNamespace(built []*yamltree.Node) {
	if d == nil || d.argo == nil || plainText(d.namespace) == "" {
		return
	}
	for i, root := range built {
		if root.Get("metadata", "namespace").Text() == "" {
			built[i] = root.With(yamltree.Path{}.Child("metadata", "namespace"), yamltree.String(d.namespace.Text()))
		}
	}
}
