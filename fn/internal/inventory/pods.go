package inventory

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/live"
	"github.com/setscheduling/set-scheduling/fn/internal/nodes"
	"github.com/setscheduling/set-scheduling/fn/internal/parallel"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
	"github.com/setscheduling/set-scheduling/fn/internal/target"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/mask"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

var podHeader = krm.Header{APIVersion: "v1", Kind: "Pod"}

// podReader reads the pods of one file. Most are replicas of another, and many workloads ask the same of their nodes,
// so what they share is decoded and kept only once. It is safe for concurrent use.
type podReader struct {
	file string
	// noInputs is where the pods' claims are looked up.
	noInputs  *workspace.Workspace
	templates parallel.Once[digest, *live.Template]
	specs     parallel.Once[digest, *live.Spec]
}

// digest stands for all that something is read from.
type digest = [sha256.Size]byte

func newPodReader(file string) *podReader {
	return &podReader{file: file, noInputs: workspace.Open(nil)}
}

func (r *podReader) read(root *yamltree.Node) (*live.Pod, error) {
	pod := live.ReadPod(root)
	isDaemon := live.ControllerOf(root).Kind == "DaemonSet"
	images := imagesOf(root.Get("spec"))
	specKey := appendSpec(make([]byte, 0, 2048), root.Get("spec"), isDaemon)
	templateKey := appendTexts(appendTexts(specKey, images), live.SharedMetadata(root))

	var err error
	pod.Template, err = r.templates.Do(sha256.Sum256(templateKey), func() (*live.Template, error) {
		spec, err := r.specs.Do(sha256.Sum256(specKey), func() (*live.Spec, error) { return r.readSpec(root, isDaemon) })
		return &live.Template{Object: *live.ReadSharedMetadata(root), File: r.file, Images: images, Spec: spec}, err
	})
	if err != nil {
		return nil, fmt.Errorf("%s %s/%s: %w", podHeader.Kind, pod.ID.Namespace, pod.Name, err)
	}
	return pod, nil
}

var (
	podSite       = sites.Site{Pod: &sites.PodEntry{}, Base: specPath, Object: specPath}
	specPath      = yamltree.Path{}.Child("spec")
	noExpressions = &mask.Template{Document: &yamltree.Document{}}
)

// readSpec reads a pod as one among the inputs is read. Its error quotes no value.
func (r *podReader) readSpec(root *yamltree.Node, isDaemon bool) (*live.Spec, error) {
	placement, faults := target.NewObject(podSite, nil).Read(root)
	if len(faults) > 0 {
		return nil, &faults[0]
	}
	// A container that someone has added to debug one replica says nothing of the workload.
	shared := root.Set("metadata", nil).With(specPath.Child("ephemeralContainers"), nil)
	resource := &target.Resource{Header: podHeader, Input: shared, Template: noExpressions, Others: r.noInputs}
	facts := resource.Facts(podSite)
	return &live.Spec{
		Placement: live.AsWritten(placement, isDaemon),
		Needs:     nodes.NeedsOf(root.Get("spec")),
		Requests:  facts.Subject().Requests,
		OSName:    facts.OSName(),
		Host:      facts.Host(),
	}, nil
}

var containerLists = []string{"containers", "initContainers"}

func imagesOf(spec *yamltree.Node) []string {
	var images []string
	for _, list := range containerLists {
		for _, container := range spec.Get(list).Items() {
			images = append(images, container.Get("image").Text())
		}
	}
	return images
}

// appendSpec appends all that readSpec goes by. Replicas differ in much else, such as the name of their token's volume.
func appendSpec(key []byte, spec *yamltree.Node, isDaemon bool) []byte {
	if isDaemon {
		key = appendText(key, "daemon")
		spec = spec.With(pinPath, nil)
	}
	for _, name := range keysOfSpec {
		key = appendNode(key, spec.Get(name))
	}
	var hostVolumes []string
	for _, volume := range spec.Get("volumes").Items() {
		key = appendNode(key, volume.Get("csi", "driver"))
		if volume.Get("hostPath") != nil {
			key = appendNode(key, volume)
			hostVolumes = append(hostVolumes, volume.Get("name").Text())
		}
	}
	for _, list := range containerLists {
		key = appendText(key, list)
		for _, container := range spec.Get(list).Items() {
			key = appendNode(key, container.Get("resources"))
			key = appendNode(key, container.Get("restartPolicy"))
			key = appendNode(key, container.Get("securityContext", "privileged"))
			for _, mount := range container.Get("volumeMounts").Items() {
				if slices.Contains(hostVolumes, mount.Get("name").Text()) {
					key = appendNode(key, mount)
				}
			}
			// A volume driver names itself in an argument.
			for _, argument := range container.Get("args").Items() {
				if strings.Contains(argument.Value, "/plugins/") {
					key = appendNode(key, argument)
				}
			}
		}
	}
	return key
}

var keysOfSpec = append((schedule.AllFields &^ schedule.NodeName.Set()).Keys(), "os", "resources", "resourceClaims", "restartPolicy")

// pinPath leads to what ties a DaemonSet's pod to its one node.
var pinPath = yamltree.Path{}.Child(schedule.RequiredNodes.Path()...).Item(0).Child("matchFields")

func appendNode(key []byte, n *yamltree.Node) []byte {
	if n == nil {
		return append(key, 0)
	}
	key = append(key, 1+byte(n.Kind), byte(n.Style))
	key = binary.AppendUvarint(appendText(key, n.Value), uint64(len(n.Content)))
	for _, child := range n.Content {
		key = appendNode(key, child)
	}
	return key
}

func appendTexts(key []byte, texts []string) []byte {
	key = binary.AppendUvarint(key, uint64(len(texts)))
	for _, text := range texts {
		key = appendText(key, text)
	}
	return key
}

func appendText(key []byte, text string) []byte {
	return append(binary.AppendUvarint(key, uint64(len(text))), text...)
}
