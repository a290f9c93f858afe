package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// budgetMemory trades memory for time, within 60 MB plus five times the input. A short run then
// never collects garbage, and a long one seldom. The user's own settings win.
func budgetMemory(input int64) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	debug.SetGCPercent(-1)
	keepHeadroom(32<<20 + 4*input)
}

// keepHeadroom raises the limit after each collection if the live data comes near it, as with one very
// large resource. The collector would otherwise run without a pause.
func keepHeadroom(budget int64) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetMemoryLimit(max(budget, int64(live[0].Value.Uint64())*3/2))
	runtime.AddCleanup(new([64]byte), keepHeadroom, budget)
}
