//go:build linux

package main

import (
	"fmt"
	"os"
	"slices"
	"time"
)

// tree is a base, a layer over it with a patch for every Deployment, and overlays of that layer.
type tree struct {
	name                               string
	overlays, deployments, definitions int
	// isWide gives each Deployment a folder with a kustomization, and has one root that only lists those.
	isWide bool
}

var trees = []tree{
	{name: "One overlay of 2 Deployments", overlays: 1, deployments: 2},
	{name: "One overlay of 300 Deployments", overlays: 1, deployments: 300},
	{name: "20 overlays of 20 Deployments", overlays: 20, deployments: 20},
	{name: "5 overlays of 10 CRDs and 40 Deployments", overlays: 5, deployments: 40, definitions: 10},
	{name: "One root of 400 folders", overlays: 1, deployments: 400, isWide: true},
}

const layerText = `resources: [../base]
patches:
- target: {kind: Deployment}
  patch: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: any}
    spec: {template: {spec: {tolerations: [{key: spot, operator: Exists}]}}}
`

// treeRuns is how often each side runs. The best time counts.
const treeRuns = 3

func (t tree) printRow() {
	var written, built [treeRuns]time.Duration
	for i := range treeRuns {
		inNewFolder(func() { written[i], built[i] = t.measure() })
	}
	ours, theirs := slices.Min(written[:]), slices.Min(built[:])
	fmt.Printf("| %s | %d ms | %d ms | %.2f |\n", t.name, ours.Milliseconds(), theirs.Milliseconds(), ours.Seconds()/theirs.Seconds())
}

// measure times kustomize on a new tree, and then one run with --write. It checks that the run's edit is built.
func (t tree) measure() (written, built time.Duration) {
	if t.isWide {
		t.saveWide()
	} else {
		t.saveLayered()
	}
	for i := range t.overlays {
		built += run(os.DevNull, "kustomize", "build", overlayName(i)).time
	}
	written = run(os.DevNull, "set-scheduling", "--quiet", "--config", "config.yaml", "--write", ".").time
	run(os.DevNull, "kustomize", "build", overlayName(0))
	requireEdited(t.deployments)
	return written, built
}

func overlayName(index int) string { return fmt.Sprint("overlay-", index) }

// folderText is the kustomization of one application in a wide tree.
const folderText = `namespace: %[1]s
resources: [deployment.yaml]
configMapGenerator:
- {name: %[1]s, literals: [level=info]}
`

func (t tree) saveWide() {
	root := "resources:\n"
	for i := range t.deployments {
		name := fmt.Sprint("app-", i)
		save(name+"/deployment.yaml", deployment(i))
		save(name+"/kustomization.yaml", fmt.Sprintf(folderText, name))
		root += "- ../" + name + "\n"
	}
	save(overlayName(0)+"/kustomization.yaml", root)
}

func (t tree) saveLayered() {
	base := input{definitions: t.definitions, deployments: t.deployments}
	base.eachDocument(func(document string) { save("base/all.yaml", "---\n"+document) })
	save("base/kustomization.yaml", "resources: [all.yaml]\n")
	save("layer/kustomization.yaml", layerText)
	for i := range t.overlays {
		save(overlayName(i)+"/kustomization.yaml", "resources: [../layer]\nnamespace: "+overlayName(i)+"\n")
	}
}
