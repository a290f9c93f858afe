// Package track records what a run added to a resource and took from it, and takes that back.
// It works on data, not on typed values, so what comes back is written as it was.
package track

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/decode"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// AnnotationPrefix and a config's name make the key of its record.
const AnnotationPrefix = "set-scheduling.fn/applied."

// version is that of the format, which users store. docs/tracking.md describes it.
const version = 1

// Record is the value of an annotation.
type Record struct {
	Version int          `json:"v"`
	Pods    []PodChanges `json:"pods"`
}

// PodChanges are the changes to one pod, below the object that holds its fields.
type PodChanges struct {
	// At leads to the object. See Pointer.
	At      string   `json:"at"`
	Changes []Change `json:"changes"`
}

// Change is one entry that was added (only Now), removed (only Was) or replaced. One with Made has neither.
type Change struct {
	// Field is a dotted path from the pod's object.
	Field string `json:"field"`
	// Key is set for an entry of a map.
	Key *string `json:"key"`
	// Index is where Was stood in a list.
	Index *int           `json:"index"`
	Was   *yamltree.Node `json:"was"`
	Now   *yamltree.Node `json:"now"`
	// Twin is set if a list had two entries for one taint, topology key or term, and the run removed only this one.
	// Undo would otherwise see the other entry, and conclude that a person has restored this one already.
	Twin bool `json:"twin"`
	// Made is a value that had to be written out first, such as an operator's default. Undo removes it if it is unchanged.
	Made *yamltree.Node `json:"made"`
}

// Parse reads a record.
func Parse(text string) (Record, error) {
	document, err := yamltree.Parse(text)
	if err != nil || !document.JSON {
		return Record{}, errors.New("it is no JSON object")
	}
	stored, _ := document.Root.Get("v").Int()
	if stored > version {
		return Record{}, fmt.Errorf("it has version %d, which takes a newer set-scheduling", stored)
	}
	if stored < 1 {
		return Record{}, errors.New("it has no version")
	}
	var record Record
	if faults := decode.Into(document.Root, &record, decode.Strict); len(faults) > 0 {
		return Record{}, fmt.Errorf("%s: %s", faults[0].Path, faults[0].Message)
	}
	for i, pod := range record.Pods {
		if pod.At == "" {
			return Record{}, fmt.Errorf("pods[%d] has no at", i)
		}
		written := document.Root.Get("pods").Content[i].Get("changes")
		for j := range pod.Changes {
			change := &pod.Changes[j]
			// Decoding drops a null, but here it is a value: in a chart's values it deletes a default.
			change.Was = written.Content[j].Get("was")
			change.Now = written.Content[j].Get("now")
			if !change.valid() {
				return Record{}, fmt.Errorf("pods[%d].changes[%d] is no change to a scheduling field", i, j)
			}
		}
	}
	return record, nil
}

// entry is Was, or else Now.
func (c *Change) entry() *yamltree.Node { return cmp.Or(c.Was, c.Now) }

func (c *Change) valid() bool {
	entry := c.entry()
	switch {
	case c.Field == "" || c.Index != nil && *c.Index < 0:
		return false
	case entry == nil:
		return c.Made != nil
	case c.Key != nil:
		return entry.Kind == yamltree.Scalar && (c.Now == nil || c.Now.Kind == yamltree.Scalar)
	default:
		return c.Index != nil || c.Now == nil || c.Now.Kind == entry.Kind
	}
}

// String is the record as JSON on one line.
func (r Record) String() string {
	pods := make([]*yamltree.Node, len(r.Pods))
	for i, pod := range r.Pods {
		changes := make([]*yamltree.Node, len(pod.Changes))
		for j, c := range pod.Changes {
			changes[j] = c.node()
		}
		pods[i] = yamltree.NewMapping().Set("at", yamltree.String(pod.At)).Set("changes", yamltree.NewSequence(changes...))
	}
	return yamledit.JSON(yamltree.NewMapping().Set("v", number(version)).Set("pods", yamltree.NewSequence(pods...)))
}

func (c *Change) node() *yamltree.Node {
	node := yamltree.NewMapping().Set("field", yamltree.String(c.Field))
	if c.Key != nil {
		node = node.Set("key", yamltree.String(*c.Key))
	}
	if c.Index != nil {
		node = node.Set("index", number(*c.Index))
	}
	if c.Twin {
		node = node.Set("twin", &yamltree.Node{Value: "true"})
	}
	return node.Set("was", c.Was).Set("now", c.Now).Set("made", c.Made)
}

func number(n int) *yamltree.Node { return &yamltree.Node{Value: strconv.Itoa(n)} }

// Same reports whether two records hold the same data, however their keys are ordered.
func Same(a, b string) bool {
	if a == b {
		return true
	}
	first, errA := yamltree.Parse(a)
	second, errB := yamltree.Parse(b)
	return errA == nil && errB == nil && yamltree.Equal(first.Root, second.Root)
}
