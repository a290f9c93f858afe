package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/fleet"
)

// maxPools keeps the table to a glance.
const maxPools = 12

// loadTable has a line for each pool, the fullest first, with its environment if there are several. Its first line is the heading.
func loadTable(loads []fleet.PoolLoad) (lines [][]string, leftOut int) {
	fullest := func(load fleet.PoolLoad) float64 { return max(load.CPU.After, load.Memory.After, load.Pods.After) }
	sorted := slices.SortedStableFunc(slices.Values(loads), func(a, b fleet.PoolLoad) int { return cmp.Compare(fullest(b), fullest(a)) })
	hasEnvironments := slices.ContainsFunc(loads, func(load fleet.PoolLoad) bool { return load.Environment != loads[0].Environment })

	lines = [][]string{{"Pool", "Nodes", "CPU", "Memory", "Pods"}}
	shown := sorted[:min(len(sorted), maxPools)]
	for _, load := range shown {
		name := load.Pool
		if hasEnvironments {
			name += " with " + load.Environment
		}
		lines = append(lines, []string{name, fmt.Sprint(load.Nodes), describeShare(load.CPU), describeShare(load.Memory), describeShare(load.Pods)})
	}
	return lines, len(sorted) - len(shown)
}

func describeShare(share fleet.Share) string {
	if !share.IsKnown {
		return "-"
	}
	return fmt.Sprintf("%.0f%% → %.0f%%", math.Round(100*share.Before), math.Round(100*share.After))
}
