package main

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/chart"
)

// entriesOf makes an entry for each stretch of releases that give the same one, the newest first.
// Every release is outlined, as a chart may take a change back. Of those that look alike, the first and the last
// are derived, and those between are bisected.
func entriesOf(releases []*release) ([]*chart.Entry, error) {
	var parts [][]*release
	for _, alike := range joinEqual(slices.Collect(slices.Chunk(releases, 1)), outlineText) {
		parts = append(parts, bisect(alike)...)
	}
	stretches := joinEqual(parts, entryText)

	var entries []*chart.Entry
	for i, stretch := range stretches {
		first, last := stretch[0], stretch[len(stretch)-1]
		entry, err := last.entry()
		if err != nil {
			fmt.Fprintf(os.Stderr, "no entry for %s to %s: %v\n", first.version, last.version, err)
			continue
		}
		entry.Since, entry.Version = first.version.String(), last.version.String()
		if i+1 < len(stretches) {
			// A later patch of the last release may yet be published. Other gaps have not been compared.
			end := last.version.IncMinor()
			if next := stretches[i+1][0].version; next.LessThan(&end) {
				end = *next
			}
			entry.Before = end.String()
		}
		entries = append(entries, entry)
	}
	if len(entries) == 0 {
		return nil, errors.New("no release renders")
	}
	slices.Reverse(entries)
	return entries, nil
}

// bisect cuts the releases into parts whose first and last give the same entry.
func bisect(releases []*release) [][]*release {
	last := len(releases) - 1
	if entryText(releases[0]) == entryText(releases[last]) {
		return [][]*release{releases}
	}
	if last == 1 {
		return [][]*release{releases[:1], releases[1:]}
	}
	// The halves share the release in the middle, which spares deriving its neighbour.
	return append(bisect(releases[:last/2+1]), bisect(releases[last/2:])...)
}

func joinEqual(parts [][]*release, describe func(*release) string) [][]*release {
	joined := parts[:1:1]
	for _, part := range parts[1:] {
		if last := &joined[len(joined)-1]; describe((*last)[0]) == describe(part[0]) {
			*last = slices.Concat(*last, part)
		} else {
			joined = append(joined, part)
		}
	}
	return joined
}

// outlineText and entryText are "" for a release that does not render. entriesOf says why.
func outlineText(r *release) string {
	text, _ := r.outline()
	return text
}

func entryText(r *release) string {
	entry, err := r.entry()
	if err != nil {
		return ""
	}
	return chart.Format(entry)
}
