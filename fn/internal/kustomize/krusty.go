package kustomize

import (
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"slices"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/openapi"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/kustomize/patch"
	"github.com/setscheduling/set-scheduling/fn/internal/parallel"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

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
func quietly(work func()) error {
	nowhere, err := os.OpenFile(os.DevNull, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	quietLock.Lock()
	defer quietLock.Unlock()
	defer log.SetOutput(log.Writer())
	log.SetOutput(io.Discard)
	stderr := os.Stderr
	os.Stderr = nowhere
	work()
	os.Stderr = stderr
	return nowhere.Close()
}

func cannotRun(err error) finding.Finding {
	return finding.New(finding.InvalidInput, "kustomize cannot be run: %v", err)
}
