package report

import (
	"bufio"
	"bytes"

	"github.com/setscheduling/set-scheduling/fn/internal/explain"
	"github.com/setscheduling/set-scheduling/fn/internal/nodes"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
)

// podJSON is explain's output for scripts.
type podJSON struct{}

func (podJSON) write(out *bufio.Writer, result *Result) error {
	lists := nodeLists{cluster: result.Cluster, recent: map[string][]byte{}}
	return writeJSONList(out, "workloads", result.Pods, func(line *jsonLine, pod *explain.Explanation) error {
		if err := line.encode(withEmptyLists(*pod)); err != nil {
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

// withEmptyLists spares scripts the test for null.
func withEmptyLists(pod explain.Explanation) explain.Explanation {
	pod.Rules = append([]string{}, pod.Rules...)
	pod.Changes = append([]schedule.Change{}, pod.Changes...)
	for i := range pod.Changes {
		change := &pod.Changes[i]
		change.Removed = append([]string{}, change.Removed...)
		change.Added = append([]string{}, change.Added...)
	}
	return pod
}

// nodeLists remembers the JSON of recent sets of nodes. Most workloads share a few sets, and
// encoding thousands of names for each would take ten times as long as the run itself.
type nodeLists struct {
	cluster *nodes.Cluster
	recent  map[string][]byte
}

const recentNodeLists = 32

// append adds a key with the names of the nodes, or with null if no nodes were given.
func (l *nodeLists) append(line *jsonLine, key string, set nodes.Set) error {
	line.WriteString(`,"` + key + `":`)
	if l.cluster == nil {
		return line.encode(nil)
	}
	identity := set.Identity()
	if names, isKnown := l.recent[identity]; isKnown {
		line.Write(names)
		return nil
	}
	if len(l.recent) == recentNodeLists {
		clear(l.recent)
	}
	start := line.Len()
	err := line.encode(l.cluster.Names(set))
	l.recent[identity] = bytes.Clone(line.Bytes()[start:])
	return err
}
