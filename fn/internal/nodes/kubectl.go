package nodes

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"
)

const (
	maxCommands   = 3
	maxNamedNodes = 8
	// manyNodes is the number from which one selector reads better than the nodes' names.
	manyNodes = 4
)

// command is one call of kubectl label. It has no nodes if it selects them by the old label.
type command struct {
	change
	nodes []string
}

// script relabels as many of the nodes as its bounds allow, and each of those in full.
func (r *relabelling) script(nodes []int) string {
	var commands []command
	named, omitted := 0, 0
	for _, node := range nodes {
		switch {
		case r.selects(commands, node):
		case len(commands) >= maxCommands || named >= maxNamedNodes:
			omitted++
		default:
			commands = r.extend(commands, node)
			named++
		}
	}

	lines := make([]string, len(commands))
	for i, c := range commands {
		lines[i] = c.String()
	}
	script := strings.Join(lines, " && ")
	if omitted > 0 {
		script += fmt.Sprintf(" # and likewise for %d more", omitted)
	}
	if pools := r.poolsAmong(nodes); len(pools) > 0 {
		script += " # and add the label to the pool " + listSome(pools, maxNamedNodes) + ", for the nodes to come"
	}
	return script
}

func (r *relabelling) poolsAmong(nodes []int) []string {
	var names []string
	for _, node := range nodes {
		if r.after.pools.has(node) {
			names = append(names, r.after.nodes[node].Name)
		}
	}
	return names
}

// selects reports whether the commands with selectors already make all of the node's changes.
func (r *relabelling) selects(commands []command, node int) bool {
	for _, ch := range r.changes[node] {
		if !slices.ContainsFunc(commands, func(c command) bool { return c.nodes == nil && c.change == ch }) {
			return false
		}
	}
	return true
}

func (r *relabelling) extend(commands []command, node int) []command {
	name := r.after.nodes[node].Name
	for _, ch := range r.changes[node] {
		// A pool's name is that of none of its nodes.
		bySelector := r.after.pools.has(node) || r.bySelector(ch, name)
		i := slices.IndexFunc(commands, func(c command) bool {
			if c.nodes == nil {
				return c.change == ch
			}
			return !bySelector && c.to == ch.to && c.overwrites == ch.overwrites
		})
		if i < 0 {
			i = len(commands)
			commands = append(commands, command{change: ch})
		}
		if !bySelector {
			commands[i].nodes = append(commands[i].nodes, name)
		}
	}
	return commands
}

func (r *relabelling) bySelector(ch change, name string) bool {
	// kubectl would take such a name for a flag, a label or a kind.
	misread := strings.HasPrefix(name, "-") || strings.HasSuffix(name, "-") || strings.ContainsAny(name, "=/")
	// Without --overwrite, a selector fails on the nodes that have another value.
	clashes := !ch.overwrites && r.sharers[change{ch.from, ch.to, true}] > 0
	return misread || r.sharers[ch] >= manyNodes && !clashes && len(content.IsLabelValue(ch.from.value)) == 0
}

func (c command) String() string {
	words := []string{"kubectl", "label", "nodes"}
	if c.nodes == nil {
		words = append(words, "-l", c.from.String())
	}
	words = append(append(words, c.nodes...), c.to.String())
	if c.overwrites {
		words = append(words, "--overwrite")
	}
	for i, word := range words {
		words[i] = shellQuote(word)
	}
	return strings.Join(words, " ")
}

func shellQuote(word string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./="
	if word != "" && word[0] != '=' && strings.Trim(word, plain) == "" {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
