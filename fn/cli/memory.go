package cli

import (
	"os"
	"runtime/debug"
)

// budgetMemory trades memory for time, within 60 MB plus five times the input. A short run then
// never collects garbage, and a long one seldom. The user's own settings win.
func budgetMemory(input int64) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	debug.SetMemoryLimit(36<<20 + 4*input)
	debug.SetGCPercent(-1)
}
