package kustomize

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/kustomize/kyaml/openapi"

	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/kustomize/patch"
	"github.com/setscheduling/set-scheduling/fn/internal/parallel"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// view is the disk as one build sees it: with edits that are not written yet, and without the parts that builds leave out.
// kustomize only reads it.
type view struct {
	filesys.FileSystem
	tree  *Tree
	build *build
	edits *edits
	// marksKustomizations has each kustomization mark its resources.
	marksKustomizations bool
	// marksDeployers gives each Flux and Argo CD resource a mark.
	marksDeployers bool
	// texts take the place of some files, by their paths.
	texts map[string]string
	// shard is an index among the build's shards, if it has any.
	shard int
}

func (t *Tree) viewOf(b *build, changes *edits) *view {
	return &view{FileSystem: filesys.MakeFsOnDisk(), tree: t, build: b, edits: changes}
}

// ReadFile implements filesys.FileSystem.
func (v *view) ReadFile(path string) ([]byte, error) {
	if !krm.IsKustomizationName(filepath.Base(path)) {
		return v.read(path)
	}
	var spec types.Kustomization
	root := v.build.kustomization
	k := v.tree.byFolder[filepath.Dir(path)]
	isDeployed := root.deployer != nil && filepath.Dir(path) == root.folder
	switch {
	case isDeployed && root.deployer.base == nil && filepath.Base(path) == konfig.DefaultKustomizationFileName():
		k = root
	case isDeployed && root.deployer.base == nil:
		return nil, fs.ErrNotExist
	default:
		text, err := v.read(path)
		if err != nil {
			return nil, err
		}
		if k == nil || !slices.Contains(v.build.parts, k) {
			return nil, fmt.Errorf("%s is listed in a way that cannot be followed", path)
		}
		if err := spec.Unmarshal(text); err != nil {
			return nil, err
		}
	}
	spec.FixKustomization()
	if isDeployed {
		if err := root.addTo(&spec, v.edits); err != nil {
			return nil, fmt.Errorf("a patch of %s: %w", root.label(), err)
		}
		root.dropOmitted(&spec)
	}
	return v.offline(k, &spec)
}

// offline returns a kustomization without its omissions, so that a build stays offline.
func (v *view) offline(k *kustomization, spec *types.Kustomization) ([]byte, error) {
	v.build.shards.narrow(v.shard, k, spec)
	k.dropOmitted(spec)
	if v.build.isPartial() {
		// A count fails the build if its workload is among what is left out.
		spec.Replicas = slices.DeleteFunc(spec.Replicas, func(count types.Replica) bool { return !k.hasScalable(count.Name) })
		read := func(written string) ([]byte, error) {
			_, path := k.locate(written)
			return v.read(path)
		}
		if err := tolerateMissing(spec, read); err != nil {
			return nil, fmt.Errorf("a patch of %s: %w", k.label(), err)
		}
	}
	if v.marksKustomizations && k.isBase() {
		spec.Patches = append(spec.Patches, types.Patch{Target: &types.Selector{}, Patch: k.markingPatch()})
	}
	return json.Marshal(spec)
}

func (v *view) read(path string) ([]byte, error) {
	resolved := path
	if v.tree.files[path] == nil { // The tree has its files by their real paths.
		var err error
		if resolved, err = filepath.EvalSymlinks(path); err != nil {
			return nil, err
		}
	}
	if text, isReplaced := v.texts[resolved]; isReplaced {
		return []byte(text), nil
	}
	f := v.tree.files[resolved]
	if f == nil || !v.build.files[f] {
		return workspace.ReadRegular(resolved)
	}
	wanted := map[*workspace.Resource]*yamltree.Node{}
	for _, d := range f.editable() {
		root, err := v.edits.wanted(d)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", f.Name, err)
		}
		if root != d.root {
			wanted[d.resource] = root
		}
	}
	if v.marksDeployers {
		for _, resource := range deployersIn(f.File) {
			wanted[resource] = resource.Root.Set(sourceMark, yamltree.String(markOf(resource)))
		}
	}
	text, err := v.build.needs.textOf(f, wanted)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.Name, err)
	}
	return []byte(text), nil
}

// editable are the file's documents that an edit may be about.
func (f *file) editable() []*document {
	documents := slices.Clone(f.documents)
	for _, s := range f.sources {
		documents = append(documents, s.document)
	}
	return documents
}

// schemaLock guards kustomize's OpenAPI schema, which is global. A build that brings its own runs alone.
var schemaLock sync.RWMutex

// runKustomize builds a view with kustomize's own library. By default that runs neither plugins nor Helm.
func runKustomize(v *view) (resources []*yamltree.Node, err error) {
	if slices.ContainsFunc(v.build.parts, func(k *kustomization) bool { return k.hasSchema }) {
		schemaLock.Lock()
		defer schemaLock.Unlock()
		openapi.ResetOpenAPI()
		defer loadSchema()
		defer openapi.ResetOpenAPI()
	} else {
		schemaLock.RLock()
		defer schemaLock.RUnlock()
	}
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("kustomize failed: %v", cause)
		}
	}()

	options := krusty.MakeDefaultOptions()
	options.LoadRestrictions = types.LoadRestrictionsNone
	built, err := krusty.MakeKustomizer(options).Run(v, v.build.kustomization.folder)
	if err != nil {
		return nil, errors.New(v.build.kustomization.causeOf(err))
	}
	resources, err = parallel.TryMap(built.Resources(), dataOf)
	v.build.kustomization.deployer.inNamespace(resources)
	return resources, err
}

func dataOf(built *resource.Resource) (*yamltree.Node, error) {
	root, err := patch.FromKustomize(&built.RNode)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", built.CurId(), err)
	}
	return root, nil
}

// loadSchema reads the schema that merge patches go by. Builds that ran side by side would race to do that.
func loadSchema() { openapi.Schema() }

// maxQuoted is the most characters of an error or a value that a message quotes.
const maxQuoted = 240

// causeOf keeps the end of one of kustomize's errors. They begin with each folder on the way to the cause.
func (k *kustomization) causeOf(err error) string {
	text := strings.ReplaceAll(err.Error(), k.folder, k.name)
	lastFolder := max(0, strings.LastIndex(text, "of path '"))
	if _, rest, found := strings.Cut(text[lastFolder:], "': "); found {
		text = rest
	}
	cause := []rune(strings.Join(strings.Fields(text), " "))
	if len(cause) > maxQuoted {
		return "..." + string(cause[len(cause)-maxQuoted:])
	}
	return string(cause)
}

// quietLock lets one run at a time redirect the process's output.
var quietLock sync.Mutex

// quietly runs work without kustomize's notes on deprecated fields. It prints those straight to the
// process's standard error, once for each build, and has no option against it.
func quietly(work func()) {
	quietLock.Lock()
	defer quietLock.Unlock()
	defer log.SetOutput(log.Writer())
	log.SetOutput(io.Discard)
	stderr := os.Stderr
	defer func() { os.Stderr = stderr }()
	os.Stderr = nil // Writes to a nil file fail, and kustomize does not look at their errors.
	work()
}
