package nodes

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/setscheduling/set-scheduling/fn/internal/lists"
)

const (
	maxCommands   = 3
	maxNamedNodes = 8
	// manyNodes is the number from which one selector reads better than the nodes' names.
	manyNodes = 4
)

// command is one call of kubectl label. It has no nodes if it selects them by the old label.
type command struct {
	labelChange
	nodes []string
}

// script gives the commands that relabel the nodes. It leaves out whole nodes once it is long, and counts them in a comment.
func (r *relabelling) script(nodes []int) string {
	var commands []command
	var pools []string
	var named, omitted int
	for _, node := range nodes {
		if r.after.pools.Has(node) {
			pools = append(pools, r.after.nodes[node].Name)
		}
		if r.isSelectedBy(commands, node) {
			continue
		}
		if len(commands) >= maxCommands || named >= maxNamedNodes {
			omitted++
			continue
		}
		commands = r.extend(commands, node)
		named++
	}

	lines := lists.Map(commands, command.String)
	script := strings.Join(lines, " && ")
	if omitted > 0 {
		script += fmt.Sprintf(" # and likewise for %d more", omitted)
	}
	if len(pools) > 0 {
		script += " # and add the label to the pool " + listSome(pools, maxNamedNodes) + ", for the nodes to come"
	}
	return script
}

// isSelectedBy reports whether the commands with selectors already make all of the node's changes.
func (r *relabelling) isSelectedBy(commands []command, node int) bool {
	for _, change := range r.changes[node] {
		if !slices.ContainsFunc(commands, func(c command) bool { return c.nodes == nil && c.labelChange == change }) {
			return false
		}
	}
	return true
}

// extend adds each of a node's changes to the command that makes the same one, or else as a new command.
func (r *relabelling) extend(commands []command, node int) []command {
	name := r.after.nodes[node].Name
	for _, change := range r.changes[node] {
		// The names of a pool's nodes are not known.
		bySelector := r.after.pools.Has(node) || r.prefersSelector(change, name)
		i := slices.IndexFunc(commands, func(c command) bool {
			if c.nodes == nil {
				return c.labelChange == change
			}
			return !bySelector && c.to == change.to && c.overwrites == change.overwrites
		})
		if i < 0 {
			i = len(commands)
			commands = append(commands, command{labelChange: change})
		}
		if !bySelector {
			commands[i].nodes = append(commands[i].nodes, name)
		}
	}
	return commands
}

// prefersSelector reports whether a node is better selected by its old label than by its name.
func (r *relabelling) prefersSelector(change labelChange, name string) bool {
	// kubectl would take such a name for a flag, a label or a kind.
	if strings.HasPrefix(name, "-") || strings.HasSuffix(name, "-") || strings.ContainsAny(name, "=/") {
		return true
	}
	// Without --overwrite, a selector fails on the nodes that have another value.
	overwriting := labelChange{from: change.from, to: change.to, overwrites: true}
	if !change.overwrites && r.nodeCounts[overwriting] > 0 {
		return false
	}
	return r.nodeCounts[change] >= manyNodes && len(content.IsLabelValue(change.from.value)) == 0
}

func (c command) String() string {
	words := []string{"kubectl", "label", "nodes"}
	if c.nodes == nil {
		words = append(words, "-l", c.from.String())
	}
	words = append(words, c.nodes...)
	words = append(words, c.to.String())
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
