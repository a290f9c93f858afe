package kustomize_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"
)

// dice draws trees and configs from few keys and values, so that they often meet.
type dice struct {
	*rand.Rand
	t     *testing.T
	files tree
}

func (d dice) pick(from ...string) string { return from[d.IntN(len(from))] }

// some joins each of the fields with a chance of one in two.
func (d dice) some(fields ...string) string {
	var drawn []string
	for _, field := range fields {
		if d.IntN(2) == 0 {
			drawn = append(drawn, field)
		}
	}
	return strings.Join(drawn, ", ")
}

func (d dice) block(flow string) string {
	data, err := yaml.YAMLToJSON([]byte(flow))
	require.NoError(d.t, err, flow)
	text, err := yaml.JSONToYAML(data)
	require.NoError(d.t, err)
	return string(text)
}

// workload is a kind, with the places of its pod.
type workload struct{ group, kind, name, spec, pointer string }

var workloads = []workload{
	{"apps", "Deployment", "web", "{template: {metadata: {labels: {app: web}}, spec: {%s}}}", "/spec/template/spec"},
	{"apps", "Deployment", "api", "{template: {metadata: {labels: {app: api}}, spec: {%s}}}", "/spec/template/spec"},
	{"batch", "CronJob", "report", "{jobTemplate: {spec: {template: {metadata: {labels: {app: report}}, spec: {%s}}}}}", "/spec/jobTemplate/spec/template/spec"},
	{"monitoring.coreos.com", "Prometheus", "metrics", "{%s}", "/spec"},
	{"ray.io", "RayCluster", "ray", "{workerGroupSpecs: [{groupName: a, template: {spec: {%s}}}]}", "/spec/workerGroupSpecs/0/template/spec"},
}

func (w workload) with(fields string) string {
	return fmt.Sprintf("{apiVersion: %s/v1, kind: %s, metadata: {name: %s}, spec: "+w.spec+"}", w.group, w.kind, w.name, fields)
}

func requiring(key, value string) string {
	return "{nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: " + key + ", operator: In, values: [" + value + "]}]}]}}}"
}

func spreadOver(key string) string {
	return "[{maxSkew: 1, topologyKey: " + key + ", whenUnsatisfiable: ScheduleAnyway}]"
}

func (d dice) mergePatch(w workload) string {
	return w.with(d.pick(
		"tolerations: [{key: spot}]", "tolerations: null", "tolerations: []", "tolerations: [{key: node-role.kubernetes.io/master}]",
		"nodeSelector: {nodename: core1}", "nodeSelector: {pool: legacy}", "nodeSelector: {nodename: null}", "nodeSelector: {pool: null}",
		"nodeSelector: null", "nodeSelector: {$patch: delete}", "nodeSelector: {$patch: replace, arch: arm}", "nodeSelector: {zone: c}",
		"affinity: "+requiring("rack", "r3"), "affinity: "+requiring("nodename", "core1"), "affinity: null", "priorityClassName: own", "priorityClassName: null",
		"topologySpreadConstraints: "+spreadOver("rack"), "topologySpreadConstraints: null",
		"containers: [{name: app, resources: {limits: {nvidia.com/gpu: 1}}}]", "hostname: other",
	))
}

// jsonPatch may fail on the pod that it gets. Such a tree is drawn again.
func (d dice) jsonPatch(w workload) string {
	var operations []string
	for range 1 + d.IntN(2) {
		operations = append(operations, "{"+strings.ReplaceAll(d.pick(
			"op: add, path: @/tolerations, value: [{key: spot}]", "op: add, path: @/tolerations/-, value: {key: late}", "op: add, path: @/tolerations/0, value: {key: early}",
			"op: remove, path: @/tolerations/0", "op: remove, path: @/tolerations", "op: replace, path: @/tolerations/0/key, value: other",
			"op: add, path: @/nodeSelector, value: {nodename: core1}", "op: add, path: @/nodeSelector/pool, value: legacy", "op: remove, path: @/nodeSelector",
			"op: remove, path: @/nodeSelector/nodename", "op: replace, path: @/nodeSelector/nodename, value: core2", "op: test, path: @/nodeSelector/nodename, value: edge1",
			"op: add, path: @/affinity, value: "+requiring("rack", "r3"), "op: remove, path: @/affinity", "op: add, path: @/hostname, value: other",
		), "@", w.pointer)+"}")
	}
	return "[" + strings.Join(operations, ", ") + "]"
}

