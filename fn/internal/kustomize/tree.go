// Package kustomize edits a kustomize tree so that each kustomization builds to what the function would have
// made of its old build.
//
// It builds each root with marks, which tell the file that a pod comes from and the patches that it went through.
// The file gets the rules that all builds of the pod share. Each patch is adapted where it would undo that, and a
// kustomization gets a patch of its own for what is left. A second build checks the result.
//
// A Flux Kustomization or Argo CD Application of this repository counts as an overlay of its folder. A patch that
// cannot be built is adapted without its base.
package kustomize

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/kustomize/patch"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/decode"
)

// Tree is the kustomizations among the inputs, and all that they refer to.
type Tree struct {
	// Inputs is the view of the inputs that knows the tree's patches, and has the Found files.
	Inputs *workspace.Workspace
	// Found are files in the given folders that only a kustomization has led to, such as a patch named patch.txt.
	Found []*workspace.File
	// Faults name the kustomizations whose patches cannot be known.
	Faults []finding.Finding

	// kustomizations has each base before its overlays.
	kustomizations []*kustomization
	byFolder       map[string]*kustomization
	// deployers are those of them that Flux and Argo CD make.
	deployers []*kustomization
	// files are all that have been opened, by their real path.
	files      map[string]*file
	patches    map[*document]bool
	patchFiles map[*workspace.File]bool
	lastID     int
}

// kustomization is a folder with a kustomization file. It may be a component.
type kustomization struct {
	id int
	// name is what the user would call the folder, and folder is its real path.
	name, folder string
	document     *document
	isComponent  bool
	// deployer is set if it is no file, but what Flux or Argo CD makes of the folder.
	deployer *deployer
	// hasSchema is set if it brings an OpenAPI schema of its own.
	hasSchema bool

	resources         []*file
	bases, components []*kustomization
	// listed has the resources and the bases, in their order.
	listed []listed
	// size counts the resources that it builds to, roughly.
	size int
	// configFolders and configFiles hold its transformers and generators.
	configFolders []*kustomization
	configFiles   []*file
	// uses are its patches, in the order in which kustomize applies them.
	uses []*patchUse
	// users are the kustomizations that list it.
	users []*kustomization

	// omissions are the parts that builds leave out.
	omissions []omission
	// fault is why it cannot be built at all.
	fault error
	// loading is set until all that it lists is read. To meet it again before then is a cycle.
	loading bool
}

// listed is an entry of resources. base is nil for a file.
type listed struct {
	entry string
	base  *kustomization
	size  int
}

// Load reads the kustomizations among the inputs. byPath says that the config selects by path. A deployer that two
// clusters list then has a variant for each, even if they build it alike.
func Load(inputs *workspace.Workspace, byPath bool) *Tree {
	t := &Tree{
		byFolder:   map[string]*kustomization{},
		files:      map[string]*file{},
		Inputs:     inputs,
		patches:    map[*document]bool{},
		patchFiles: map[*workspace.File]bool{},
	}
	for _, input := range inputs.Files {
		t.files[input.Path] = &file{File: input, isGiven: true, writable: !input.IsGenerated()}
	}
	for _, input := range inputs.Files {
		for _, folder := range input.Kustomizes {
			t.load(folder.Name, folder.Path)
		}
	}
	t.link()
	t.loadDeployers(byPath)
	t.Inputs = inputs.WithTree(t.Found, workspace.Patches{Files: t.patchFiles, HostPaths: hostPatches(inputs)})
	return t
}

// link tells each kustomization which others list it.
func (t *Tree) link() {
	for _, k := range t.kustomizations {
		k.users = nil
	}
	for _, k := range slices.Concat(t.kustomizations, t.deployers) {
		for _, part := range slices.Concat(k.bases, k.components, k.configFolders) {
			part.users = append(part.users, k)
		}
	}
}

func (t *Tree) newID() int {
	t.lastID++
	return t.lastID
}

// load returns the kustomization in a folder, or nil if there is none.
func (t *Tree) load(name, folder string) *kustomization {
	if known := t.byFolder[folder]; known != nil {
		return known
	}
	k := &kustomization{id: t.newID(), name: name, folder: folder, loading: true}
	f := t.kustomizationFile(k)
	if f == nil {
		return nil
	}
	t.byFolder[folder] = k
	t.read(k, f)
	k.loading = false
	t.kustomizations = append(t.kustomizations, k)
	return k
}

func (t *Tree) kustomizationFile(k *kustomization) *file {
	for _, name := range konfig.RecognizedKustomizationFileNames() {
		if f := t.open(k, name); f != nil {
			return f
		}
	}
	return nil
}

func (t *Tree) read(k *kustomization, f *file) {
	documents := f.parse()
	if len(documents) == 0 {
		k.fault = fmt.Errorf("%s is empty, or does not parse", f.Name)
		k.document = &document{file: f}
		t.checkParses(f)
		return
	}
	k.document = documents[0]

	// kustomize's own reader says what is listed, so that nothing reaches a build unseen.
	var spec types.Kustomization
	k.fault = spec.Unmarshal([]byte(f.Text))
	if k.fault != nil {
		// It may be a template. What can be read of it still tells its patches from workloads.
		spec = types.Kustomization{}
		decode.Into(k.document.root, &spec, decode.Lenient)
	}
	spec.FixKustomization()
	k.isComponent = spec.Kind == types.ComponentKind
	k.hasSchema = len(spec.OpenAPI) > 0
	k.size = len(spec.ConfigMapGenerator) + len(spec.SecretGenerator)
	for _, entry := range spec.Resources {
		t.addResource(k, entry)
	}
	t.addComponents(k, spec.Components)
	for _, entry := range patch.InKustomization(k.document.root, nil) {
		t.addUse(k, k.document, entry, entry.At)
	}
	t.addPlugins(k, &spec)
	k.noteOtherOmissions(&spec)
}

