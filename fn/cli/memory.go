package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// memoryBudget is how far the heap may grow before garbage is collected: to a size, or to a multiple of the live data.
type memoryBudget struct {
	bytes     int64
	timesLive float64
}

// budgetMemory trades memory for time, within 60 MB plus five times the input. A short run then
// never collects garbage, and a long one seldom. The user's own settings win.
func budgetMemory(input int64, hasKustomization bool) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	budget := memoryBudget{bytes: 32<<20 + 4*input, timesLive: 1.5}
	if hasKustomization {
		// kustomize makes so much garbage that most of a build would go into collecting it.
		budget = memoryBudget{bytes: 256<<20 + 4*input, timesLive: 2.5}
	}
	runtime.MemProfileRate = 0 // Nothing reads the samples.
	debug.SetGCPercent(-1)
	keepHeadroom(budget)
}

// keepHeadroom raises the limit after each collection if the live data comes near it, as with one very
// large resource. The collector would otherwise run without a pause.
func keepHeadroom(budget memoryBudget) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	needed := float64(live[0].Value.Uint64()) * budget.timesLive
	debug.SetMemoryLimit(max(budget.bytes, int64(needed)))
	runtime.AddCleanup(new([64]byte), keepHeadroom, budget)
}
