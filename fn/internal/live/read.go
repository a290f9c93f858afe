package live

import (
	"cmp"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// IsPod reports whether a resource is a Pod that an API server has stored, and no manifest of one.
func IsPod(root *yamltree.Node) bool {
	isStored := root.Get("metadata", "uid").Text() != "" || root.Get("status", "phase").Text() != ""
	// The items of a PodList have no kind.
	if root.Get("kind") == nil {
		return isStored && root.Get("spec", "containers") != nil
	}
	return isStored && root.Get("kind").Text() == "Pod" && root.Get("apiVersion").Text() == "v1"
}

// ReadPod reads what tells a pod from its replicas. The caller adds the Template.
func ReadPod(root *yamltree.Node) *Pod {
	metadata := root.Get("metadata")
	phase := corev1.PodPhase(root.Get("status", "phase").Text())
	return &Pod{
		Name:    metadata.Get("name").Text(),
		Node:    root.Get("spec", "nodeName").Text(),
		Created: metadata.Get("creationTimestamp").Text(),
		IsGone:  phase == corev1.PodSucceeded || phase == corev1.PodFailed || metadata.Get("deletionTimestamp").Text() != "",
	}
}

// ReadObject reads a resource that is no pod.
func ReadObject(root *yamltree.Node) *Object {
	metadata := root.Get("metadata")
	return &Object{
		ID: finding.Resource{
			APIVersion: root.Get("apiVersion").Text(), Kind: root.Get("kind").Text(),
			Namespace: metadata.Get("namespace").Text(), Name: metadata.Get("name").Text(),
		},
		Controller:  ControllerOf(root),
		Labels:      textsOf(metadata.Get("labels"), func(string) bool { return true }),
		Annotations: textsOf(metadata.Get("annotations"), func(key string) bool { return key != corev1.LastAppliedConfigAnnotation }),
	}
}

// ReadSharedMetadata reads the metadata that a pod shares with its replicas.
func ReadSharedMetadata(root *yamltree.Node) *Object {
	metadata := root.Get("metadata")
	object := &Object{
		ID:         finding.Resource{APIVersion: "v1", Kind: "Pod", Namespace: cmp.Or(metadata.Get("namespace").Text(), metav1.NamespaceDefault)},
		Controller: ControllerOf(root),
		Labels:     textsOf(metadata.Get("labels"), isSharedLabel),
	}
	object.ID.Name = sharedName(metadata, object.Controller)
	object.Annotations = textsOf(metadata.Get("annotations"), func(key string) bool { return isSharedAnnotation(key, object.Controller) })
	return object
}

// SharedMetadata lists texts that are the same for two pods only if ReadSharedMetadata gives the same. It builds no map.
func SharedMetadata(root *yamltree.Node) []string {
	metadata, controller := root.Get("metadata"), ControllerOf(root)
	texts := make([]string, 0, 32)
	texts = append(texts, metadata.Get("namespace").Text(), sharedName(metadata, controller), controller.APIVersion, controller.Kind, controller.Name)
	for key, value := range metadata.Get("labels").Entries() {
		if isSharedLabel(key.Value) {
			texts = append(texts, key.Value, value.Value)
		}
	}
	texts = append(texts, "")
	for key, value := range metadata.Get("annotations").Entries() {
		if isSharedAnnotation(key.Value, controller) {
			texts = append(texts, key.Value, value.Value)
		}
	}
	return texts
}

// sharedName is "" for a pod that has a controller. A name that the API server has made up tells nobody anything.
func sharedName(metadata *yamltree.Node, controller finding.Resource) string {
	if controller.Kind != "" {
		return ""
	}
	return cmp.Or(metadata.Get("generateName").Text(), metadata.Get("name").Text())
}

// isSharedLabel is false for the labels that number a replica.
func isSharedLabel(key string) bool {
	return key != appsv1.StatefulSetPodNameLabel && key != appsv1.PodIndexLabel && key != "batch.kubernetes.io/job-completion-index"
}

// isSharedAnnotation keeps only those that are asked for, as network plugins give each replica its own.
// A pod without a controller is a workload itself, and selectors see its annotations.
func isSharedAnnotation(key string, controller finding.Resource) bool {
	if controller.Kind == "" {
		return key != corev1.LastAppliedConfigAnnotation
	}
	return slices.Contains(tellingAnnotations, key)
}

var tellingAnnotations = []string{
	skipAnnotation, corev1.MirrorPodAnnotationKey, deploymentConfigAnnotation, helmReleaseAnnotation, helmNamespaceAnnotation, argoAnnotation,
}

// ControllerOf is the owner that is marked as the controller, or else the first, as some operators mark none.
// It has no namespace, which is that of what it owns.
func ControllerOf(root *yamltree.Node) finding.Resource {
	owners := root.Get("metadata", "ownerReferences").Items()
	if len(owners) == 0 {
		return finding.Resource{}
	}
	owner := owners[max(0, slices.IndexFunc(owners, func(owner *yamltree.Node) bool { return owner.Get("controller").Bool() }))]
	return finding.Resource{APIVersion: owner.Get("apiVersion").Text(), Kind: owner.Get("kind").Text(), Name: owner.Get("name").Text()}
}

// textsOf reads the wanted keys of a mapping. It is nil if there are none.
func textsOf(mapping *yamltree.Node, isWanted func(key string) bool) map[string]string {
	var texts map[string]string
	for key, value := range mapping.Entries() {
		if !isWanted(key.Value) {
			continue
		}
		if texts == nil {
			texts = map[string]string{}
		}
		texts[key.Value] = value.Text()
	}
	return texts
}