// checkParses fails the run for a broken kustomization with patches, which would else be edited as workloads.
func (t *Tree) checkParses(f *file) {
	if !f.isGiven || !strings.Contains(f.Text, "patches") {
		return
	}
	_, faults := f.Resources()
	for _, broken := range faults {
		fault := finding.New(finding.InvalidInput,
			"does not parse, so its patches are not known: line %d: %s; correct it, or name the manifests one by one", broken.Finding.Line, broken.Message)
		t.Faults = append(t.Faults, fault.In(f.Name))
	}
}

func (t *Tree) addResource(k *kustomization, entry string) {
	if !isRemote(entry) {
		if f := t.open(k, entry); f != nil {
			k.resources = append(k.resources, f)
			k.listed = append(k.listed, listed{entry: entry, size: len(f.Documents)})
			k.size += len(f.Documents)
			return
		}
	}
	if base := t.loadListed(k, entry); base != nil {
		k.bases = append(k.bases, base)
		k.listed = append(k.listed, listed{entry: entry, base: base, size: base.size})
		k.size += base.size
	}
}

func (t *Tree) addComponents(k *kustomization, entries []string) {
	for _, entry := range entries {
		if component := t.loadListed(k, entry); component != nil {
			k.components = append(k.components, component)
		}
	}
}

// loadListed loads the kustomization in a folder that another lists. If it cannot, builds leave the entry out.
func (t *Tree) loadListed(k *kustomization, entry string) *kustomization {
	if isRemote(entry) {
		k.omissions = append(k.omissions, remoteResource(entry))
		return nil
	}
	var listed *kustomization
	if name, folder := k.resolve(entry); folder != "" {
		listed = t.load(name, folder)
	}
	switch {
	case listed == nil:
		k.omissions = append(k.omissions, missing(entry))
	case listed.loading:
		k.omissions = append(k.omissions, omission{entry: entry, why: entry + " leads back to it"})
	default:
		return listed
	}
	return nil
}

// closure is the kustomization and all that it is built from, each once.
func (k *kustomization) closure() []*kustomization {
	all := []*kustomization{k}
	for i := 0; i < len(all); i++ {
		for _, part := range slices.Concat(all[i].bases, all[i].components, all[i].configFolders) {
			if !slices.Contains(all, part) {
				all = append(all, part)
			}
		}
	}
	return all
}

// label names the kustomization in messages.
func (k *kustomization) label() string {
	if k.deployer != nil {
		return k.deployer.title
	}
	return filepath.ToSlash(k.name)
}

// paths are what the selector path sees of the kustomization.
func (k *kustomization) paths() []string {
	if k.deployer != nil {
		return append(slices.Clip(k.deployer.through), k.document.file.Name)
	}
	return []string{filepath.Join(k.name, filepath.Base(k.document.file.Name))}
}

// isRoot reports whether the kustomization is deployed as it is: no other lists it, or it sets a namespace.
// One that Flux or Argo CD names is deployed as they make it.
func (k *kustomization) isRoot() bool {
	isNamed := slices.ContainsFunc(k.users, func(user *kustomization) bool { return user.deployer != nil && user.deployer.base == k })
	setsNamespace := k.isBase() && k.document.root.Get("namespace").Text() != ""
	return k.document.file.isGiven && (len(k.users) == 0 || setsNamespace && !isNamed)
}

// takesPatches reports whether the kustomization can get a patch of its own.
func (k *kustomization) takesPatches() bool {
	return k.fault == nil && k.document.file.writable && !k.document.resource.IsEncrypted() && (k.deployer == nil || k.deployer.takesPatches)
}

// isBase reports whether another kustomization lists this one under its resources.
func (k *kustomization) isBase() bool {
	return !k.isComponent && slices.ContainsFunc(k.users, func(user *kustomization) bool { return slices.Contains(user.bases, k) })
}

// namespace is the one that a kustomization deploys to, or "".
func (k *kustomization) namespace() string {
	if k.deployer != nil {
		return plainText(k.deployer.namespace)
	}
	return k.document.root.Get("namespace").Text()
}

// locate joins a path to the kustomization's folder, unless it is absolute. It does not look at the disk.
func (k *kustomization) locate(written string) (name, path string) {
	if filepath.IsAbs(written) {
		return written, written
	}
	return filepath.Join(k.name, written), filepath.Join(k.folder, written)
}

// resolve is locate with the symlinks followed. The path is "" if there is nothing on disk.
func (k *kustomization) resolve(written string) (name, path string) {
	name, path = k.locate(written)
	path, _ = filepath.EvalSymlinks(path) // The caller reports what is missing.
	return name, path
}

// readFile reads what a path in the kustomization leads to from the disk.
func (k *kustomization) readFile(written string) ([]byte, error) {
	_, path := k.locate(written)
	return workspace.ReadRegular(path)
}

// open returns the file at a path in a kustomization. It is nil for a folder, and for what cannot be read.
func (t *Tree) open(k *kustomization, written string) *file {
	name, path := k.resolve(written)
	if known := t.files[path]; known != nil && path != "" {
		return known
	}
	data, err := workspace.ReadRegular(path)
	if err != nil {
		return nil // The kustomization then does not build, which is reported.
	}
	opened := &file{File: workspace.OpenFile(workspace.Input{Name: name, Path: path, Data: data, IsInFolder: true})}
	isGiven := t.Inputs.Repository.IsGiven
	opened.isGiven = isGiven != nil && isGiven(path)
	opened.writable = opened.isGiven && !opened.IsGenerated()
	t.files[path] = opened
	if opened.isGiven {
		t.Found = append(t.Found, opened.File)
	}
	return opened
}