// patches draws the fields of a kustomization that apply up to three patches. Without a folder, they are all inline.
func (d dice) patches(folder string) string {
	lists := map[string][]string{}
	for i := range d.IntN(4) {
		w := workloads[d.IntN(len(workloads))]
		target := fmt.Sprintf("{group: %s, version: v1, kind: %s, name: %s}", w.group, w.kind, d.pick(w.name, w.name, "'.*'"))
		file := fmt.Sprintf("patch%d.yaml", i)
		merge, operations := d.block(d.mergePatch(w)), d.block(d.jsonPatch(w))
		add := func(list, entry, text string) {
			lists[list] = append(lists[list], entry)
			if text != "" {
				d.files[folder+"/"+file] = text
			}
		}
		form := d.IntN(8)
		if folder == "" {
			form = 1 + form%3
		}
		switch form {
		case 0:
			add("patches", "{path: "+file+"}", merge)
		case 1:
			add("patches", fmt.Sprintf("{patch: %q}", merge), "")
		case 2:
			add("patches", fmt.Sprintf("{target: %s, patch: %q}", target, merge), "")
		case 3:
			add("patches", fmt.Sprintf("{target: %s, patch: %q}", target, operations), "")
		case 4:
			add("patches", "{target: "+target+", path: "+file+"}", operations)
		case 5:
			add("patchesStrategicMerge", file, merge)
		case 6:
			add("patchesJson6902", "{target: "+target+", path: "+file+"}", operations)
		default:
			config := d.block(fmt.Sprintf("{apiVersion: builtin, kind: PatchTransformer, metadata: {name: p%d}, target: %s, patch: %q}", i, target, merge))
			if d.IntN(2) == 0 {
				add("transformers", file, config)
			} else {
				add("transformers", fmt.Sprintf("%q", config), "")
			}
		}
	}
	var fields string
	for list, entries := range lists {
		fields += list + ": [" + strings.Join(entries, ", ") + "], "
	}
	return fields
}

// drawBases fills the files with a base, a layer over it and a component.
func (d dice) drawBases() {
	var documents []string
	for _, w := range workloads {
		own := d.some("nodeSelector: "+d.pick("{nodename: edge1}", "{disk: ssd}", "{nodename: edge1, disk: ssd}"),
			"tolerations: "+d.pick("[{key: own}]", "[{key: own}, {key: slow}]"), "affinity: "+requiring("rack", "r1"))
		documents = append(documents, d.block(w.with("containers: [{name: app, image: app}], "+own)))
	}
	d.files["base/app.yaml"] = strings.Join(documents, "---\n")
	d.files["base/kustomization.yaml"] = "resources:\n- app.yaml\n"
	d.files["layer/kustomization.yaml"] = d.block("{" + d.patches("layer") + "resources: [../base]}")
	d.files["part/kustomization.yaml"] = d.block("{" + d.patches("part") + "apiVersion: kustomize.config.k8s.io/v1alpha1, kind: Component, resources: []}")
}

// drawOverlays fills the files with bases and overlays, and returns the overlays.
func (d dice) drawOverlays() []string {
	d.drawBases()
	overlays := []string{"prod", "dev", "test"}[:1+d.IntN(3)]
	for i, name := range overlays {
		// The first overlay uses all parts, so that none is left as a root.
		parts := "resources: [../layer], components: [../part], "
		if i > 0 {
			parts = "resources: [../" + d.pick("base", "layer") + "], " + d.pick("", "components: [../part], ")
		}
		labels := "labels: [{pairs: {stage: " + name + "}, includeSelectors: true}]"
		d.files[name+"/kustomization.yaml"] = d.block("{" + d.patches(name) + parts + d.some("namespace: "+name, "namePrefix: "+name+"-", labels) + "}")
	}
	return overlays
}

