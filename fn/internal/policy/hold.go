package policy

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
)

// attempt decides one pod under one choice of rules. Each of its hold methods looks for one sort of harm in the
// decision. If there is any, it takes the cause out of the plan, and decides again.
type attempt struct {
	*Decider
	pod    *Pod
	choice Choice
	start  schedule.Placement
	// plan is what is left of the plan that the config asks for.
	plan     schedule.Plan
	decision Decision
	// notes say what was held back, or let through with consent.
	notes []schedule.Note
}

// decide applies the plan, less its harmful parts.
func (a *attempt) decide() error {
	if err := a.retry(a.plan); err != nil {
		return err
	}
	for _, hold := range []func(*attempt) error{(*attempt).holdAgent, (*attempt).holdData, (*attempt).holdDevice} {
		if a.decision.InConflict() {
			break
		}
		if err := hold(a); err != nil {
			return err
		}
	}
	a.decision.Notes = append(a.decision.Notes, a.notes...)
	a.decision.IsPartial = a.decision.IsPartial || len(a.notes) > 0
	return nil
}

func (a *attempt) retry(plan schedule.Plan) (err error) {
	a.plan = plan
	a.decision, err = a.apply(a.start, a.pod, plan)
	return err
}

func (a *attempt) note(code finding.Code, field schedule.Field, format string, args ...any) {
	a.notes = append(a.notes, schedule.Note{Code: code, Field: field, Message: fmt.Sprintf(format, args...)})
}

// withConsent returns the plan in which only the layers that have some consent decide on the pod's nodes.
func (a *attempt) withConsent(needed consent) (schedule.Plan, error) {
	consenting := a.planFor(a.choice.layers.with(needed))
	return a.plan.WithNodesOf(&consenting.plan), consenting.err
}

// holdAgent keeps a node agent on all its nodes.
func (a *attempt) holdAgent() error {
	mayBeAgent := a.pod.Facts.IsDaemon() || isStaticPod(a.pod)
	if !mayBeAgent || a.choice.layers.allHave(mayNarrowAgent) || !schedule.Narrows(&a.decision.Migrated, &a.decision.Placement) {
		return nil
	}
	why := whyAgent(a.pod)
	if why == "" {
		return nil
	}
	plan, err := a.withConsent(mayNarrowAgent)
	if err != nil {
		return err
	}
	if a.pod.Current.PriorityClassName == nodeCritical {
		// Without its class, the next run would not know it for an agent.
		plan = plan.WithoutRemovalOf(schedule.PriorityClassName)
	}
	asked := a.decision.Placement
	if err := a.retry(plan); err != nil {
		return err
	}
	if schedule.Narrows(&a.decision.Placement, &asked) {
		a.note(finding.Protected, schedule.WholePod, "kept it on all its nodes, as it is a node agent: it %s; "+
			"to narrow it, single it out in an include by kind, name, component or chart, or accept %s", why, finding.DaemonSetNarrowed)
	}
	return nil
}

const nodeCritical = "system-node-critical"

// isStaticPod knows the likes of kube-apiserver.yaml, which a kubelet runs from a file. It stops one whose selector it does not meet.
func isStaticPod(pod *Pod) bool {
	return pod.Current.PriorityClassName == nodeCritical && pod.Facts.Subject().Kind == "Pod" && len(pod.Facts.Host().Mounts) > 0
}

// whyAgent says what shows that a pod serves the node itself, or returns "".
func whyAgent(pod *Pod) string {
	toleratesAll := func(t corev1.Toleration) bool {
		return t.Key == "" && t.Operator == corev1.TolerationOpExists && (t.Effect == "" || t.Effect == corev1.TaintEffectNoSchedule)
	}
	switch {
	case slices.ContainsFunc(pod.Current.Tolerations, toleratesAll):
		return "tolerates every taint"
	case pod.Current.PriorityClassName == nodeCritical:
		return "is " + nodeCritical
	}
	for _, mount := range pod.Facts.Host().Mounts {
		if IsAgentFolder(mount.Path) {
			return "mounts " + mount.Path
		}
	}
	return ""
}

// IsAgentFolder reports whether a folder is the kubelet's or the CNI's. Each distribution puts those somewhere else.
func IsAgentFolder(path string) bool { return agentFolder().MatchString(path) }

