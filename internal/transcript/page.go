// Package transcript runs the commands that a Markdown page shows, and compares what they print
// with what the page says.
//
// In a block fenced as "console", a line that starts with "$ " is a command, and the lines up to
// the next one are its standard output and error. There, "..." stands for any text in a line, and
// alone on a line for any number of lines. A command must succeed unless "echo $?" follows it.
//
// The commands under one heading share a shell and a fresh copy of the examples. If one of their
// blocks is fenced as "console e2e", they need other programs than set-scheduling.
package transcript

import (
	"fmt"
	"strings"
)

type section struct {
	heading  string
	e2e      bool
	commands []command
}

type command struct {
	script string
	output []string
	// outputLine is the index of the page's line where output starts.
	outputLine int
}

// parse returns the sections that have commands.
func parse(lines []string) ([]section, error) {
	var sections []section
	var current section
	flush := func() {
		if len(current.commands) > 0 {
			sections = append(sections, current)
		}
	}
	for i := 0; i < len(lines); i++ {
		if strings.HasPrefix(lines[i], "#") {
			flush()
			current = section{heading: strings.TrimLeft(lines[i], "# ")}
		}
		language, fenced := strings.CutPrefix(lines[i], "```")
		if !fenced {
			continue
		}
		start := i + 1
		for i = start; i < len(lines) && lines[i] != "```"; {
			i++
		}
		if language != "console" && language != "console e2e" {
			return nil, fmt.Errorf("line %d: nothing tests a %q block; show it in a console block, with cat for a file", start, language)
		}
		commands, err := parseBlock(lines[:i], start)
		if err != nil {
			return nil, err
		}
		current.commands = append(current.commands, commands...)
		current.e2e = current.e2e || language == "console e2e"
	}
	flush()
	return sections, nil
}

// parseBlock reads lines from start to their end.
func parseBlock(lines []string, start int) ([]command, error) {
	var commands []command
	for i := start; i < len(lines); i++ {
		script, prompted := strings.CutPrefix(lines[i], "$ ")
		switch {
		case prompted:
			for strings.HasSuffix(script, `\`) && i+1 < len(lines) {
				i++
				script += "\n" + lines[i]
			}
			commands = append(commands, command{script: script, outputLine: i + 1})
		case len(commands) == 0:
			return nil, fmt.Errorf("line %d: output without a command", i+1)
		default:
			last := &commands[len(commands)-1]
			last.output = append(last.output, lines[i])
		}
	}
	return commands, nil
}
