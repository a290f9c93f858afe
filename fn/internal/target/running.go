package target

import (
	"cmp"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/setscheduling/set-scheduling/fn/internal/nodes"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
)

// Running is the facts of a pod that is seen in its resource. Each figure is the least that it can be.
type Running interface {
	Claims(namespace string) nodes.Claims
	Needs() nodes.Needs
	Scale() nodes.Scale
}

// Claims implements Running.
func (f *Facts) Claims(namespace string) nodes.Claims {
	return nodes.ClaimsOf(f.resource.Header.Kind, namespace, f.resource.Input, f.object())
}

// Needs implements Running. An operator makes containers of its own, so only a whole PodSpec tells them.
func (f *Facts) Needs() nodes.Needs {
	if layoutOf(f.site.Pod) != podSpecLayout {
		return nodes.Needs{}
	}
	needs := nodes.NeedsOf(f.object())
	for _, list := range []string{"containers", "initContainers"} {
		for i := range f.object().Get(list).Items() {
			if f.resource.isHidden(f.site.Object.Child(list).Item(i).Child("resources")) {
				needs.Requests = nil
			}
		}
	}
	return needs
}

// Scale implements Running. What an operator calls a count is too much of a guess to go by.
func (f *Facts) Scale() nodes.Scale {
	r := f.resource
	count := f.Replicas()
	if count == policy.UnknownCount || !r.Entry.IsBuiltIn() && !f.isLikeDeployment() {
		return nodes.Scale{IsOpen: true}
	}
	scale := nodes.Scale{Replicas: max(int64(count), 0), IsOpen: r.Input.Get("spec", "replicas").IsNull()}
	if fewest, isScaled := r.fewestReplicas(); isScaled {
		scale = nodes.Scale{Replicas: max(int64(fewest), 0), IsOpen: true}
	}
	scale.NeedsSpare = r.Header.Kind == "Deployment" && r.takesNoPodDown(scale.Replicas)
	return scale
}

// fewestReplicas is the lowest minimum of the autoscalers that may be the resource's.
func (r *Resource) fewestReplicas() (fewest policy.Count, isScaled bool) {
	for view := r.Others; view != nil && !isScaled; view = view.Outer {
		for _, name := range []string{r.textAt(metadataPath.Child("name")), policy.Unknown} {
			for _, scaler := range autoscalersIn(view)[scaleTarget{r.Header.Kind, name}] {
				if !isScaled || scaler.minimum < fewest {
					fewest = scaler.minimum
				}
				isScaled = true
			}
		}
	}
	return fewest, isScaled
}

// takesNoPodDown reports whether a Deployment's maxUnavailable comes to 0, as the default of 25% does up to three replicas.
func (r *Resource) takesNoPodDown(replicas int64) bool {
	strategy := specPath.Child("strategy")
	if r.isHidden(strategy) || r.textAt(strategy.Child("type")) == string(appsv1.RecreateDeploymentStrategyType) {
		return false
	}
	comesToZero := func(key string, roundsUp bool) bool {
		written := intstr.Parse(cmp.Or(r.textAt(strategy.Child("rollingUpdate", key)), "25%"))
		pods, err := intstr.GetScaledValueFromIntOrPercent(&written, int(replicas), roundsUp)
		return err == nil && pods == 0
	}
	// If both are 0, the controller takes one pod down.
	return comesToZero("maxUnavailable", false) && !comesToZero("maxSurge", true)
}
