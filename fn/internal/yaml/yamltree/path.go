package yamltree

import (
	"slices"
	"strconv"
	"strings"
)

// Step is a key of a mapping or, if InList, an index of a sequence.
type Step struct {
	Key    string
	Index  int
	InList bool
}

// Path leads from a node to one below it.
type Path []Step

// Child returns the path extended by keys.
func (p Path) Child(keys ...string) Path {
	child := append(make(Path, 0, len(p)+len(keys)), p...)
	for _, key := range keys {
		child = append(child, Step{Key: key})
	}
	return child
}

// Item returns the path extended by an index.
func (p Path) Item(index int) Path {
	return append(slices.Clip(p), Step{Index: index, InList: true})
}

// String writes the path as Kubernetes does: spec.tolerations[0].key, spec.nodeSelector[example.com/pool].
func (p Path) String() string {
	var text strings.Builder
	text.Grow(len(p) * len("template."))
	for i, step := range p {
		switch {
		case step.InList:
			text.WriteString("[" + strconv.Itoa(step.Index) + "]")
		case step.Key == "" || strings.ContainsAny(step.Key, ".[]/ "):
			text.WriteString("[" + step.Key + "]")
		case i > 0:
			text.WriteByte('.')
			text.WriteString(step.Key)
		default:
			text.WriteString(step.Key)
		}
	}
	return text.String()
}

// At returns the node at the path, or nil.
func (n *Node) At(path Path) *Node {
	for _, step := range path {
		switch {
		case !step.InList:
			n = n.Get(step.Key)
		case step.Index < len(n.Items()):
			n = n.Content[step.Index]
		default:
			return nil
		}
	}
	return n
}

// With returns the tree with value at the path, making missing mappings on the way.
// A nil value deletes a key. Indexes in the path must exist.
func (n *Node) With(path Path, value *Node) *Node {
	if len(path) == 0 {
		return value
	}
	old := n.At(path[:1])
	child := old.With(path[1:], value)
	switch {
	case child == old:
		return n
	case path[0].InList:
		items := slices.Clone(n.Content)
		items[path[0].Index] = child
		return n.WithItems(items)
	default:
		return n.Set(path[0].Key, child)
	}
}

// WithItems returns the sequence with each item replaced by the one at the same index.
func (n *Node) WithItems(items []*Node) *Node {
	return &Node{Kind: Sequence, Start: n.Start, End: n.End, Content: items}
}

// Prune returns the tree without the key at the path, and without the parents that this empties.
// The first keep steps of the path stay in any case.
func (n *Node) Prune(path Path, keep int) *Node {
	if n.At(path) == nil {
		return n
	}
	n = n.With(path, nil)
	if parent := path[:len(path)-1]; len(parent) > keep && n.At(parent).IsEmpty() {
		return n.Prune(parent, keep)
	}
	return n
}

// Nearest returns the key or list item at the path, to point a reader to. Where the path leads nowhere,
// that is the last one on the way that exists, or n itself.
func (n *Node) Nearest(path Path) *Node {
	nearest := n
	for i, step := range path {
		key, child := n.Entry(step.Key)
		if step.InList {
			child = n.At(path[i : i+1])
			key = child
		}
		if child == nil {
			break
		}
		nearest = key
		n = child
	}
	return nearest
}

// Draft makes many changes below long lists, where With would copy the list for each.
// It modifies only the nodes that it made, so a tree stays as it is once its Draft is dropped.
type Draft struct {
	made map[*Node]bool
}

// With is Node.With for a path that exists. It may modify a tree that it returned earlier.
func (d *Draft) With(n *Node, path Path, value *Node) *Node {
	if !slices.ContainsFunc(path, func(step Step) bool { return step.InList }) {
		return n.With(path, value)
	}
	child := d.With(n.At(path[:1]), path[1:], value)
	if !path[0].InList {
		return n.Set(path[0].Key, child)
	}
	if !d.made[n] {
		n = n.WithItems(slices.Clone(n.Content))
		if d.made == nil {
			d.made = map[*Node]bool{}
		}
		d.made[n] = true
	}
	n.Content[path[0].Index] = child
	return n
}

// Walk visits a node and then, if visit returns true, each list and mapping in it that is not empty.
func (n *Node) Walk(path Path, visit func(n *Node, path Path) bool) {
	if !visit(n, path) {
		return
	}
	for i, item := range n.Items() {
		if len(item.Content) > 0 {
			item.Walk(path.Item(i), visit)
		}
	}
	for key, value := range n.Entries() {
		if len(value.Content) > 0 {
			value.Walk(path.Child(key.Value), visit)
		}
	}
}

// WithoutItem returns the tree without the list item at the path. The list goes with its last item.
func (n *Node) WithoutItem(path Path) *Node {
	list := path[:len(path)-1]
	index := path[len(path)-1].Index
	items := slices.Delete(slices.Clone(n.At(list).Items()), index, index+1)
	if len(items) == 0 {
		return n.With(list, nil)
	}
	return n.With(list, NewSequence(items...))
}
