package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
)

// collector trades memory for time, within 60 MB plus five times the input. A short run then never
// collects garbage, and a long one seldom.
type collector struct {
	budget atomic.Pointer[memoryBudget]
}

// memoryBudget is how far the heap may grow before garbage is collected: to a size, or to a multiple of the live data.
type memoryBudget struct {
	bytes     int64
	timesLive float64
}

// tuneCollector starts with the budget for no input. It returns nil if the user has settings of their own.
func tuneCollector() *collector {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return nil
	}
	runtime.MemProfileRate = 0 // Nothing reads the samples.
	debug.SetGCPercent(-1)
	c := &collector{}
	c.budgetFor(0, false)
	c.keepHeadroom()
	return c
}

// budgetFor is told about the input once that is read.
func (c *collector) budgetFor(input int64, hasKustomization bool) {
	if c == nil {
		return
	}
	budget := memoryBudget{bytes: 32<<20 + 4*input, timesLive: 1.5}
	if hasKustomization {
		// kustomize makes so much garbage that most of a build would go into collecting it.
		budget = memoryBudget{bytes: 256<<20 + 4*input, timesLive: 2.5}
	}
	c.budget.Store(&budget)
	debug.SetMemoryLimit(budget.bytes)
}

// keepHeadroom raises the limit after each collection if the live data comes near it, as with one very
// large resource. The collector would otherwise run without a pause.
func (c *collector) keepHeadroom() {
	afterCollection := func(c *collector) {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		budget := c.budget.Load()
		needed := float64(live[0].Value.Uint64()) * budget.timesLive
		debug.SetMemoryLimit(max(budget.bytes, int64(needed)))
		c.keepHeadroom()
	}
	runtime.AddCleanup(new([64]byte), afterCollection, c)
}
