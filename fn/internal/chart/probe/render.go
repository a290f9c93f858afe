package probe

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/parallel"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// releaseName is the name and the namespace of the release in every experiment.
// What a chart renders with this text in it differs from release to release.
const releaseName = "release-name"

// Renderer renders the chart in a folder or an archive with values in JSON.
type Renderer func(ctx context.Context, chart string, values []byte) ([]byte, error)

// Helm returns the Renderer that runs the helm on the PATH.
func Helm() (Renderer, error) {
	program, err := exec.LookPath("helm")
	if err != nil {
		return nil, errors.New("helm is not on the PATH, and a chart's values are found by running it; install Helm 3 or 4")
	}
	return func(ctx context.Context, chart string, values []byte) ([]byte, error) {
		arguments := []string{"template", releaseName, chart, "--namespace", releaseName, "--skip-tests", "--values", "-"}
		command := exec.CommandContext(ctx, program, arguments...)
		command.Stdin = bytes.NewReader(values)
		output, err := command.Output()
		if exit, exited := errors.AsType[*exec.ExitError](err); exited {
			return nil, errors.New(cmp.Or(helmMessage(string(exit.Stderr)), exit.String()))
		}
		return output, err
	}, nil
}

// helmMessage is Helm's error on one line, without the warnings before it and the advice after it.
func helmMessage(stderr string) string {
	if _, message, found := strings.Cut(stderr, "Error: "); found {
		stderr = message
	}
	stderr, _, _ = strings.Cut(stderr, "Use --debug flag")
	return strings.Join(strings.Fields(stderr), " ")
}

// observedPod is a pod in a rendering.
type observedPod struct {
	krm.Header
	name, source string
	// componentLabel is the resource's app.kubernetes.io/component.
	componentLabel string
	// hostPaths are the folders of the kubelet and the CNI among its volumes.
	hostPaths []string
	// site is the pod's place in its resource.
	site sites.Site
	// spec has the scheduling fields, spelled as in a PodSpec.
	spec *yamltree.Node
}

// rendering is the outcome of one experiment.
type rendering struct {
	pods []*observedPod
	// resources counts those that can hold a pod.
	resources int
	err       error
}

// lab runs experiments on one chart, each only once.
type lab struct {
	ctx      context.Context
	renderer Renderer
	kinds    *sites.Catalogue
	location string
	done     map[string]*rendering
}

// at returns a lab like this one for the chart at a location.
func (l lab) at(location string) *lab {
	l.location = location
	l.done = map[string]*rendering{}
	return &l
}

func (l *lab) render(values *yamltree.Node) *rendering {
	l.renderAll(values)
	return l.done[yamledit.JSON(values)]
}

// renderAll runs the experiments that have not been run, side by side.
func (l *lab) renderAll(experiments ...*yamltree.Node) {
	var inputs []string
	for _, values := range experiments {
		if input := yamledit.JSON(values); l.done[input] == nil {
			l.done[input] = &rendering{}
			inputs = append(inputs, input)
		}
	}
	parallel.For(len(inputs), func(i int) {
		result := l.done[inputs[i]]
		output, err := l.renderer(l.ctx, l.location, []byte(inputs[i]))
		if err == nil {
			err = result.read(string(output), l.kinds)
		}
		result.err = err
	})
}

var sourceComment = regexp.MustCompile(`(?m)^# Source: (\S+)`)

func (r *rendering) read(output string, kinds *sites.Catalogue) error {
	source := ""
	position := 0
	for _, piece := range krm.Split(output) {
		// The comment may be in an empty document before this one.
		for _, match := range sourceComment.FindAllStringSubmatch(output[position:piece.End], -1) {
			source = match[1]
		}
		position = piece.End
		documents, err := krm.Documents([]byte(piece.In(output)))
		if err != nil {
			return fmt.Errorf("what %s renders cannot be read: %w", source, err)
		}
		for _, root := range documents {
			r.add(root, source, kinds)
		}
	}
	return nil
}

func (r *rendering) add(root *yamltree.Node, source string, kinds *sites.Catalogue) {
	header := krm.HeaderOf(root)
	group, version := header.GroupVersion()
	entry := kinds.Lookup(group, version, header.Kind)
	if entry == nil && root.Get("spec", "template", "spec", "containers") != nil {
		entry = sites.UsualTemplate
	}
	if entry == nil || len(entry.Pods) == 0 {
		return
	}
	r.resources++
	byComponent := map[string]*observedPod{}
	for _, site := range entry.Find(root).Sites {
		pod := byComponent[site.Component]
		if pod == nil {
			pod = &observedPod{Header: header, source: source, site: site}
			pod.name = cmp.Or(root.Get("metadata", "name").Text(), root.Get("metadata", "generateName").Text())
			pod.componentLabel = root.Get("metadata", "labels", "app.kubernetes.io/component").Text()
			byComponent[site.Component] = pod
			r.pods = append(r.pods, pod)
		}
		for _, volume := range root.At(site.Object).Get("volumes").Items() {
			if folder := volume.Get("hostPath", "path").Text(); policy.IsAgentFolder(folder) {
				pod.hostPaths = append(pod.hostPaths, folder)
			}
		}
		pod.spec = chart.Coalesce(pod.spec, chart.SpecAt(root.At(site.Object), site.Pod))
	}
}

func (p *observedPod) hasSiteOf(other *observedPod) bool {
	return p.site.Component == other.site.Component && p.site.Pod.Shadows == other.site.Pod.Shadows
}

func (p *observedPod) is(other *observedPod) bool {
	return p.name == other.name && p.Kind == other.Kind && p.hasSiteOf(other)
}

// follow finds a pod of one rendering in another, or returns nil. A switch may have changed its kind or its name.
func (r *rendering) follow(pod *observedPod, next *rendering) *observedPod {
	if i := slices.IndexFunc(next.pods, pod.is); i >= 0 {
		return next.pods[i]
	}
	var sameFile *observedPod
	for _, other := range next.pods {
		switch {
		case !pod.hasSiteOf(other) || slices.ContainsFunc(r.pods, other.is): // It is another pod.
		case other.name == pod.name:
			return other
		case other.source == pod.source && sameFile == nil:
			sameFile = other
		}
	}
	return sameFile
}