// drawDeployers is like drawOverlays, with Flux and Argo CD resources in place of the overlays.
func (d dice) drawDeployers() []string {
	d.drawBases()
	d.files[".git/config"] = gitConfig
	var deployers []string
	for i, name := range []string{"prod", "dev", "test"}[:1+d.IntN(3)] {
		path, fields := "layer", "components: [../part], "
		if i > 0 {
			path, fields = d.pick("base", "layer"), d.pick("", fields)
		}
		fields += d.patches("")
		file := "clusters/" + name + ".yaml"
		if d.IntN(2) == 0 {
			d.files[file] = d.block(flux(name, path, fields+d.some("targetNamespace: "+name, "namePrefix: "+name+"-")))
		} else {
			d.files[file] = d.block(argo(name, path, "kustomize: {"+fields+d.some("namespace: "+name, "namePrefix: "+name+"-")+"}"))
		}
		deployers = append(deployers, file)
	}
	return deployers
}

// drawConfig also reports whether the config has selectors.
func (d dice) drawConfig() (string, bool) {
	spec := "migrate: {presets: [control-plane]}, nodeSelector: {pool: general}, " + d.pick("tolerations: [{key: general}]", "defaults: {tolerations: [{key: general}]}")
	if more := d.some("affinity: "+requiring("zone", "a"), "priorityClassName: shop", "topologySpreadConstraints: "+spreadOver("zone")); more != "" {
		spec += ", " + more
	}
	spec += d.pick("", "", ", remove: {nodeLabels: [disk], tolerations: [own]}", ", onConflict: keep")
	selector := d.pick("{namespace: prod}", "{requests: nvidia.com/gpu}", "{name: 'prod-.*'}", "{labelSelector: stage=dev}")
	selecting := d.pick("", "", ", exclude: ["+selector+"]", ", rules: [{include: ["+selector+"], nodeSelector: {pool: special}, tolerations: [{key: special}]}]")
	return spec + selecting, selecting != ""
}

// forTrees runs a property on seeded trees that build, and that the function takes. It gets the builds of the overlays.
func forTrees(t *testing.T, count int, draw func(dice) []string, property func(t *testing.T, d dice, built builds)) {
	// A third of the time would go into collecting kustomize's garbage. The command raises this limit too.
	defer debug.SetGCPercent(debug.SetGCPercent(800))
	for seed := range count {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(uint64(seed), 11))
			for {
				d := dice{random, t, tree{}}
				overlays := draw(d)
				d.files.save(t)
				if built, err := buildAll(overlays...); err == nil {
					property(t, d, built)
					return
				}
			}
		})
	}
}

func TestEachKustomizationBuildsToWhatTheFunctionMakesOfIt(t *testing.T) {
	forTrees(t, 80, dice.drawOverlays, func(t *testing.T, d dice, built builds) {
		spec, selects := d.drawConfig()
		if !selects {
			bases, err := buildAll("base", "layer")
			require.NoError(t, err)
			maps.Copy(built, bases)
		}
		t.Log(spec)
		built.requirePromise(t, spec)
	})
}

func TestEachDeployerDeploysWhatTheFunctionMakesOfIt(t *testing.T) {
	forTrees(t, 25, dice.drawDeployers, func(t *testing.T, d dice, built builds) {
		spec, selects := d.drawConfig()
		t.Log(spec)
		// No patch of a deployer runs after these, so one that needs other rules than its folder may be refused.
		layer := d.files["layer/kustomization.yaml"]
		if selects && (strings.Contains(layer, "patchesJson6902") || strings.Contains(layer, "transformers")) {
			if result := write(t, spec+", check: true", "."); strings.Contains(result.codes(), "overlay-differs") {
				require.Regexp(t, "list the patch that sets it under patches|would no longer build", result.messages())
				return
			}
		}
		built.requirePromise(t, spec)
	})
}

func TestATrackedTreeTakesAnotherConfigAndIsTakenBack(t *testing.T) {
	const takeBack = "track: true, migrate: {presets: [control-plane]}"
	forTrees(t, 30, dice.drawOverlays, func(t *testing.T, d dice, built builds) {
		migrated := built.piped(t, takeBack)
		for range 2 {
			spec, _ := d.drawConfig()
			t.Log(spec)
			_, built = built.requirePromise(t, "track: true, "+spec)
		}
		_, built = built.requirePromise(t, takeBack)
		requireSameMeaning(t, migrated, built)
	})
}
