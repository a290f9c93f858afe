// Command set-scheduling sets where the pods in Kubernetes manifests may run.
package main

import (
	"os"

	"github.com/setscheduling/set-scheduling/fn/cli"
)

func main() {
	os.Exit(cli.Main())
}
