package nodes

import (
	"bytes"
	"fmt"
	"maps"

	corev1 "k8s.io/api/core/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/catalog"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/validate"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/decode"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Object is what one resource says about where pods fit. The zero value says nothing.
type Object struct {
	// File is where it was read, for messages.
	File         string
	nodes        []Node
	volume       *volume
	claim        *claim
	runtimeClass *runtimeClass
	namespace    *Namespace
}

// kind is a kind of resource that has a say in where pods fit.
type kind struct {
	group, name string
	read        func(at validate.Cursor) Object
	// isNodes tells nodes and pools from the objects that tie a pod to some of them.
	isNodes bool
	// fields are the dotted paths of what is read.
	fields []string
}

var kinds = []kind{
	{name: "Node", read: readNode, isNodes: true, fields: []string{"metadata.labels", "spec.taints"}},
	{group: "karpenter.sh", name: "NodePool", read: readNodePool, isNodes: true, fields: []string{"spec.template"}},
	{
		group: "eksctl.io", name: "ClusterConfig", read: readClusterConfig, isNodes: true,
		fields: []string{"nodeGroups", "managedNodeGroups", "autoModeConfig", "availabilityZones"},
	},
	{name: "PersistentVolume", read: readVolume, fields: []string{"spec.nodeAffinity", "spec.claimRef"}},
	{name: "PersistentVolumeClaim", read: readClaim, fields: []string{"spec.volumeName"}},
	{group: "node.k8s.io", name: "RuntimeClass", read: readRuntimeClass, fields: []string{"scheduling"}},
	{name: "Namespace", read: readNamespace},
}

// kindOf is the zero value for any other kind.
func kindOf(header krm.Header) kind {
	group, _ := header.GroupVersion()
	for _, k := range kinds {
		if k.group == group && k.name == header.Kind {
			return k
		}
	}
	return kind{}
}

// Kinds names the kinds of volumes, claims and runtime classes, and with withNodes also those of nodes and pools.
func Kinds(withNodes bool) []string {
	var names []string
	for _, k := range kinds {
		if withNodes || !k.isNodes {
			names = append(names, k.name)
		}
	}
	return names
}

// DescribesNodes reports whether resources of a kind are nodes or pools.
func DescribesNodes(header krm.Header) bool { return kindOf(header).isNodes }

// DecidingFields lead to the parts of a resource that say where pods fit.
func DecidingFields(header krm.Header) []yamltree.Path {
	var paths []yamltree.Path
	for _, field := range kindOf(header).fields {
		paths = append(paths, catalog.Path(field, nil))
	}
	return paths
}

// ReadObject reads a resource of any kind. Its error names the resource and the field.
func ReadObject(header krm.Header, root *yamltree.Node) (Object, error) {
	k := kindOf(header)
	name := nameOf(root)
	switch {
	case k.read == nil:
		return Object{}, nil
	case name == "" && k.isNodes:
		return Object{}, fmt.Errorf("a %s has no metadata.name; give it one", header.Kind)
	case name == "":
		// Its name is generated, so no pod among the inputs can refer to it.
		return Object{}, nil
	}
	at := validate.Start(validate.Source{Root: root}).Titled(header.Kind + " " + name)
	object := k.read(at)
	if err := at.Report.Err(); err != nil {
		return Object{}, err
	}
	return object, nil
}

// ScanDump is krm.Scan for what kubectl prints. Of a status, read may see only allocatable and phase.
func ScanDump[T any](data []byte, read func(root *yamltree.Node) (T, error)) ([]T, error) {
	shorter := withoutStatuses(data)
	values, err := krm.Scan(shorter, read)
	if err != nil && len(shorter) < len(data) {
		// Only the whole text has the right line numbers, and every anchor.
		return krm.Scan(data, read)
	}
	return values, err
}

// withoutStatuses drops all but allocatable and phase from the status of each item of a list, as kubectl prints it
// in YAML. That is most of a Node's text, and a third of a Pod's. Text of any other form stays as it is.
func withoutStatuses(data []byte) []byte {
	const statusLine = "  status:\n"
	if !bytes.Contains(data, []byte(statusLine)) {
		return data
	}
	kept := make([]byte, 0, len(data))
	inItems := false
	inStatus := false
	keeps := true
	for line := range bytes.Lines(data) {
		field, isBelow := bytes.CutPrefix(line, []byte("    "))
		switch {
		case line[0] == '\n', inStatus && isBelow && bytes.HasPrefix(field, []byte(" ")):
			// It belongs to the field above.
		case inStatus && isBelow:
			keeps = bytes.HasPrefix(field, []byte("allocatable:")) || bytes.HasPrefix(field, []byte("phase:"))
		default:
			if line[0] != ' ' {
				// At the margin stands a key of the list, or the dash of an item.
				inItems = string(line) == "items:\n" || inItems && bytes.HasPrefix(line, []byte("- "))
			}
			inStatus = inItems && string(line) == statusLine
			keeps = true
		}
		if keeps {
			kept = append(kept, line...)
		}
	}
	return kept
}

// CheckDistinct fails if the objects of one file have a node or pool twice.
func CheckDistinct(objects []Object) error {
	seen := make(map[string]bool, len(objects))
	for _, object := range objects {
		for _, node := range object.nodes {
			if seen[node.Name] {
				return fmt.Errorf("%s %s is given twice; keep one", node.noun(), node.Name)
			}
			seen[node.Name] = true
		}
	}
	return nil
}

// HasNodes reports whether the object is a node or has a pool.
func (o Object) HasNodes() bool { return len(o.nodes) > 0 }

func (n Node) noun() string {
	if n.isPool() {
		return "pool"
	}
	return "node"
}

type metadata struct {
	Name      string            `json:"name"`
	Namespace string            `json:"namespace"`
	Labels    map[string]string `json:"labels"`
}

func nameOf(root *yamltree.Node) string { return root.Get("metadata", "name").Text() }

func readNode(at validate.Cursor) Object {
	var written struct {
		Metadata metadata `json:"metadata"`
		Spec     struct {
			Taints []writtenTaint `json:"taints"`
		} `json:"spec"`
	}
	at.Decode(&written, decode.Lenient)
	taints := readTaints(at.Child("spec", "taints"), written.Spec.Taints)
	allocatable := Quantities(at.Node().Get("status", "allocatable"))
	return Object{nodes: []Node{{Name: written.Metadata.Name, Labels: written.Metadata.Labels, Taints: taints, Allocatable: allocatable}}}
}

// runtimeClass is what admission adds to each pod that names the RuntimeClass.
type runtimeClass struct {
	name         string
	NodeSelector map[string]string   `json:"nodeSelector"`
	Tolerations  []corev1.Toleration `json:"tolerations"`
}

func readRuntimeClass(at validate.Cursor) Object {
	class := &runtimeClass{}
	at.Child("scheduling").Decode(class, decode.Lenient)
	class.name = nameOf(at.Node())
	maps.DeleteFunc(class.NodeSelector, func(_, value string) bool { return isPlaceholder(value) })
	return Object{runtimeClass: class}
}

func readNamespace(at validate.Cursor) Object {
	annotations := map[string]string{}
	for key, value := range at.Node().Get("metadata", "annotations").Entries() {
		annotations[key.Value] = value.Text()
	}
	return Object{namespace: NewNamespace(nameOf(at.Node()), annotations)}
}