var agentFolder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i:kubelet)|(^|[^a-zA-Z])cni([^a-z]|$)`) })

// holdData keeps a pod on the node that has its data.
func (a *attempt) holdData() error {
	pod := a.pod
	migrations := a.policy.Migrations
	if len(migrations.PinsOf(&pod.Input)) == 0 || pod.Facts.IsDaemon() {
		return nil
	}
	// A rename does not move the pod, so the pins are compared under their new keys.
	renamed := func(p schedule.Placement) *schedule.Placement {
		return new(a.migrateWithin(p, a.decision.frozen, schedule.Limits{KeepPins: true, KeepSelector: true}).Placement)
	}
	own := renamed(pod.Input)
	pins := migrations.PinsOf(own)
	// The pod's node has the pod's other labels too, so to override one leaves the pod nowhere to run.
	if len(pins) == 0 || pins.AreKeptBy(migrations.PinsOf(renamed(a.decision.Placement))) && !a.overridesNodes() {
		return nil
	}
	data := dataOnNode(pod.Facts.Host())
	field := fieldOfPins(own, migrations)
	switch {
	case data == "":
	case a.choice.layers.allHave(mayLeaveData):
		a.note(finding.NodeLocalData, field, "no longer tied to the nodes with %s as it was, the pod may leave behind its data in %s", pins, data)
		a.notes[len(a.notes)-1].HasConsent = true
	default:
		a.note(finding.NodeLocalData, field, "kept the pod on the node with %s, which has its data in %s; "+
			"move the data to a volume that can follow it, or accept %s to let the pod go without it", pins, data, finding.NodeLocalData)
		if !pins.AreKeptBy(migrations.PinsOf(renamed(a.start))) {
			// An earlier tracked run has pinned the pod, and that is not taken back.
			a.decision.Placement.Take(&pod.Input, schedule.NodeConstraints|schedule.Tolerations.Set())
			return nil
		}
		// A remove may name a pin by its old key.
		plan := a.plan.KeepingPins(pins).KeepingPins(migrations.PinsOf(&pod.Input))
		return a.retry(plan.GivingWayTo(own, pod.Facts.OSName()))
	}
	return nil
}

func fieldOfPins(p *schedule.Placement, migrations schedule.Migrations) schedule.Field {
	switch {
	case p.NodeName != "":
		return schedule.NodeName
	case len(migrations.PinsOf(&schedule.Placement{NodeSelector: p.NodeSelector})) > 0:
		return schedule.NodeSelector
	default:
		return schedule.RequiredNodes
	}
}

// VolatileFolders hold nothing that a pod could leave behind.
var VolatileFolders = []string{"/proc", "/sys", "/run", "/var/run", "/etc/localtime", "/etc/timezone"}

// dataOnNode lists the mounts in which a pod can keep data, or returns "".
func dataOnNode(host schedule.Host) string {
	var data []string
	for _, mount := range host.Mounts {
		isBelow := func(folder string) bool { return strings.HasPrefix(mount.Path+"/", folder+"/") }
		if mount.MayHoldData && !slices.ContainsFunc(VolatileFolders, isBelow) {
			data = append(data, mount.String())
		}
	}
	return schedule.List(data)
}

// holdDevice keeps a pod on the nodes that it has chosen for its device.
func (a *attempt) holdDevice() error {
	if !a.overridesNodes() || a.choice.layers.allHave(mayLeaveDevice) {
		return nil
	}
	devices := a.pod.Facts.Host().Devices
	if len(devices) == 0 {
		return nil
	}
	asked, whole := a.decision.Placement, a.plan
	// What the layers with consent and the removals leave of the pod's own constraints has to stay.
	consented, err := a.withConsent(mayLeaveDevice)
	if err == nil {
		err = a.retry(consented.WithRemovalOf(&whole))
	}
	if err != nil {
		return err
	}
	stays := a.withOtherLevels(a.decision.Placement, a.pod.Abilities.Levels, a.decision.frozen)
	if !whole.ConflictsWith(&stays, schedule.Traits{}) {
		return a.retry(whole)
	}
	if err := a.retry(whole.GivingWayTo(&stays, "")); err != nil {
		return err
	}
	for _, change := range schedule.Changes(&asked, &a.decision.Placement) {
		if schedule.NodeConstraints.Has(change.Field) && len(change.Added) > 0 {
			a.note(finding.Protected, change.Field, "%s: kept the workload's %s, as the pod requests %s, which other nodes may lack; "+
				"to move it, single it out in an include by requests or name, or name the label in remove",
				change.Field, schedule.List(change.Added), schedule.List(devices))
		}
	}
	return nil
}

// overridesNodes reports whether the decision replaces a node constraint of the pod's own.
func (a *attempt) overridesNodes() bool {
	return slices.ContainsFunc(a.decision.Notes, func(note schedule.Note) bool {
		return note.Code == finding.Overridden && schedule.NodeConstraints.Has(note.Field)
	})
}
