// Package startup keeps the garbage collector from running before main does.
//
// The libraries that Helm's engine links allocate just enough while they start to set off a collection, which costs
// a tenth of a short run. Go starts packages in the order of their paths once their imports allow, so this one is early.
package startup

import (
	"os"
	"runtime/debug"
)

func init() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(400)
	}
}
