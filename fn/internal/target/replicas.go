package target

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

var specPath = yamltree.Path{}.Child("spec")

// counter is the facts of a pod whose source can tell its count.
type counter interface{ Replicas() policy.Count }

// replicasOf returns each count that a pod may have.
func (s Surroundings) replicasOf(facts policy.Facts, subject *policy.Subject) []policy.Count {
	if facts.IsDaemon() {
		return []policy.Count{policy.NoCount}
	}
	own, isCounted := facts.(counter)
	if !isCounted {
		return []policy.Count{policy.UnknownCount}
	}
	counts, isScaled := s.maximaOf(subject)
	if !isScaled {
		counts = append(counts, own.Replicas())
	}
	return counts
}

// Replicas is the count that the resource itself gives the pod.
func (f *Facts) Replicas() policy.Count {
	r := f.resource
	switch {
	case r.Entry == nil || r.Undecided("kind"):
		return policy.UnknownCount
	case !r.Entry.IsBuiltIn():
		return f.operatorsCount()
	}
	switch r.Header.Kind {
	case "Pod":
		return 1
	case "PodTemplate":
		return policy.NoCount
	case "Job", "CronJob":
		job := f.site.Object[:len(f.site.Object)-2]
		atOnce := r.countAt(job.Child("parallelism"), 1)
		if atOnce == 1 {
			return 1
		}
		return min(atOnce, r.countAt(job.Child("completions"), atOnce))
	default:
		return r.countAt(specPath.Child("replicas"), 1)
	}
}

// countKeys are what operators call the number of a component's pods.
var countKeys = []string{"replicas", "replicaCount", "instances", "count", "size"}

// operatorsCount is the nearest count on the way from the pod up to the resource. One that stands above several
// pods is that of the first, as an entry lists the main pod first.
func (f *Facts) operatorsCount() policy.Count {
	r := f.resource
	all := r.Entry.Find(r.Input).Sites
	for depth := len(f.site.Object); depth > 0; depth-- {
		above := f.site.Object[:depth]
		first := slices.IndexFunc(all, func(site sites.Site) bool {
			return len(site.Object) >= depth && slices.Equal(site.Object[:depth], above)
		})
		if first < 0 || all[first].Pod != f.site.Pod || !slices.Equal(all[first].Object, f.site.Object) {
			break
		}
		for _, key := range countKeys {
			count := r.Input.At(above).Get(key)
			if count == nil {
				continue
			}
			// A size may also be that of a disk.
			if _, isNumber := count.Int(); isNumber || key == "replicas" || r.Template.Opaque(count) {
				return r.countAt(above.Child(key), policy.UnknownCount)
			}
		}
	}
	if f.isLikeDeployment() {
		return r.countAt(specPath.Child("replicas"), 1)
	}
	return policy.UnknownCount
}

// isLikeDeployment holds for a Rollout, for example.
func (f *Facts) isLikeDeployment() bool {
	return f.site.Pod.Path == "spec.template.spec" && f.resource.Input.Get("spec", "selector") != nil
}

// countAt is the whole number at a path, or the default if there is nothing.
func (r *Resource) countAt(path yamltree.Path, absent policy.Count) policy.Count {
	text := r.textAt(path)
	if text == "" && r.Input.At(path).IsNull() {
		return absent
	}
	count, err := strconv.ParseUint(text, 10, 31)
	if err != nil {
		return policy.UnknownCount
	}
	return policy.Count(count)
}

// scaleTarget is what an autoscaler names. Its name may be policy.Unknown.
type scaleTarget struct{ kind, name string }

type autoscaler struct {
	resource         *workspace.Resource
	minimum, maximum policy.Count
}

// maximaOf returns the maxima of the autoscalers that may be a resource's, and whether one surely is.
// In a build only its own count, as those around it may be another overlay's.
func (s Surroundings) maximaOf(subject *policy.Subject) (maxima []policy.Count, isScaled bool) {
	all := autoscalersIn(s.Inputs)
	for _, name := range []string{subject.Name, policy.Unknown} {
		for _, scaler := range all[scaleTarget{subject.Kind, name}] {
			if mayScale(scaler.resource, s.Resource) && !s.hasNearerTarget(scaler.resource, subject) {
				maxima = append(maxima, scaler.maximum)
				isScaled = isScaled || name != policy.Unknown && !s.Inputs.IsPatch(scaler.resource)
			}
		}
	}
	return maxima, isScaled
}

// MostReplicas is the maximum of the first autoscaler among the Others that names the resource.
func (r *Resource) MostReplicas() (maximum policy.Count, isScaled bool) {
	scalers := autoscalersIn(r.Others)[scaleTarget{r.Header.Kind, r.textAt(metadataPath.Child("name"))}]
	if len(scalers) == 0 {
		return 0, false
	}
	return scalers[0].maximum, true
}

// mayScale compares namespaces. One that is missing is set when the two are deployed.
func mayScale(scaler, workload *workspace.Resource) bool {
	path := metadataPath.Child("namespace")
	namespaces := []string{asResource(scaler).textAt(path), asResource(workload).textAt(path)}
	return namespaces[0] == namespaces[1] || slices.Contains(namespaces, "") || slices.Contains(namespaces, policy.Unknown)
}

// hasNearerTarget reports whether an autoscaler stands nearer to another workload of the same name, as in another cluster's folder.
func (s Surroundings) hasNearerTarget(scaler *workspace.Resource, subject *policy.Subject) bool {
	return s.Inputs.Outer == nil && slices.ContainsFunc(namesakes(s.Inputs, subject.Kind, subject.Name), func(other *workspace.Resource) bool {
		return mayScale(scaler, other) && sharedFolders(scaler, other) > sharedFolders(scaler, s.Resource)
	})
}

// kedaMaximum is the default of a ScaledObject's maxReplicaCount.
const kedaMaximum = 100

func autoscalersIn(view *workspace.Workspace) map[scaleTarget][]autoscaler {
	type byTarget struct{}
	return workspace.Index(view, byTarget{}, func() map[scaleTarget][]autoscaler { return readAutoscalers(view) })
}

func readAutoscalers(view *workspace.Workspace) map[scaleTarget][]autoscaler {
	byTarget := map[scaleTarget][]autoscaler{}
	for _, resource := range view.OfKind(policy.AutoscalerKind, policy.ScaledObjectKind) {
		r := asResource(resource)
		reference := specPath.Child("scaleTargetRef")
		target := scaleTarget{cmp.Or(r.textAt(reference.Child("kind")), "Deployment"), r.textAt(reference.Child("name"))}
		minimum := r.countAt(specPath.Child("minReplicas"), 1)
		maximum := r.countAt(specPath.Child("maxReplicas"), policy.UnknownCount)
		if r.Header.Kind == policy.ScaledObjectKind {
			minimum = r.countAt(specPath.Child("minReplicaCount"), 0)
			maximum = r.countAt(specPath.Child("maxReplicaCount"), kedaMaximum)
		}
		byTarget[target] = append(byTarget[target], autoscaler{resource, minimum, maximum})
	}
	return byTarget
}
