//go:build linux

package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// mark is what each tool must have written once for each Deployment.
const mark = "example.com/pool"

const config = `apiVersion: set-scheduling.fn/v1
kind: SetScheduling
metadata:
  name: bench
spec:
  nodeSelector: {` + mark + `: shop}
  tolerations:
  - {key: dedicated, operator: Exists}
`

const yqExpression = `with(select(.kind == "Deployment").spec.template.spec; .nodeSelector["` + mark + `"] = "shop" | .tolerations += [{"key": "dedicated", "operator": "Exists"}])`

const kustomization = `resources: [stream.yaml]
patches:
- target: {kind: Deployment}
  patch: |
    kind: Deployment
    metadata: {name: each}
    spec:
      template:
        spec:
          nodeSelector: {` + mark + `: shop}
          tolerations: [{key: dedicated, operator: Exists}]
`

const deploymentText = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: app-%[1]d
  labels:
    app.kubernetes.io/name: app-%[1]d
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: app-%[1]d
  template:
    metadata:
      annotations:
        prometheus.io/scrape: "true"
      labels:
        app.kubernetes.io/name: app-%[1]d
    spec:
      serviceAccountName: app-%[1]d
%[2]s      containers:
      - name: app
        image: example.com/team/app:1.%[1]d.0
        args:
        - --listen=:8080
        - --log-level=info
        env:
%[3]s        ports:
        - name: http
          containerPort: 8080
        readinessProbe:
          httpGet:
            path: /ready
            port: http
        resources:
          requests:
            cpu: 100m
            memory: 128Mi
        volumeMounts:
        - name: settings
          mountPath: /etc/app
      volumes:
      - name: settings
        configMap:
          name: app-%[1]d
`

// deployment has 1 to 2 kB. Every third has scheduling fields of its own.
func deployment(index int) string {
	own := ""
	if index%3 == 0 {
		own = "      nodeSelector:\n        kubernetes.io/os: linux\n      tolerations:\n      - key: spot\n        operator: Exists\n"
	}
	var env strings.Builder
	for i := range 2 + index%15 {
		fmt.Fprintf(&env, "        - name: SETTING_%d\n          value: value-%[1]d\n", i)
	}
	return fmt.Sprintf(deploymentText, index, own, env.String())
}

// definition is a CRD of about 250 kB, with a deep schema that mentions containers as an operator's does.
func definition(index int) string {
	var text strings.Builder
	fmt.Fprintf(&text, "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata:\n  name: things%d.example.com\n", index)
	text.WriteString("spec:\n  versions:\n  - name: v1\n    schema:\n      openAPIV3Schema:\n")
	var object func(indent string, depth int)
	object = func(indent string, depth int) {
		fmt.Fprintf(&text, "%sdescription: Settings that the operator passes on to the containers of each pod that it makes.\n", indent)
		if depth == 0 {
			fmt.Fprintf(&text, "%stype: string\n", indent)
			return
		}
		fmt.Fprintf(&text, "%stype: object\n%[1]sproperties:\n", indent)
		for i := range 6 {
			fmt.Fprintf(&text, "%s  field%d:\n", indent, i)
			object(indent+"    ", depth-1)
		}
	}
	object("        ", 4)
	return text.String()
}

// input is one row of the table.
type input struct {
	name                     string
	definitions, deployments int
}

// write saves the input in each form that a tool takes. It holds little of it in memory, since on Linux
// a child's peak counts that of the process that started it.
func (in input) write(dir string) error {
	return errors.Join(
		os.WriteFile(filepath.Join(dir, "config.yaml"), []byte(config), 0o644),
		os.WriteFile(filepath.Join(dir, "kustomization.yaml"), []byte(kustomization), 0o644),
		in.writeDocuments(filepath.Join(dir, "stream.yaml"), "", func(document string) string { return "---\n" + document }),
		in.writeDocuments(filepath.Join(dir, "list.yaml"),
			"apiVersion: config.kubernetes.io/v1\nkind: ResourceList\nfunctionConfig:\n  "+indented(config)+"items:\n",
			func(document string) string { return "- " + indented(document) }),
	)
}

func indented(text string) string {
	return strings.TrimSuffix(strings.ReplaceAll(text, "\n", "\n  "), "  ")
}

func (in input) writeDocuments(path, head string, wrap func(string) string) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(file)
	_, err = out.WriteString(head)
	for i := 0; i < in.definitions+in.deployments && err == nil; i++ {
		if i < in.definitions {
			_, err = out.WriteString(wrap(definition(i)))
		} else {
			_, err = out.WriteString(wrap(deployment(i - in.definitions)))
		}
	}
	return errors.Join(err, out.Flush(), file.Close())
}
