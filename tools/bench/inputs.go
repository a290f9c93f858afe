//go:build linux

package main

import (
	"fmt"
	"os"
	"strings"
	"time"
)

// input is one row of the first table.
type input struct {
	name                     string
	definitions, deployments int
}

var inputs = []input{
	{name: "One Deployment", deployments: 1},
	{name: "A release: 10 CRDs and 40 Deployments", definitions: 10, deployments: 40},
	{name: "2,000 Deployments", deployments: 2000},
	{name: "20,000 Deployments", deployments: 20000},
}

// maxForPeers is the most Deployments that the other tools get. kustomize would take hours for more.
const maxForPeers = 2000

func (in input) printRow() {
	save("kustomization.yaml", kustomization)
	save("list.yaml", "apiVersion: config.kubernetes.io/v1\nkind: ResourceList\nfunctionConfig:\n  "+indented(config)+"items:\n")
	in.eachDocument(func(document string) {
		save("stream.yaml", "---\n"+document)
		save("list.yaml", "- "+indented(document))
	})
	file, err := os.Stat("stream.yaml")
	must(err)

	stream := best("stream.yaml", in.deployments, "set-scheduling", "--config", "config.yaml")
	list := best("list.yaml", in.deployments, "set-scheduling")
	against := func(ours cost, stdin string, edits int, command ...string) string {
		if in.deployments > maxForPeers {
			return ""
		}
		return fmt.Sprintf("%.1f×", best(stdin, edits, command...).time.Seconds()/ours.time.Seconds())
	}
	fmt.Printf("| %s | %d kB | %d ms | %d ms | %d MB | %s | %s | %s |\n",
		in.name, file.Size()/1000, stream.time.Milliseconds(), list.time.Milliseconds(), max(stream.peakMB, list.peakMB),
		against(stream, "stream.yaml", in.deployments, "yq", yqExpression),
		against(stream, "stream.yaml", in.deployments, "kustomize", "build"),
		against(list, "list.yaml", 0, "noop"))
}

// Each command runs at most maxRuns times, and is not started again after patience.
const (
	maxRuns  = 10
	patience = 4 * time.Second
)

// best returns the best time of several runs, and their highest peak. The command must edit a number of Deployments.
func best(stdin string, edits int, command ...string) cost {
	start := time.Now()
	found := run(stdin, command...)
	for runs := 1; runs < maxRuns && time.Since(start) < patience; runs++ {
		again := run(stdin, command...)
		found = cost{time: min(found.time, again.time), peakMB: max(found.peakMB, again.peakMB)}
	}
	requireEdited(edits)
	return found
}

func (in input) eachDocument(take func(document string)) {
	for i := range in.definitions {
		take(definition(i))
	}
	for i := range in.deployments {
		take(deployment(i))
	}
}

func indented(text string) string {
	return strings.TrimSuffix(strings.ReplaceAll(text, "\n", "\n  "), "  ")
}

const yqExpression = `with(select(.kind == "Deployment").spec.template.spec; .nodeSelector["example.com/pool"] = "shop" | .tolerations += [{"key": "dedicated", "operator": "Exists"}])`

const kustomization = `resources: [stream.yaml]
patches:
- target: {kind: Deployment}
  patch: |
    kind: Deployment
    metadata: {name: each}
    spec:
      template:
        spec:
          nodeSelector: {example.com/pool: shop}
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
