package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/setscheduling/set-scheduling/fn/internal/config/api"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/track"
	"github.com/setscheduling/set-scheduling/fn/internal/validate"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/decode"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

const (
	unnamed       = "flags"
	configMapKind = "ConfigMap"
)

var policies = []string{string(schedule.Override), string(schedule.Keep), string(schedule.Fail)}

// Read parses a config file. The finding is set if that fails.
func Read(name string, data []byte) (Source, *finding.Finding) {
	source := Source{File: name}
	stream, err := krm.Decode(data)
	if err != nil {
		return source, new(finding.New(finding.InvalidConfig, "%v", err).In(name))
	}
	lines := &yamltree.Lines{Text: stream.Source()}
	faultAt := func(offset int, message string) *finding.Finding {
		fault := finding.New(finding.InvalidConfig, "%s", message).In(name)
		fault.Line = lines.At(offset)
		return &fault
	}
	for _, piece := range krm.Split(lines.Text) {
		parsed, err := yamltree.Parse(piece.In(lines.Text))
		if fault, failed := errors.AsType[*yamltree.ParseError](err); failed {
			return source, faultAt(piece.Start+fault.Offset, "the config does not parse: "+fault.Message)
		}
		if parsed.Root.IsNull() {
			continue
		}
		if source.Root != nil {
			return source, faultAt(piece.Start+int(parsed.Root.Start), "the config has a second document; keep one, and use rules for the rest")
		}
		source.Root = parsed.Root
		source.Line = func(n *yamltree.Node) int { return lines.At(piece.Start + int(n.Start)) }
	}
	if source.Root == nil {
		// An empty file more likely comes from a step that failed than from a wish for no constraints.
		return source, faultAt(0, "the config file is empty; give a SetScheduling or a ConfigMap")
	}
	return source, nil
}

// Load checks the source and the flags, and returns a finding for each fault and each migration of
// the config's own constraints. The Config is nil if there is any fault.
func Load(source Source, flags Flags) (*Config, []finding.Finding) {
	root := validate.Start(source)
	spec := readSpec(root)
	overrides := flags.shorthand(root)
	overrides.addTo(&spec)
	config := compile(root, &spec)
	config.addNodeSelector(overrides.nodeSelector)
	config.Track = spec.Track || flags.Track
	config.Check = spec.Check || flags.Check
	if config.Track && len(content.IsLabelKey(track.AnnotationPrefix+config.Name)) > 0 {
		root.Child("metadata", "name").Fault("%q makes no valid key for the annotation %sNAME that track keeps; "+
			"use up to 55 letters, digits, '-', '_' and '.', with a letter or digit at the end", config.Name, track.AnnotationPrefix)
	}

	findings := root.Report.Findings
	slices.SortStableFunc(findings, func(a, b finding.Finding) int { return a.Line - b.Line })
	if root.HasFault() {
		return nil, findings
	}
	return config, findings
}

// readSpec decodes either kind of config.
func readSpec(root cursor) api.Spec {
	node := root.Node()
	if node.IsEmpty() {
		return api.Spec{}
	}
	if !node.IsMapping() {
		root.Fault("the config must be a %s or a ConfigMap, but is %s", api.Kind, node.Type())
		return api.Spec{}
	}
	root.Report.Resource = readIdentity(root)

	switch kind := root.Report.Resource.Kind; kind {
	case api.Kind:
		return readSetScheduling(root)
	case configMapKind:
		return readConfigMap(root)
	default:
		root.Child("kind").CheckOneOf("kind of config", kind, []string{api.Kind, configMapKind})
		return api.Spec{}
	}
}

// readSetScheduling checks the fields that flags can replace or add to. Afterwards a fault would be hidden, or have no place.
func readSetScheduling(root cursor) api.Spec {
	checkVersion(root, api.Version)
	var resource api.SetScheduling
	root.Decode(&resource, decode.Strict)

	at := root.Child("spec")
	spec := resource.Spec
	checkConstraints(at, spec.Constraints)
	checkOnConflict(at.Child("onConflict"), spec.OnConflict)
	for i, name := range spec.Migrate.Presets {
		checkPreset(at.Child("migrate", "presets").Item(i), name)
	}
	for i, entry := range spec.Accept {
		checkAcceptedCode(at.Child("accept").Item(i).Child("code"), entry.Code)
	}
	return spec
}

// readIdentity reads only the name of the metadata, as hosts add to it what they like.
func readIdentity(root cursor) finding.Resource {
	var metadata struct {
		Name string `json:"name"`
	}
	node := root.Node()
	root.Child("metadata").Decode(&metadata, decode.Lenient)
	return finding.Resource{
		APIVersion: node.Get("apiVersion").Text(),
		Kind:       node.Get("kind").Text(),
		Namespace:  node.Get("metadata", "namespace").Text(),
		Name:       metadata.Name,
	}
}

func checkVersion(root cursor, want string) {
	if resource := root.Report.Resource; resource.APIVersion != want {
		root.Child("apiVersion").Fault("must be %s for a %s, but is %q", want, resource.Kind, resource.APIVersion)
	}
}

func checkOnConflict(at cursor, choice schedule.Policy) {
	if choice != "" {
		at.CheckOneOf("policy", string(choice), policies)
	}
}

func compile(root cursor, spec *api.Spec) *Config {
	at := root.Child("spec")
	if root.Report.Resource.Kind == configMapKind {
		at = root.Child("data")
	}
	config := &Config{
		Name: cmp.Or(root.Report.Resource.Name, unnamed),
		Policy: policy.Policy{
			File:       root.Report.File,
			OnConflict: cmp.Or(spec.OnConflict, schedule.Override),
			Migrations: compileMigrations(at.Child("migrate"), spec.Migrate),
			Accept:     compileAcceptances(at.Child("accept"), spec.Accept),
		},
		Catalogue:      compileCatalogue(at.Child("customResources"), spec.CustomResources),
		Charts:         compileCharts(at.Child("charts"), spec.Charts),
		Nodes:          compileNodes(at.Child("nodes"), spec.Nodes),
		NodesFromInput: spec.NodesFromInput,
		spec:           at,
	}
	config.Scope, config.Base = config.compileLayer(at, &spec.Layer)
	for i := range spec.Rules {
		at := at.Child("rules").Item(i)
		written := &spec.Rules[i]
		checkConstraints(at, written.Constraints)
		rule := policy.Rule{Origin: originOf(at), Name: cmp.Or(written.Name, fmt.Sprintf("rules[%d]", i))}
		rule.Scope, rule.Layer = config.compileLayer(at, &written.Layer)
		config.Rules = append(config.Rules, rule)
	}
	return config
}

func originOf(at cursor) (origin policy.Origin) {
	origin.Field, origin.File, origin.Line = at.Origin()
	return origin
}

func sortedKeys[V any](values map[string]V) []string { return slices.Sorted(maps.Keys(values)) }
