package config

import (
	"cmp"
	"iter"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/config/api"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/decode"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Flags add to the top level of the config, and win over it. An entry of any list may hold several, with commas between them.
type Flags struct {
	// NodeSelector holds key=value pairs.
	NodeSelector []string
	// Tolerations holds taints as kubectl taint spells them.
	Tolerations []string
	// Migrate names presets.
	Migrate []string
	// Accept names the codes of warnings.
	Accept []string
	// Names has the value of each of NameFlags.
	Names [len(NameFlags)]string

	OnConflict                              string
	KeepNodename, EitherLabel, Track, Check bool
}

// NameFlags are the flags for the constraints that hold a name. A ConfigMap has each under its key in a PodSpec.
var NameFlags = [...]struct {
	Field schedule.Field
	Flag  string
	// what is what a fault calls the name. It is "" if the API server takes any text.
	what string
}{
	{schedule.PriorityClassName, "priority-class", "priority class name"},
	{schedule.SchedulerName, "scheduler-name", ""},
	{schedule.RuntimeClassName, "runtime-class", "runtime class name"},
}

// shorthand is the part of a config that flags and a ConfigMap can spell as strings.
type shorthand struct {
	nodeSelector, tolerations, presets, accept, onConflict setting
	names                                                  [len(NameFlags)]setting
	keepNodename, eitherLabel                              bool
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
			if entry != "" && !yield(s.at.Within(entry), entry) {
				return
			}
		}
	}
}

func (f Flags) shorthand(root cursor) shorthand {
	flag := func(name string, values ...string) setting {
		return setting{root.Flag(name), strings.Join(values, ",")}
	}
	s := shorthand{
		nodeSelector: flag("--node-selector", f.NodeSelector...),
		tolerations:  flag("--toleration", f.Tolerations...),
		presets:      flag("--migrate", f.Migrate...),
		onConflict:   flag("--on-conflict", f.OnConflict),
		keepNodename: f.KeepNodename,
		eitherLabel:  f.EitherLabel,
		accept:       flag("--accept", f.Accept...),
	}
	for i, name := range NameFlags {
		s.names[i] = flag("--"+name.Flag, f.Names[i])
	}
	return s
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

	for i, name := range s.names {
		if name.text == "" {
			continue
		}
		if what := NameFlags[i].what; what != "" {
			name.at.CheckName(what, name.text)
		}
		placement := spec.Placement()
		*placement.Pointer(NameFlags[i].Field).(*string) = name.text
		spec.Constraints = placement.Constraints()
	}
	checkOnConflict(s.onConflict.at, schedule.Policy(s.onConflict.text))
	spec.OnConflict = cmp.Or(schedule.Policy(s.onConflict.text), spec.OnConflict)
}

// addNodeSelector folds the labels into the top level as a later rule would be, so they also win over its node affinity.
func (c *Config) addNodeSelector(s setting) {
	added := schedule.Constraints{NodeSelector: parseNodeSelector(s)}
	if added.IsZero() || s.at.HasFault() {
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
		s.at.Fault("%v", err)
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
			at.Fault("a label must be spelled key=value")
			continue
		}
		at.CheckKey("label key", key)
		at.CheckValue("label value", value)
		if earlier, found := selector[key]; found && earlier != value {
			at.Fault("contradicts %s=%s; keep one", key, earlier)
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
		at.Fault("the taint key is missing; spell it key=value:Effect, key:Effect or key")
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

// readConfigMap reads the config that a host makes of key=value arguments.
func readConfigMap(root cursor) api.Spec {
	checkVersion(root, "v1")
	var resource struct {
		APIVersion string                    `json:"apiVersion"`
		Kind       string                    `json:"kind"`
		Metadata   *yamltree.Node            `json:"metadata"`
		Immutable  bool                      `json:"immutable"`
		Data       map[string]*yamltree.Node `json:"data"`
	}
	root.Decode(&resource, decode.Strict)

	var known []string
	key := func(name string) cursor {
		known = append(known, name)
		return root.Child("data", name)
	}
	var settings shorthand
	settings.nodeSelector = readSetting(key("nodeSelector"))
	settings.tolerations = readSetting(key("tolerations"))
	for i, name := range NameFlags {
		settings.names[i] = readSetting(key(name.Field.Key()))
	}
	settings.onConflict = readSetting(key("onConflict"))
	settings.presets = readSetting(key("migrate"))
	settings.accept = readSetting(key("accept"))
	settings.keepNodename = readSwitch(key("keepNodename"))
	settings.eitherLabel = readSwitch(key("eitherLabel"))
	for _, name := range sortedKeys(resource.Data) {
		if !slices.Contains(known, name) {
			root.Child("data", name).Fault("unknown field; %s", decode.Suggest(name, known))
		}
	}

	var spec api.Spec
	settings.addTo(&spec)
	spec.NodeSelector = parseNodeSelector(settings.nodeSelector)
	return spec
}

func readSetting(at cursor) setting {
	read := setting{at: at}
	at.Decode(&read.text, decode.Strict)
	return read
}

// readSwitch takes a boolean or a string, as hosts differ in whether they quote it.
func readSwitch(at cursor) bool {
	node := at.Node()
	if node.IsNull() || node.Type() == yamltree.Boolean {
		return node.Bool()
	}
	on, err := strconv.ParseBool(node.Text())
	if err != nil {
		at.Fault(`must be "true" or "false"`)
	}
	return on
}
