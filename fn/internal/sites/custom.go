package sites

import "slices"

// IsCustom reports whether the config has an entry of its own for a kind.
func (c *Catalogue) IsCustom(group, kind string) bool {
	return slices.ContainsFunc(c.custom[kind], func(entry *Entry) bool { return entry.Group == group })
}
