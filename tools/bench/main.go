//go:build linux

// Command bench times set-scheduling beside other tools on generated inputs, and prints the tables of
// docs/performance.md. It takes set-scheduling, noop, yq, kustomize and helm from PATH.
package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
)

var inputs = []input{
	{name: "One Deployment", deployments: 1},
	{name: "A release: 10 CRDs and 40 Deployments", definitions: 10, deployments: 40},
	{name: "2,000 Deployments", deployments: 2000},
	{name: "20,000 Deployments", deployments: 20000},
}

// maxForPeers is the most Deployments that the other tools get. kustomize would take hours for more.
const maxForPeers = 2000

func main() {
	log.SetFlags(0)
	fmt.Println("| Input | Size | Stream | ResourceList | Peak memory | Against yq | Against kustomize | Against the SDK |")
	fmt.Println("|---|---|---|---|---|---|---|---|")
	for _, in := range inputs {
		if err := printRow(in); err != nil {
			log.Fatalf("error: %s: %v", in.name, err)
		}
	}
	fmt.Println("\n| Tree | `--write` | `kustomize build` on each root | Ratio |")
	fmt.Println("|---|---|---|---|")
	for _, t := range trees {
		if err := t.printRow(); err != nil {
			log.Fatalf("error: %s: %v", t.name, err)
		}
	}
	if err := printCharts(); err != nil {
		log.Fatalf("error: charts: %v", err)
	}
}

func printRow(in input) (err error) {
	dir, err := os.MkdirTemp("", "bench")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	if err := in.write(dir); err != nil {
		return err
	}
	file, err := os.Stat(filepath.Join(dir, "stream.yaml"))
	if err != nil {
		return err
	}

	stream, streamErr := measure(dir, "stream.yaml", in.deployments, "set-scheduling", "--config", "config.yaml")
	list, listErr := measure(dir, "list.yaml", in.deployments, "set-scheduling")
	err = errors.Join(streamErr, listErr)
	against := func(ours measurement, stdin string, edits int, command ...string) string {
		if in.deployments > maxForPeers {
			return ""
		}
		theirs, peerErr := measure(dir, stdin, edits, command...)
		err = errors.Join(err, peerErr)
		return fmt.Sprintf("%.1f×", theirs.time.Seconds()/ours.time.Seconds())
	}
	row := fmt.Sprintf("| %s | %d kB | %d ms | %d ms | %.0f MB | %s | %s | %s |",
		in.name, file.Size()/1000, stream.time.Milliseconds(), list.time.Milliseconds(), max(stream.peakMB, list.peakMB),
		against(stream, "stream.yaml", in.deployments, "yq", yqExpression),
		against(stream, "stream.yaml", in.deployments, "kustomize", "build"),
		against(list, "list.yaml", 0, "noop"))
	if err == nil {
		fmt.Println(row)
	}
	return err
}
