package chart

import (
	"github.com/setscheduling/set-scheduling/fn/internal/catalog"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// KeepDefaults sets the entry's defaults to the part of a chart's values that its pods depend on.
func (e *Entry) KeepDefaults(all *yamltree.Node) {
	e.Defaults = nil
	for _, template := range e.Pods {
		members := template.members(all)
		if template.Each != "" {
			// The release may have members where the chart has none, and they read the wider values too.
			members = append(members, nil)
		}
		for _, member := range members {
			e.keepMember(all, member)
			e.keepCase(all, Case{When: template.When, Fields: template.Fields}, member)
			for _, variant := range template.Cases {
				e.keepCase(all, variant, member)
			}
		}
	}
}

// keepMember keeps a member of a map or list, without any of its values but its name.
func (e *Entry) keepMember(all *yamltree.Node, member yamltree.Path) {
	if member == nil || e.Defaults.At(member) != nil {
		return
	}
	bare := yamltree.NewMapping()
	if !isItem(member) {
		e.Defaults = e.Defaults.With(member, bare)
		return
	}
	list := member[:len(member)-1]
	var items []*yamltree.Node
	for _, item := range all.At(list).Items() {
		items = append(items, bare.Set("name", item.Get("name")))
	}
	e.Defaults = e.Defaults.With(list, yamltree.NewSequence(items...))
}

func (e *Entry) keepCase(all *yamltree.Node, variant Case, member yamltree.Path) {
	for _, condition := range variant.When {
		dotted, _, texts := condition.parse()
		path := catalog.Path(dotted, member)
		if value := all.At(path); IsTrue(value) || texts != nil && !value.IsNull() {
			e.Defaults = e.Defaults.With(path, value)
		}
	}
	for _, name := range catalog.FieldNames {
		source := variant.Fields[name]
		for _, path := range source.bind(name, member).Paths {
			if value := WithoutNulls(all.At(path)); !IsBlank(value) || source.EmptyWins && value != nil {
				e.Defaults = e.Defaults.With(path, value)
			}
		}
	}
}
