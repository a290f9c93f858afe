// Package explain describes what a run does to each pod.
package explain

import (
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/nodes"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
)

// Explanation says what happened to one pod spec. Its JSON form is that of explain, less the nodes.
type Explanation struct {
	Resource  finding.Resource `json:"resource"`
	Component string           `json:"component"`
	File      string           `json:"file"`
	Line      int              `json:"line"`
	// Kustomization is the folder of the kustomization whose build has the pod, or "".
	Kustomization string `json:"kustomization"`
	// Skipped is why the pod was left out, if it was.
	Skipped string `json:"skipped"`
	// Rules names the rules that matched.
	Rules   []string          `json:"rules"`
	Changes []schedule.Change `json:"changes"`
	// Judged is set if nodes were given, and enough is known of the pod to tell which it fits.
	Judged bool `json:"judged"`
	// Before and After are those nodes.
	Before nodes.Set `json:"-"`
	After  nodes.Set `json:"-"`
}
