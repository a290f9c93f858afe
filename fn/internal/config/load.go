package config

import (
	"cmp"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/setscheduling/set-scheduling/fn/internal/config/api"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/track"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/decode"
)

const (
	unnamed       = "flags"
	configMapKind = "ConfigMap"
)

var policies = []string{string(schedule.Override), string(schedule.Keep), string(schedule.Fail)}

// Load checks the source and the flags, and returns a finding for each fault and each migration of
// the config's own constraints. The Config is nil if there is any fault.
func Load(source Source, flags Flags) (*Config, []finding.Finding) {
	r := newReport(source)
	root := cursor{report: r}
	spec := readSpec(root)
	overrides := flags.shorthand(r)
	overrides.addTo(&spec)
	config := compile(root, &spec)
	config.addNodeSelector(overrides.nodeSelector)
	config.Track = spec.Track || flags.Track
	config.Check = spec.Check || flags.Check
	if config.Track && len(content.IsLabelKey(track.AnnotationPrefix+config.Name)) > 0 {
		root.child("metadata", "name").fault("%q makes no valid key for the annotation %sNAME that track keeps; "+
			"use up to 55 letters, digits, '-', '_' and '.', with a letter or digit at the end", config.Name, track.AnnotationPrefix)
	}

	slices.SortStableFunc(r.findings, func(a, b finding.Finding) int { return a.Line - b.Line })
	if r.faults > 0 {
		return nil, r.findings
	}
	return config, r.findings
}

// readSpec decodes either kind of config.
func readSpec(root cursor) api.Spec {
	node := root.node()
	if node.IsEmpty() {
		return api.Spec{}
	}
	if !node.IsMapping() {
		root.fault("the config must be a %s or a ConfigMap, but is %s", api.Kind, node.Type())
		return api.Spec{}
	}
	root.report.resource = readIdentity(root)

	switch kind := root.report.resource.Kind; kind {
	case api.Kind:
		return readSetScheduling(root)
	case configMapKind:
		return readConfigMap(root)
	default:
		root.child("kind").checkOneOf("kind of config", kind, []string{api.Kind, configMapKind})
		return api.Spec{}
	}
}

// readSetScheduling checks the fields that flags can replace or add to. Afterwards a fault would be hidden, or have no place.
func readSetScheduling(root cursor) api.Spec {
	checkVersion(root, api.Version)
	var resource api.SetScheduling
	root.decode(&resource, decode.Strict)

	at := root.child("spec")
	spec := resource.Spec
	checkConstraints(at, spec.Constraints)
	checkOnConflict(at.child("onConflict"), spec.OnConflict)
	for i, name := range spec.Migrate.Presets {
		checkPreset(at.child("migrate", "presets").item(i), name)
	}
	for i, entry := range spec.Accept {
		checkAcceptedCode(at.child("accept").item(i).child("code"), entry.Code)
	}
	return spec
}

// readIdentity reads only the name of the metadata, as hosts add to it what they like.
func readIdentity(root cursor) finding.Resource {
	var metadata struct {
		Name string `json:"name"`
	}
	node := root.node()
	root.child("metadata").decode(&metadata, decode.Lenient)
	return finding.Resource{
		APIVersion: node.Get("apiVersion").Text(),
		Kind:       node.Get("kind").Text(),
		Namespace:  node.Get("metadata", "namespace").Text(),
		Name:       metadata.Name,
	}
}

func checkVersion(root cursor, want string) {
	if resource := root.report.resource; resource.APIVersion != want {
		root.child("apiVersion").fault("must be %s for a %s, but is %q", want, resource.Kind, resource.APIVersion)
	}
}

func checkOnConflict(at cursor, choice schedule.Policy) {
	if choice != "" {
		at.checkOneOf("policy", string(choice), policies)
	}
}

func compile(root cursor, spec *api.Spec) *Config {
	at := root.child("spec")
	if root.report.resource.Kind == configMapKind {
		at = root.child("data")
	}
	config := &Config{
		Name: cmp.Or(root.report.resource.Name, unnamed),
		Policy: policy.Policy{
			File:       root.report.source.File,
			OnConflict: cmp.Or(spec.OnConflict, schedule.Override),
			Migrations: compileMigrations(at.child("migrate"), spec.Migrate),
			Accept:     compileAcceptances(at.child("accept"), spec.Accept),
		},
		Catalogue:      compileCatalogue(at.child("customResources"), spec.CustomResources),
		Charts:         compileCharts(at.child("charts"), spec.Charts),
		Nodes:          compileNodes(at.child("nodes"), spec.Nodes),
		NodesFromInput: spec.NodesFromInput,
	}
	config.Scope, config.Base = config.compileLayer(at, &spec.Layer)
	for i := range spec.Rules {
		at := at.child("rules").item(i)
		written := &spec.Rules[i]
		checkConstraints(at, written.Constraints)
		rule := policy.Rule{Origin: at.origin(), Name: cmp.Or(written.Name, fmt.Sprintf("rules[%d]", i))}
		rule.Scope, rule.Layer = config.compileLayer(at, &written.Layer)
		config.Rules = append(config.Rules, rule)
	}
	return config
}
