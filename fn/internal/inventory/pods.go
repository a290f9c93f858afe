package inventory

import (
	"encoding/binary"
	"fmt"
	"sync"

	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/live"
	"github.com/setscheduling/set-scheduling/fn/internal/nodes"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
	"github.com/setscheduling/set-scheduling/fn/internal/target"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/mask"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

var podHeader = krm.Header{APIVersion: "v1", Kind: "Pod"}

// podReader reads the pods of one file. Most are replicas of another, so what they share is decoded and kept only once.
// It is safe for concurrent use.
type podReader struct {
	file string
	// noInputs is where the pods' claims are looked up.
	noInputs *workspace.Workspace

	lock      sync.Mutex
	templates map[string]*live.Template
}

func newPodReader(file string) *podReader {
	return &podReader{file: file, noInputs: workspace.Open(nil), templates: map[string]*live.Template{}}
}

func (r *podReader) read(root *yamltree.Node) (*live.Pod, error) {
	pod := live.ReadPod(root)
	key := keyOf(make([]byte, 0, 2048), root)

	r.lock.Lock()
	pod.Template = r.templates[string(key)]
	r.lock.Unlock()
	if pod.Template != nil {
		return pod, nil
	}
	template, err := r.readTemplate(root)
	if err != nil {
		return nil, fmt.Errorf("Pod %s in the namespace %s: %w", pod.Name, template.ID.Namespace, err) //nolint:staticcheck // It starts with a kind.
	}

	r.lock.Lock()
	defer r.lock.Unlock()
	// Another goroutine may have read a replica in the meantime.
	if r.templates[string(key)] == nil {
		r.templates[string(key)] = template
	}
	pod.Template = r.templates[string(key)]
	return pod, nil
}

var (
	podSite       = sites.Site{Pod: &sites.PodEntry{}, Base: specPath, Object: specPath}
	specPath      = yamltree.Path{}.Child("spec")
	noExpressions = &mask.Template{Document: &yamltree.Document{}}
)

// readTemplate reads a pod as one among the inputs is read. Its error quotes no value.
func (r *podReader) readTemplate(root *yamltree.Node) (*live.Template, error) {
	template := &live.Template{Object: *live.ReadSharedMetadata(root), File: r.file}
	placement, faults := target.NewObject(podSite, nil).Read(root)
	if len(faults) > 0 {
		return template, &faults[0]
	}
	resource := &target.Resource{Header: podHeader, Input: root, Template: noExpressions, Others: r.noInputs}
	facts := resource.Facts(podSite)
	subject := facts.Subject()
	template.Placement = live.AsWritten(placement, template.IsDaemon())
	template.Needs = nodes.NeedsOf(root.Get("spec"))
	template.Images = subject.Images
	template.Requests = subject.Requests
	template.OSName = facts.OSName()
	template.Host = facts.Host()
	return template, nil
}

// keyOf appends a text that is the same for pods with one Template. Replicas differ in much else, such as their token's volume.
func keyOf(key []byte, root *yamltree.Node) []byte {
	for text := range live.SharedMetadata(root) {
		key = appendText(key, text)
	}
	spec := root.Get("spec")
	for _, name := range keysOfSpec {
		if name != schedule.AffinityKey {
			key = appendNode(key, spec.Get(name))
		}
	}
	for name, part := range spec.Get(schedule.AffinityKey).Entries() {
		if live.ControllerOf(root).Kind == "DaemonSet" {
			part = withoutPin(name.Value, part)
		}
		key = appendNode(appendText(key, name.Value), part)
	}
	for _, list := range []string{"initContainers", "containers"} {
		key = appendText(key, list)
		for _, container := range spec.Get(list).Items() {
			for _, name := range []string{"image", "resources", "restartPolicy"} {
				key = appendNode(key, container.Get(name))
			}
		}
	}
	for _, volume := range spec.Get("volumes").Items() {
		key = appendNode(key, volume.Get("hostPath"))
		key = appendNode(key, volume.Get("csi", "driver"))
	}
	return key
}

var keysOfSpec = append((schedule.AllFields &^ schedule.NodeName.Set()).Keys(), "os", "resources", "resourceClaims")

// withoutPin takes from a part of affinity what ties a DaemonSet's pod to its one node.
func withoutPin(name string, part *yamltree.Node) *yamltree.Node {
	if name != schedule.RequiredNodes.Part() {
		return part
	}
	return part.Set(schedule.RequiredNodes.Below()[0], nil)
}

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

func appendText(key []byte, text string) []byte {
	return append(binary.AppendUvarint(key, uint64(len(text))), text...)
}
