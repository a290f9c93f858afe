// Package track records what a run added to a resource and took from it, and takes that back.
// It works on data, not on typed values, so what comes back is written as it was.
package track

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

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

var (
	escaper   = strings.NewReplacer("~", "~0", "/", "~1", "[", "~2")
	unescaper = strings.NewReplacer("~0", "~", "~1", "/", "~2", "[")
)

// nameKeys are the keys by which operators tell the items of a list apart.
var nameKeys = []string{"name", "groupName"}

// Pointer writes a path with "/" between its steps. An item of a list is [name=x] where it is the first of that name,
// so that it is found again after the list was reordered, and else [index].
func Pointer(root *yamltree.Node, path yamltree.Path) string {
	steps := make([]string, len(path))
	for i, step := range path {
		if step.InList {
			steps[i] = itemStep(root.At(path[:i]).Items(), step.Index)
		} else {
			steps[i] = escaper.Replace(step.Key)
		}
	}
	return strings.Join(steps, "/")
}

func itemStep(items []*yamltree.Node, index int) string {
	for _, key := range nameKeys {
		if name := items[index].Get(key).Text(); name != "" && indexByName(items, key, name) == index {
			return "[" + key + "=" + escaper.Replace(name) + "]"
		}
	}
	return "[" + strconv.Itoa(index) + "]"
}

func indexByName(items []*yamltree.Node, key, name string) int {
	return slices.IndexFunc(items, func(item *yamltree.Node) bool { return item.Get(key).Text() == name })
}

// resolve returns nil if the pointer leads to no mapping.
func resolve(root *yamltree.Node, pointer string) yamltree.Path {
	var path yamltree.Path
	for step := range strings.SplitSeq(pointer, "/") {
		inside, isItem := strings.CutPrefix(step, "[")
		if !isItem {
			path = path.Child(unescaper.Replace(step))
			continue
		}
		inside = strings.TrimSuffix(inside, "]")
		index, err := strconv.Atoi(inside)
		if err != nil {
			key, name, _ := strings.Cut(inside, "=")
			index = indexByName(root.At(path).Items(), key, unescaper.Replace(name))
		}
		if index < 0 {
			return nil
		}
		path = path.Item(index)
	}
	if !root.At(path).IsMapping() {
		return nil
	}
	return path
}
