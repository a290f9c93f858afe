package kustomize

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/kustomize/patch"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// writtenDeployer is a deployer as its file has it. Each kustomization that lists the file may patch it into another variant.
type writtenDeployer struct {
	resource *workspace.Resource
	// index tells the sources of an Application apart.
	index    int
	document *document
	variants map[string]*kustomization
}

// maxNesting bounds how deep deployers that change each other are followed.
const maxNesting = 6

// loadDeployers adds a kustomization for each variant of each deployer among the inputs. A deployer may patch
// those in its folder, so this is repeated until no new variant turns up.
func (t *Tree) loadDeployers(byPath bool) {
	var all []*writtenDeployer
	for _, input := range t.Inputs.Files {
		if input.Path == "" || t.patchFiles[input] {
			continue
		}
		for _, resource := range deployersIn(input) {
			for i, d := range foldersDeployedBy(resource, t.Inputs) {
				holder := &document{root: cmp.Or(resource.Root.At(d.at), yamltree.NewMapping()), file: t.files[input.Path], resource: resource, at: d.at}
				all = append(all, &writtenDeployer{resource: resource, index: i, document: holder, variants: map[string]*kustomization{}})
			}
		}
	}
	built := map[*kustomization][]*yamltree.Node{}
	for round := 0; round < maxNesting && len(all) > 0; round++ {
		earlier := t.deployers
		t.deployers = t.variantsOf(all, built, byPath)
		t.link()
		if slices.Equal(earlier, t.deployers) {
			break
		}
	}
	t.kustomizations = append(t.kustomizations, t.deployers...)
}

// variantsOf returns what the roots that are known so far make of the deployers. built keeps their builds for the next round.
func (t *Tree) variantsOf(all []*writtenDeployer, built map[*kustomization][]*yamltree.Node, byPath bool) []*kustomization {
	parents := map[*file][]*build{}
	for _, k := range slices.Concat(t.kustomizations, t.deployers) {
		if k.isRoot() {
			b := newBuild(k)
			for f := range b.files {
				parents[f] = append(parents[f], b)
			}
		}
	}
	var deployers []*kustomization
	for _, written := range all {
		var variants []*kustomization
		isListed := false
		for _, parent := range parents[written.document.file] {
			if parent.kustomization.document.file == written.document.file && !parent.kustomization.lists(written.document.file) {
				continue // The file only holds the parent, and is no resource of its build.
			}
			isListed = true
			var through []string
			if byPath {
				through = parent.pathsTo(written.document.file)
			}
			for _, resource := range t.asBuilt(written.resource, parent, built) {
				variants = append(variants, t.variant(written, resource, parent, through))
			}
		}
		if !isListed {
			variants = append(variants, t.variant(written, written.resource, nil, nil))
		}
		start := len(deployers)
		for _, k := range variants {
			if k != nil && !slices.Contains(deployers[start:], k) {
				deployers = append(deployers, k)
			}
		}
		for _, k := range deployers[start:] {
			k.deployer.takesPatches = len(deployers) == start+1 && !k.deployer.isPatched && (k.deployer.argo == nil || k.deployer.base != nil)
		}
	}
	return deployers
}

// lists reports whether a file is among the resources of the kustomization, or of one that it is built from.
func (k *kustomization) lists(f *file) bool {
	return slices.ContainsFunc(k.closure(), func(part *kustomization) bool { return slices.Contains(part.resources, f) })
}

