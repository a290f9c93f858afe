package live

import (
	"regexp"
	"strings"
	"sync"

	appsv1 "k8s.io/api/apps/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/lists"
)

// objectKey names a resource in one cluster.
type objectKey struct{ kind, namespace, name string }

func keyOf(id finding.Resource) objectKey { return objectKey{id.Kind, id.Namespace, id.Name} }

// index finds the resources of a dump. Of two with one name, the later counts.
type index struct {
	objects map[objectKey]*Object
	pods    map[objectKey]*Pod
}

func (p *Pod) key() objectKey { return objectKey{"Pod", p.ID.Namespace, p.Name} }

// Owners groups the pods, in the order of the dump. A pod that is gone counts for nothing, unless it is the last
// run of a CronJob, which leaves no other trace of itself.
func (d *Dump) Owners() []*Owner {
	x := index{objects: make(map[objectKey]*Object, len(d.Objects)), pods: make(map[objectKey]*Pod, len(d.Pods))}
	for _, object := range d.Objects {
		x.objects[keyOf(object.ID)] = object
	}
	for _, pod := range d.Pods {
		x.pods[pod.key()] = pod
	}

	var all []*Owner
	byTemplate := map[*Template]*Owner{}
	lastRuns := map[finding.Resource]*Pod{}
	for _, pod := range d.Pods {
		if pod.Name != "" && x.pods[pod.key()] != pod {
			continue
		}
		owner := byTemplate[pod.Template]
		if owner == nil {
			owner = x.newOwner(pod.Template)
			byTemplate[pod.Template] = owner
			all = append(all, owner)
		}
		owner.pods = append(owner.pods, pod)
		if !pod.IsGone {
			owner.Nodes = append(owner.Nodes, pod.Node)
		}
		if last := lastRuns[owner.ID]; owner.ID.Kind == "CronJob" && (last == nil || pod.Created >= last.Created) {
			lastRuns[owner.ID] = pod
		}
	}

	return lists.Filter(all, func(owner *Owner) bool {
		last := lastRuns[owner.ID]
		return len(owner.Nodes) > 0 || last != nil && last.Template == owner.Template
	})
}

// maxChain ends a circle of owners. A real chain has up to five links.
const maxChain = 10

func (x *index) newOwner(template *Template) *Owner {
	outermost := &template.Object
	chain := []*Object{outermost}
	for outermost.Controller.Kind != "" && len(chain) < maxChain {
		outermost = x.find(outermost.Controller, template)
		chain = append(chain, outermost)
	}
	namespace := x.objects[objectKey{kind: "Namespace", name: template.ID.Namespace}]
	return &Owner{ID: outermost.ID, Template: template, chain: chain, namespaceObject: namespace}
}

// find returns an owner of some pods. For one that the dump lacks, their labels stand in for its own.
func (x *index) find(id finding.Resource, pods *Template) *Object {
	if clusterWide := x.objects[keyOf(id)]; clusterWide != nil {
		return clusterWide
	}
	id.Namespace = pods.ID.Namespace
	if object := x.objects[keyOf(id)]; object != nil {
		return object
	}
	// A pod may own others, as Spark's driver does.
	if pod := x.pods[keyOf(id)]; pod != nil {
		return &Object{ID: id, Controller: pod.Controller, Labels: pod.Labels, Annotations: pod.Annotations}
	}
	return &Object{ID: id, Controller: guessController(id, pods), Labels: pods.Labels, Annotations: pods.Annotations}
}

const (
	rolloutHashLabel           = "rollouts-pod-template-hash"
	deploymentConfigAnnotation = "openshift.io/deployment-config.name"
)

// guessController tells by a resource's name, and by its pods, what has made it. It has no kind if nothing seems to have.
func guessController(id finding.Resource, pods *Template) finding.Resource {
	switch id.Kind {
	case "ReplicaSet":
		if name, found := strings.CutSuffix(id.Name, "-"+pods.Labels[rolloutHashLabel]); found {
			return finding.Resource{APIVersion: "argoproj.io/v1alpha1", Kind: "Rollout", Name: name}
		}
		if name, found := strings.CutSuffix(id.Name, "-"+pods.Labels[appsv1.DefaultDeploymentUniqueLabelKey]); found {
			return finding.Resource{APIVersion: "apps/v1", Kind: "Deployment", Name: name}
		}
	case "ReplicationController":
		if name := pods.Annotations[deploymentConfigAnnotation]; name != "" {
			return finding.Resource{APIVersion: "apps.openshift.io/v1", Kind: "DeploymentConfig", Name: name}
		}
	case "Job":
		if match := scheduledJob().FindStringSubmatch(id.Name); match != nil {
			return finding.Resource{APIVersion: "batch/v1", Kind: "CronJob", Name: match[1]}
		}
	}
	return finding.Resource{}
}

// scheduledJob matches the name that a CronJob gives a Job. That ends in the minutes since 1970, which have been over
// 25 million since 2017. A date such as 20260131 is less.
var scheduledJob = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(.+)-(?:2[5-9]|[3-9]\d)\d{6}$`) })
