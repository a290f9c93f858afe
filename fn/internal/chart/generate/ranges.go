package main

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/chart"
)

// maxOutlines is about how many releases of a chart are outlined. Of a chart with more, every second or third is,
// and those between two that differ.
const maxOutlines = 128

// entriesOf makes an entry for each stretch of releases that give the same one, the newest first.
// The first and the last of a stretch are always derived. Those between are bisected.
func entriesOf(releases []*release) ([]*chart.Entry, error) {
	var parts [][]*release
	for _, alike := range split(releases, 1+len(releases)/maxOutlines, outlineText) {
		parts = append(parts, split(alike, len(alike), entryText)...)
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

// split cuts the releases wherever bisecting finds two neighbours that differ.
// It does not look between two that are alike and at most step apart.
func split(releases []*release, step int, describe func(*release) string) [][]*release {
	var stretches [][]*release
	start := 0
	var bisect func(low, high int)
	bisect = func(low, high int) {
		switch middle := (low + high) / 2; {
		case high-low <= step && describe(releases[low]) == describe(releases[high]):
		case high-low == 1:
			stretches = append(stretches, releases[start:high])
			start = high
		default:
			bisect(low, middle)
			bisect(middle, high)
		}
	}
	bisect(0, len(releases)-1)
	return append(stretches, releases[start:])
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