// pathsTo names the files through which a build has a file of resources.
func (b *build) pathsTo(f *file) []string {
	var paths []string
	for _, k := range b.parts {
		if k.lists(f) {
			paths = append(paths, k.paths()...)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// asBuilt returns what a parent makes of a resource in its files. That is none if it deletes it.
func (t *Tree) asBuilt(resource *workspace.Resource, parent *build, built map[*kustomization][]*yamltree.Node) []*workspace.Resource {
	roots, isKnown := built[parent.kustomization]
	if !isKnown {
		roots = t.buildDeployers(parent)
		built[parent.kustomization] = roots
	}
	if roots == nil {
		return []*workspace.Resource{resource}
	}
	var found []*workspace.Resource
	for _, root := range roots {
		if root.Get(sourceMark).Text() != markOf(resource) {
			continue
		}
		if copied, err := resource.Built(root); err == nil {
			found = append(found, copied)
		}
	}
	return found
}

// markOf tells a deployer from all others in a build.
func markOf(resource *workspace.Resource) string {
	id := resource.ID()
	return strings.Join([]string{resource.File.Path, id.Kind, id.Namespace, id.Name}, " ")
}

// buildDeployers returns nil if a build cannot change what its deployers deploy, or if it fails. That is reported later.
func (t *Tree) buildDeployers(b *build) []*yamltree.Node {
	mayPatch := func(use *patchUse) bool {
		target := use.Target.Get("kind").Text()
		namesDeployer := func(kind string) bool {
			return strings.Contains(target, kind) || target == "" && strings.Contains(use.text, kind)
		}
		return slices.ContainsFunc(deployerKinds, namesDeployer) || use.Target != nil && plainText(use.Target.Get("kind")) == ""
	}
	replaces := func(k *kustomization) bool { return k.document.root.Get("replacements") != nil }
	if b.err != nil || !slices.ContainsFunc(b.uses, mayPatch) && !slices.ContainsFunc(b.parts, replaces) {
		return nil
	}
	b.needs = needsOf(b, deployerKinds)
	v := t.viewOf(b, newEdits())
	v.marksDeployers = true
	var roots []*yamltree.Node
	quietly(func() { roots, _ = runFirst(v) })
	return roots
}

// variant returns the kustomization for one variant of a deployer, or nil if that cannot be built.
func (t *Tree) variant(written *writtenDeployer, resource *workspace.Resource, parent *build, through []string) *kustomization {
	folders := foldersDeployedBy(resource, t.Inputs)
	if written.index >= len(folders) || folders[written.index].reach != inThisRepository {
		return nil
	}
	d := &deployer{deployedFolder: folders[written.index], through: through}
	fields := resource.Root.At(d.at)
	d.fields = d.ownFields(fields)
	// Flux's own Kustomization deploys the file that it stands in, which must not make another variant of it.
	d.through = slices.DeleteFunc(d.through, func(name string) bool { return name == resource.File.Name })
	key := fmt.Sprint(d.path, d.namespace.Text(), d.fields, d.through, yamledit.JSON(cmp.Or(fields.Get(patch.PatchesField), yamltree.NewSequence())))
	if known := written.variants[key]; known != nil {
		return known
	}

	folder, _ := t.Inputs.Repository.Locate(d.path)
	d.title = resource.ID().String() + " of " + filepath.ToSlash(folder.Name)
	k := &kustomization{id: t.newID(), name: folder.Name, folder: folder.Path, document: written.document, deployer: d}
	written.variants[key] = k
	t.addFolder(k)
	t.addComponents(k, d.fields.Components)
	d.isPatched = !yamltree.Equal(fields.Get(patch.PatchesField), written.document.root.Get(patch.PatchesField))
	for i, item := range fields.Get(patch.PatchesField).Items() {
		holder, at := written.document, yamltree.Path{}.Child(patch.PatchesField).Item(i)
		listedAt := at
		if d.isPatched {
			holder, at = whereWritten(item, written.document, parent)
		}
		t.addUse(k, holder, patch.At(holder.root, at), listedAt)
	}
	return k
}

// whereWritten finds where an entry of a built deployer's patches is written: in its own file, or in a patch of its parent.
// One that stands in neither gets a document that is never edited.
func whereWritten(entry *yamltree.Node, own *document, parent *build) (holder *document, at yamltree.Path) {
	candidates := []*document{own}
	for _, use := range parent.uses {
		candidates = append(candidates, use.documents...)
	}
	for _, candidate := range candidates {
		candidate.root.Walk(nil, func(n *yamltree.Node, path yamltree.Path) bool {
			if holder == nil && patch.Same(n, entry) {
				holder, at = candidate, path
			}
			return holder == nil
		})
	}
	return cmp.Or(holder, &document{root: entry, file: &file{File: own.file.File}, resource: own.resource, at: own.at}), at
}
