//go:build linux

// Command bench times set-scheduling beside other tools on generated inputs, and prints the tables of
// docs/performance.md. It takes set-scheduling, noop, yq, kustomize and helm from PATH.
package main

import (
	"fmt"
	"log"
)

const config = `apiVersion: set-scheduling.fn/v1
kind: SetScheduling
metadata:
  name: bench
spec:
  nodeSelector: {example.com/pool: shop}
  tolerations:
  - {key: dedicated, operator: Exists}
`

func main() {
	log.SetFlags(0)
	fmt.Println("| Input | Size | Stream | ResourceList | Peak memory | Against yq | Against kustomize | Against the SDK |")
	fmt.Println("|---|---|---|---|---|---|---|---|")
	for _, in := range inputs {
		inNewFolder(in.printRow)
	}

	fmt.Println("\n| Tree | `--write` | `kustomize build` on each root | Ratio |")
	fmt.Println("|---|---|---|---|")
	for _, t := range trees {
		t.printRow()
	}

	fmt.Println("\n| Charts | `--write` and `--check` | Peak memory | `helm template` on each | Ratio |")
	fmt.Println("|---|---|---|---|---|")
	inNewFolder(printChartsRow)
}
