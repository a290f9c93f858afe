package report

import (
	"bufio"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
)

// cell is the lines of text at one place of a table.
type cell []string

const tableWidth, columnGap = 120, 2

// writeTable aligns the cells in columns. Where they do not fit, it wraps the widest.
func writeTable(out *bufio.Writer, rows [][]cell) {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, lines := range row {
			for _, line := range lines {
				widths[i] = min(max(widths[i], utf8.RuneCountInString(finding.Printable(line))), tableWidth)
			}
		}
	}
	excess := -tableWidth - columnGap
	for _, width := range widths {
		excess += width + columnGap
	}
	for range excess {
		widths[slices.Index(widths, slices.Max(widths))]--
	}
	for _, row := range rows {
		writeRow(out, row, widths)
	}
}

// writeRow writes as many lines as its tallest cell has.
func writeRow(out *bufio.Writer, row []cell, widths []int) {
	wrapped := make([]cell, len(row))
	height := 0
	for i, lines := range row {
		for _, line := range lines {
			wrapped[i] = append(wrapped[i], wrap([]rune(finding.Printable(line)), widths[i])...)
		}
		if len(lines) == 0 {
			wrapped[i] = cell{"-"}
		}
		height = max(height, len(wrapped[i]))
	}
	for at := range height {
		var line strings.Builder
		for i, lines := range wrapped {
			text := ""
			if at < len(lines) {
				text = lines[at]
			}
			_, _ = fmt.Fprintf(&line, "%-*s", widths[i]+columnGap, text)
		}
		_, _ = fmt.Fprintln(out, strings.TrimRight(line.String(), " "))
	}
}

// wrap breaks a line after a space or a slash if it can, and indents the rest.
func wrap(text []rune, width int) (lines []string) {
	const indent = "  "
	prefix := ""
	for room := width; len(text) > room; room = width - len(indent) {
		end := room
		for i := room; i > room/3; i-- {
			if text[i] == ' ' || text[i-1] == '/' {
				end = i
				break
			}
		}
		lines = append(lines, prefix+string(text[:end]))
		text, prefix = text[end:], indent
		if text[0] == ' ' {
			text = text[1:]
		}
	}
	return append(lines, prefix+string(text))
}
