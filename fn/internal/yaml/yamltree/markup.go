package yamltree

// Anchor is the node's anchor, or "".
func (n *Node) Anchor() string {
	if n.Markup == nil {
		return ""
	}
	return n.Markup.Anchor
}

// Alias is the anchored node that n stands for, or nil.
func (n *Node) Alias() *Node {
	if n.Markup == nil {
		return nil
	}
	return n.Markup.Alias
}

// Body is the offset of the node after its anchor and tag.
func (n *Node) Body() int {
	if n.Markup == nil {
		return int(n.Start)
	}
	return int(n.Markup.Body)
}

// Written is the Content that stands between Start and End: none for an alias, and "<<" keys as they are.
func (n *Node) Written() []*Node {
	switch {
	case n.Markup == nil:
		return n.Content
	case n.Markup.Alias != nil:
		return nil
	case n.Markup.Written != nil:
		return n.Markup.Written
	default:
		return n.Content
	}
}

// IsBlockScalar reports whether n is written under "|" or ">".
func (n *Node) IsBlockScalar() bool { return n.Kind == Scalar && n.Style == Block && n.Alias() == nil }

// IsMergeKey reports whether n, as a key, is "<<".
func (n *Node) IsMergeKey() bool {
	if n.Markup != nil && n.Markup.Tag != "" {
		return n.Markup.Tag == "!!merge" && n.Value == "<<"
	}
	return n.Value == "<<" && n.Style == Plain
}

// expandMerges puts the entries that a mapping inherits before its own. Its own keys win, then the earlier source.
func expandMerges(n *Node) *ParseError {
	var own, sources []*Node
	for key, value := range n.Entries() {
		switch {
		case !key.IsMergeKey():
			own = append(own, key, value)
		case value.Kind == Sequence:
			sources = append(sources, value.Content...)
		default:
			sources = append(sources, value)
		}
	}
	if len(own) == len(n.Content) {
		return nil
	}
	present := NewMapping(own...).Index()
	var inherited []*Node
	for _, source := range sources {
		if source.Kind != Mapping {
			return &ParseError{Offset: int(source.Start), Message: "<< takes a mapping or a list of mappings"}
		}
		for key, value := range source.UniqueEntries() {
			if present[key.Value] == nil {
				present[key.Value] = value
				inherited = append(inherited, key, value)
			}
		}
	}
	if n.Markup == nil {
		n.Markup = &Markup{Body: n.Start}
	}
	n.Markup.Written = n.Content
	n.Content = append(inherited, own...)
	return nil
}
