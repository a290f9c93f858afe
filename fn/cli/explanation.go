package cli

import (
	"io"
	"reflect"

	"github.com/setscheduling/set-scheduling/fn/internal/engine"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/nodes"
)

// explanation is one pod spec in explain's JSON, less its "before" and "after".
type explanation struct {
	Resource  finding.Resource `json:"resource"`
	Component string           `json:"component"`
	File      string           `json:"file"`
	Line      int              `json:"line"`
	Skipped   string           `json:"skipped"`
	Rules     []string         `json:"rules"`
	Changes   []fieldChange    `json:"changes"`
	Judged    bool             `json:"judged"`
}

type fieldChange struct {
	Field   string   `json:"field"`
	Removed []string `json:"removed"`
	Added   []string `json:"added"`
}

func writeExplanation(out io.Writer, result *engine.Result) error {
	lists := nodeLists{cluster: result.Cluster}
	return writeJSONList(out, "workloads", len(result.Pods), func(line *jsonLine, i int) error {
		pod := &result.Pods[i]
		if err := line.encode(explanationOf(pod)); err != nil {
			return err
		}
		line.Truncate(line.Len() - len("}"))
		if err := lists.append(line, "before", pod.Before); err != nil {
			return err
		}
		if err := lists.append(line, "after", pod.After); err != nil {
			return err
		}
		return line.WriteByte('}')
	})
}

func explanationOf(pod *engine.Pod) explanation {
	changes := make([]fieldChange, len(pod.Changes))
	for i, change := range pod.Changes {
		changes[i] = fieldChange{change.Field, neverNull(change.Removed), neverNull(change.Added)}
	}
	return explanation{
		Resource: pod.Resource, Component: pod.Component, File: pod.File, Line: pod.Line,
		Skipped: pod.Skipped, Rules: neverNull(pod.Rules), Changes: changes, Judged: pod.Judged,
	}
}

func neverNull(list []string) []string {
	if list == nil {
		return []string{}
	}
	return list
}

// nodeLists remembers the JSON of recent sets of nodes. Most workloads share a few sets, and
// encoding thousands of names for each would take ten times as long as the run itself.
type nodeLists struct {
	cluster *nodes.Cluster
	recent  []nodeList
}

type nodeList struct {
	set   nodes.Set
	names []byte
}

const recentNodeLists = 32

// append adds a key with the names of the nodes, or with null if no nodes were given.
func (l *nodeLists) append(line *jsonLine, key string, set nodes.Set) error {
	line.WriteString(`,"` + key + `":`)
	if l.cluster == nil {
		return line.encode(nil)
	}
	for _, list := range l.recent {
		if reflect.DeepEqual(list.set, set) {
			line.Write(list.names)
			return nil
		}
	}
	var names jsonLine
	if err := names.encode(l.cluster.Names(set)); err != nil {
		return err
	}
	l.recent = append(l.recent[max(0, len(l.recent)+1-recentNodeLists):], nodeList{set, names.Bytes()})
	line.Write(names.Bytes())
	return nil
}
