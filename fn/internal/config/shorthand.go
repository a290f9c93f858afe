package config

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/config/api"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
)

// shorthand is the part of a config that flags and a ConfigMap can spell as strings.
type shorthand struct {
	nodeSelector, tolerations, presets, accept         setting
	priorityClass, scheduler, runtimeClass, onConflict setting
	keepNodename, eitherLabel                          bool
}

// setting is the text of one flag, or of one key of a ConfigMap.
type setting struct {
	at   cursor
	text string
}

// entries yields the parts between commas, each with a cursor that quotes it.
func (s setting) entries() iter.Seq2[cursor, string] {
	return func(yield func(cursor, string) bool) {
		for entry := range strings.SplitSeq(s.text, ",") {
			entry = strings.TrimSpace(entry)
			if entry != "" && !yield(s.at.within(entry), entry) {
				return
			}
		}
	}
}

func (f Flags) shorthand(r *report) shorthand {
	flag := func(name string, values ...string) setting {
		return setting{cursor{report: r, flag: name}, strings.Join(values, ",")}
	}
	return shorthand{
		nodeSelector:  flag("--node-selector", f.NodeSelector...),
		tolerations:   flag("--toleration", f.Tolerations...),
		presets:       flag("--migrate", f.Migrate...),
		priorityClass: flag("--priority-class", f.PriorityClass),
		scheduler:     flag("--scheduler-name", f.SchedulerName),
		runtimeClass:  flag("--runtime-class", f.RuntimeClass),
		onConflict:    flag("--on-conflict", f.OnConflict),
		keepNodename:  f.KeepNodename,
		eitherLabel:   f.EitherLabel,
		accept:        flag("--accept", f.Accept...),
	}
}

// addTo checks the settings and adds them to the top level, in place of those that they contradict.
// It leaves out the nodeSelector, whose contradictions show only after the migration.
func (s shorthand) addTo(spec *api.Spec) {
	for at, entry := range s.tolerations.entries() {
		spec.Tolerations = putToleration(spec.Tolerations, parseToleration(at, entry))
	}
	for _, name := range s.presets.entries() {
		checkPreset(s.presets.at, name)
		spec.Migrate.Presets = append(spec.Migrate.Presets, name)
	}
	if s.keepNodename {
		spec.Migrate.Nodename = new(false)
	}
	spec.Migrate.Either = spec.Migrate.Either || s.eitherLabel
	for _, code := range s.accept.entries() {
		checkAcceptedCode(s.accept.at, code)
		spec.Accept = append(spec.Accept, api.Acceptance{Code: code})
	}

	if s.priorityClass.text != "" {
		s.priorityClass.at.checkName("priority class name", s.priorityClass.text)
	}
	if s.runtimeClass.text != "" {
		s.runtimeClass.at.checkName("runtime class name", s.runtimeClass.text)
	}
	checkOnConflict(s.onConflict.at, schedule.Policy(s.onConflict.text))
	spec.PriorityClassName = cmp.Or(s.priorityClass.text, spec.PriorityClassName)
	spec.SchedulerName = cmp.Or(s.scheduler.text, spec.SchedulerName)
	spec.RuntimeClassName = cmp.Or(s.runtimeClass.text, spec.RuntimeClassName)
	spec.OnConflict = cmp.Or(schedule.Policy(s.onConflict.text), spec.OnConflict)
}

// addNodeSelector folds the labels into the top level as a later rule would be, so they also win over its node affinity.
func (c *Config) addNodeSelector(s setting) {
	added := schedule.Constraints{NodeSelector: parseNodeSelector(s)}
	if added.IsZero() || s.at.report.faults > 0 {
		return
	}
	added = migrate(s.at, added, c.Migrations)

	base := c.Base.Constraints.Placement()
	own := schedule.Placement{NodeSelector: base.NodeSelector, Required: base.Required}
	plan, err := c.Migrations.Fold(schedule.Layer{Constraints: own.Constraints()}, schedule.Layer{Constraints: added})
	if err == nil {
		own, _, err = plan.Apply(schedule.Placement{}, schedule.Traits{}, schedule.Override)
	}
	if err != nil {
		s.at.fault("%v", err)
		return
	}
	base.Take(&own, schedule.NodeConstraints)
	c.Base.Constraints = base.Constraints()
}

func parseNodeSelector(s setting) map[string]string {
	var selector map[string]string
	for at, entry := range s.entries() {
		key, value, paired := strings.Cut(entry, "=")
		if !paired {
			at.fault("a label must be spelled key=value")
			continue
		}
		at.checkKey("label key", key)
		at.checkValue("label value", value)
		if earlier, found := selector[key]; found && earlier != value {
			at.fault("contradicts %s=%s; keep one", key, earlier)
		}
		if selector == nil {
			selector = map[string]string{}
		}
		selector[key] = value
	}
	return selector
}

// parseToleration reads key[=value][:Effect], the way that kubectl taint spells the taint.
func parseToleration(at cursor, entry string) corev1.Toleration {
	taint, effect, _ := strings.Cut(entry, ":")
	key, value, valued := strings.Cut(taint, "=")
	toleration := corev1.Toleration{Key: key, Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffect(effect)}
	if valued {
		toleration.Operator = corev1.TolerationOpEqual
		toleration.Value = value
	}
	if key == "" {
		// An unset shell variable must not tolerate every taint.
		at.fault("the taint key is missing; spell it key=value:Effect, key:Effect or key")
	} else {
		checkToleration(at, toleration)
	}
	return toleration
}

// putToleration puts a toleration in the place of those for the same taint, or else at the end.
func putToleration(tolerations []corev1.Toleration, toleration corev1.Toleration) []corev1.Toleration {
	identity := schedule.TolerationIdentity(toleration)
	same := func(other corev1.Toleration) bool { return schedule.TolerationIdentity(other) == identity }
	first := slices.IndexFunc(tolerations, same)
	if first < 0 {
		return append(tolerations, toleration)
	}
	return slices.Insert(slices.DeleteFunc(tolerations, same), first, toleration)
}
