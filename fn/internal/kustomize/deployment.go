package kustomize

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/gitops"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/kustomize/patch"
	"github.com/setscheduling/set-scheduling/fn/internal/place"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
	"github.com/setscheduling/set-scheduling/fn/internal/target"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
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
