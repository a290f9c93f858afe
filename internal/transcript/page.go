// Package transcript runs the commands that a Markdown page shows, and compares what they print
// with what the page says.
//
// In a block fenced as "console", a line that starts with "$ " is a command, and the lines up to
// the next one are its standard output and error. There, "..." stands for any text in a line, and
// alone on a line for any number of lines. A command must succeed unless "echo $?" follows it.
//
// The commands under one heading share a shell and a fresh copy of the examples. If one of their
// blocks is fenced as "console e2e", they need other programs than set-scheduling.
//
// A "yaml" block is a config, and must be accepted. Blocks of "text" and "go" are not run, and the
// README's "sh" block, which needs the whole checkout, has a test of its own.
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

// block is fenced text, which is the page's lines[start:end].
type block struct {
	heading, language string
	start, end        int
}

func blocks(lines []string) []block {
	var all []block
	var heading string
	for i := 0; i < len(lines); i++ {
		if strings.HasPrefix(lines[i], "#") {
			heading = strings.TrimLeft(lines[i], "# ")
		}
		if language, fenced := strings.CutPrefix(lines[i], "```"); fenced {
			start := i + 1
			for i = start; i < len(lines) && lines[i] != "```"; {
				i++
			}
			all = append(all, block{heading, language, start, i})
		}
	}
	return all
}

// parse returns the sections that have commands.
func parse(lines []string) ([]section, error) {
	var sections []section
	for _, b := range blocks(lines) {
		var commands []command
		switch {
		case b.language == "text", b.language == "go", b.language == "sh" && strings.HasPrefix(lines[b.start], "go run . "):
			continue
		case b.language == "yaml":
			config := strings.Join(lines[b.start:b.end], "\n")
			commands = []command{{script: "set-scheduling --quiet --config - /dev/null <<'END'\n" + config + "\nEND", outputLine: b.end}}
		case b.language == "console", b.language == "console e2e":
			var err error
			if commands, err = parseBlock(lines[:b.end], b.start); err != nil {
				return nil, err
			}
		default:
			return nil, fmt.Errorf("line %d: nothing tests a %q block; show it in a console block, with cat for a file", b.start, b.language)
		}
		if len(sections) == 0 || sections[len(sections)-1].heading != b.heading {
			sections = append(sections, section{heading: b.heading})
		}
		last := &sections[len(sections)-1]
		last.commands = append(last.commands, commands...)
		last.e2e = last.e2e || b.language == "console e2e"
	}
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
