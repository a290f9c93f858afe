package nodes

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
)

const (
	maxCommands   = 3
	maxNamedNodes = 8
	// manyNodes is the number from which one selector reads better than the nodes' names.
	manyNodes = 4
)

// Relabel gives the kubectl label commands, as one line for a shell, that let a migrated pod fit
// nodes which have only the old labels. It is "" if relabelling gives the pod no more nodes.
// A label that a node already has is overwritten only if nothing else helps.
func (c *Cluster) Relabel(pod Pod, labels []schedule.Migration) string {
	labels = slices.DeleteFunc(slices.Clone(labels), func(m schedule.Migration) bool { return !pod.names(m.To) })
	if len(labels) == 0 {
		return ""
	}
	r := c.relabellings.get(identify(labels), func() *relabelling { return newRelabelling(c.nodes, labels) })

	before := c.Fit(pod)
	var adding, overwriting []int
	for node := range r.after.Fit(pod).members() {
		switch {
		case before.has(node):
		case slices.ContainsFunc(r.changes[node], func(ch change) bool { return ch.overwrites }):
			overwriting = append(overwriting, node)
		default:
			adding = append(adding, node)
		}
	}
	if len(adding) > 0 {
		return r.script(adding)
	}
	return r.script(overwriting)
}

// names reports whether the pod's fit depends on the label.
func (p Pod) names(key string) bool {
	if _, found := p.NodeSelector[key]; found || p.Required == nil {
		return found
	}
	for _, term := range p.Required.NodeSelectorTerms {
		for _, expression := range term.MatchExpressions {
			if expression.Key == key {
				return true
			}
		}
	}
	return false
}

// identify takes tables and patterns by address, as a table may have an entry for every node.
func identify(labels []schedule.Migration) string {
	var text strings.Builder
	for _, m := range labels {
		fmt.Fprintf(&text, "%q %q %q %p %p\n", m.From, m.To, m.Replacement, m.Values, m.Pattern)
	}
	return text.String()
}

// change gives a node the label that one of its own migrates to.
type change struct {
	from, to   label
	overwrites bool
}

// relabelling is the cluster as it would be once its nodes had the new labels.
type relabelling struct {
	// migrations is kept so that the addresses which identify it are not used again.
	migrations []schedule.Migration
	after      *Cluster
	changes    [][]change
	// sharers counts the nodes that need each change.
	sharers map[change]int
}

func newRelabelling(nodes []Node, migrations []schedule.Migration) *relabelling {
	r := &relabelling{migrations: migrations, changes: make([][]change, len(nodes)), sharers: map[change]int{}}
	relabelled := slices.Clone(nodes)
	for i, node := range nodes {
		r.changes[i] = changesOf(node, migrations)
		if len(r.changes[i]) > 0 {
			relabelled[i].Labels = maps.Clone(node.Labels)
		}
		for _, ch := range r.changes[i] {
			relabelled[i].Labels[ch.to.key] = ch.to.value
			r.sharers[ch]++
		}
	}
	r.after = NewCluster(relabelled)
	return r
}

func changesOf(node Node, migrations []schedule.Migration) []change {
	var changes []change
	var decided []string
	for _, m := range migrations {
		old, found := node.Labels[m.From]
		if !found || slices.Contains(decided, m.To) {
			continue
		}
		if value, covered := m.Convert(old); covered {
			decided = append(decided, m.To)
			if current, taken := node.Labels[m.To]; !taken || current != value {
				changes = append(changes, change{from: label{m.From, old}, to: label{m.To, value}, overwrites: taken})
			}
		}
	}
	return changes
}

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
	if omitted > 0 {
		return fmt.Sprintf("%s # and likewise for %d more", strings.Join(lines, " && "), omitted)
	}
	return strings.Join(lines, " && ")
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
		bySelector := r.bySelector(ch, name)
		i := slices.IndexFunc(commands, func(c command) bool {
			if c.nodes == nil {
				return c.change == ch
			}
			return !bySelector && c.to == ch.to && c.overwrites == ch.overwrites
		})
		if i < 0 {
			i, commands = len(commands), append(commands, command{change: ch})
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
