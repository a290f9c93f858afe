package yamltree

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
