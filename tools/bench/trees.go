//go:build linux

package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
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

func (t tree) printRow() error {
	var ours, theirs time.Duration
	for run := range treeRuns {
		written, built, err := t.measure()
		if err != nil {
			return err
		}
		if run == 0 {
			ours, theirs = written, built
		}
		ours = min(ours, written)
		theirs = min(theirs, built)
	}
	fmt.Printf("| %s | %d ms | %d ms | %.2f |\n", t.name, ours.Milliseconds(), theirs.Milliseconds(), ours.Seconds()/theirs.Seconds())
	return nil
}

// measure times kustomize on a new tree, and then one run with --write. It checks that the run's edit is built.
func (t tree) measure() (written, built time.Duration, err error) {
	dir, err := os.MkdirTemp("", "bench")
	if err != nil {
		return 0, 0, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	if err := t.write(dir); err != nil {
		return 0, 0, err
	}
	for i := range t.overlays {
		_, took, err := timed(dir, "kustomize", "build", overlayName(i))
		if err != nil {
			return 0, 0, err
		}
		built += took
	}
	if _, written, err = timed(dir, "set-scheduling", "--quiet", "--config", "config.yaml", "--write", "."); err != nil {
		return 0, 0, err
	}
	output, _, err := timed(dir, "kustomize", "build", overlayName(0))
	if count := strings.Count(output, "key: dedicated"); err == nil && count < t.deployments {
		err = fmt.Errorf("%d of %d Deployments are built with the toleration", count, t.deployments)
	}
	return written, built, err
}

func timed(dir string, command ...string) (string, time.Duration, error) {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir = dir
	cmd.Stderr = os.Stderr
	start := time.Now()
	output, err := cmd.Output()
	if err != nil {
		return "", 0, fmt.Errorf("%s: %w", command[0], err)
	}
	return string(output), time.Since(start), nil
}

func overlayName(index int) string { return fmt.Sprint("overlay-", index) }

// folderText is the kustomization of one application in a wide tree.
const folderText = `namespace: %[1]s
resources: [deployment.yaml]
configMapGenerator:
- {name: %[1]s, literals: [level=info]}
`

func (t tree) wideFiles() map[string]string {
	files := map[string]string{"config.yaml": config}
	root := "resources:\n"
	for i := range t.deployments {
		name := fmt.Sprint("app-", i)
		files[name+"/deployment.yaml"] = deployment(i)
		files[name+"/kustomization.yaml"] = fmt.Sprintf(folderText, name)
		root += "- ../" + name + "\n"
	}
	files[overlayName(0)+"/kustomization.yaml"] = root
	return files
}

func (t tree) layeredFiles() map[string]string {
	var documents []string
	for i := range t.definitions {
		documents = append(documents, definition(i))
	}
	for i := range t.deployments {
		documents = append(documents, deployment(i))
	}
	files := map[string]string{
		"config.yaml":              config,
		"base/all.yaml":            strings.Join(documents, "---\n"),
		"base/kustomization.yaml":  "resources: [all.yaml]\n",
		"layer/kustomization.yaml": layerText,
	}
	for i := range t.overlays {
		files[overlayName(i)+"/kustomization.yaml"] = "resources: [../layer]\nnamespace: " + overlayName(i) + "\n"
	}
	return files
}

func (t tree) write(dir string) error {
	files := t.layeredFiles()
	if t.isWide {
		files = t.wideFiles()
	}
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
			return err
		}
	}
	return nil
}
