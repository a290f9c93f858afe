package yamltree

import "slices"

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
