// Package explain describes what a run does to each pod. Its rows are all that the reports count.
package explain

import (
	"cmp"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/nodes"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
)

// Explanation says what becomes of one pod spec in one deployment, or of something whose pods are not reached.
// Its JSON form is that of explain, less the nodes.
type Explanation struct {
	Resource  finding.Resource `json:"resource"`
	Component string           `json:"component"`
	File      string           `json:"file"`
	Line      int              `json:"line"`
	// Release names the Helm release of a chart's pod, and Workload is the object that has the pod, as far as that is known.
	Release  string `json:"release"`
	Workload string `json:"workload"`
	// Kustomization is the folder of the kustomization whose build has the pod, or "".
	Kustomization string  `json:"kustomization"`
	Deployment    string  `json:"deployment"`
	Environment   string  `json:"environment"`
	State         State   `json:"state"`
	Restart       Restart `json:"restart"`
	// Skipped is why the pod was left out, if it was.
	Skipped string `json:"skipped"`
	// ResourceOptsOut is set if that is by an annotation on its resource, which the pods that run do not have.
	ResourceOptsOut bool `json:"-"`
	// Rules names the rules that matched.
	Rules   []string          `json:"rules"`
	Changes []schedule.Change `json:"changes"`
	// Judged is set if nodes were given, and enough is known of the pod to tell which it fits.
	Judged bool `json:"judged"`
	// Before and After are those nodes.
	Before nodes.Set `json:"-"`
	After  nodes.Set `json:"-"`
	// Pods is nil unless a check of all pods together needs it.
	Pods *Pods `json:"-"`

	// From and To are the node constraints of a pod that gets others.
	From string `json:"-"`
	To   string `json:"-"`
	// Cause is why the pod is held or unreached.
	Cause finding.Cause `json:"-"`
	// Through are the files and folders that may tell its environment, the most telling first.
	Through []string `json:"-"`
	// Namespace is the pod's, and Chart that of its release if a cluster is known. Either may be policy.Unknown.
	Namespace string `json:"-"`
	Chart     string `json:"-"`
}

// Pods is what the replicas of a row mean to other pods, and to their nodes.
type Pods struct {
	nodes.Needs
	nodes.Scale
	IsDaemon bool
	Labels   map[string]string
	// Before and After are the whole placement.
	Before, After schedule.Placement
	// Filled are the required anti-affinity terms that the run adds with a selector that is meant for these pods alone.
	Filled []corev1.PodAffinityTerm
	// Field is where the pod stands in its resource, and AntiAffinityField where such terms do.
	Field, AntiAffinityField string
}

// Name is what people call the pod: "Deployment/web", or "shop: Deployment/api" in a release.
func (e *Explanation) Name() string {
	name := e.Resource.String()
	switch {
	case e.Release != "" && e.Workload == "":
		name = "release " + e.Release
	case e.Release != "" && strings.Contains(e.Workload, "/"):
		return e.Release + ": " + e.Workload // A chart's component only repeats that name.
	case e.Release != "":
		name = e.Release + ": " + e.Workload
	case e.Resource.Name == "":
		name = strings.TrimSpace(name + " " + e.File)
	}
	if e.Component != "" {
		name += " (" + e.Component + ")"
	}
	return name
}

// Object is the resource that has the pod in the cluster. Of one that a release renders, any part may be missing.
func (e *Explanation) Object() finding.Resource {
	if e.Release == "" {
		return e.Resource
	}
	kind, name, _ := strings.Cut(e.Workload, "/")
	return finding.Resource{Kind: kind, Name: name, Namespace: e.Namespace}
}

// Leave takes back what was to change. The pod is unreached if anything was.
func (e *Explanation) Leave(why string, cause finding.Cause) {
	if e.Restart != None {
		e.State, e.Cause = Unreached, cause
	}
	e.Skipped = why
	e.KeepAsItIs()
}

// KeepAsItIs is for a pod whose changes are not made.
func (e *Explanation) KeepAsItIs() {
	if e.State == Changes {
		e.State = Done
	}
	e.Restart, e.Changes, e.After, e.From, e.To = None, nil, e.Before, "", ""
	if e.Pods != nil {
		e.Pods = new(*e.Pods) // Other views of the inputs share it.
		e.Pods.After, e.Pods.Filled = e.Pods.Before, nil
	}
}

// Complete adds a row for each thing that only a finding names, and says where each row is deployed.
func Complete(rows []*Explanation, findings []finding.Finding) []*Explanation {
	for i := range findings {
		if f := &findings[i]; StateAfter(f.Code) == Unreached && !f.HasRow {
			rows = append(rows, &Explanation{
				Resource: f.Resource, Component: f.Component, File: f.File, Line: f.Line,
				State: Unreached, Restart: None, Cause: f.Cause(),
			})
		}
	}
	nameEnvironments(rows)
	for _, row := range rows {
		row.Deployment = row.deployment()
	}
	return rows
}

func (e *Explanation) deployment() string {
	if e.Kustomization != "" || e.Release == "" {
		return cmp.Or(e.Kustomization, e.File)
	}
	holder := e.File
	if e.Resource.Name != "" {
		holder = e.Resource.String()
	}
	// One helmfile, or Applications of one name, may deploy a release to each environment.
	if !strings.Contains(holder, e.Environment) {
		holder += " (" + e.Environment + ")"
	}
	return holder
}
