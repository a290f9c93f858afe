package chart

import (
	"github.com/setscheduling/set-scheduling/fn/internal/catalog"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// The names of the fields that have rules of their own.
const (
	NodeSelector = "nodeSelector"
	Tolerations  = "tolerations"
	Affinity     = "affinity"
	NodeAffinity = "nodeAffinity"
	Spread       = "topologySpreadConstraints"
)

// SpecKey is the key of a PodSpec that a field is in, or below.
func SpecKey(field string) string { return SpecPath(field)[0].Key }

// SpecPath is the place of a field in a PodSpec.
func SpecPath(field string) yamltree.Path {
	if catalog.IsAffinityPart(field) {
		return yamltree.Path{}.Child(Affinity, field)
	}
	return yamltree.Path{}.Child(field)
}

// SpecAt collects the scheduling fields of a pod in a resource, and spells them as in a PodSpec.
func SpecAt(object *yamltree.Node, shape *sites.PodEntry) *yamltree.Node {
	spec := yamltree.NewMapping()
	for _, field := range catalog.FieldNames {
		place, taken := shape.Place(field)
		value := WithoutNulls(object.Get(place.Keys...))
		if taken && field != Affinity && !IsBlank(value) {
			spec = spec.With(SpecPath(field), value)
		}
	}
	return spec
}

// BuiltInAPIVersion is the apiVersion of a workload kind of Kubernetes itself, and "" for any other kind.
func BuiltInAPIVersion(kind string) string {
	switch kind {
	case "Deployment", "StatefulSet", "DaemonSet", "ReplicaSet":
		return "apps/v1"
	case "Job", "CronJob":
		return "batch/v1"
	case "Pod", "ReplicationController":
		return "v1"
	default:
		return ""
	}
}
