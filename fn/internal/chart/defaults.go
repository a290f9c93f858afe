package chart

import (
	"github.com/setscheduling/set-scheduling/fn/internal/catalog"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// KeepDefaults sets the entry's defaults to the part of a chart's values that its pods depend on.
func (e *Entry) KeepDefaults(all *yamltree.Node) {
	keeper := defaultsKeeper{all: all}
	for i := range e.Pods {
		template := &e.Pods[i]
		for _, member := range template.members(all) {
			keeper.keepMember(member)
			keeper.keepTemplate(template, member)
		}
		if template.Each != "" {
			// The release may have members where the chart has none, and they read the wider values too.
			keeper.keepTemplate(template, nil)
		}
	}
	e.Defaults = keeper.kept
}

type defaultsKeeper struct{ all, kept *yamltree.Node }

// keepMember keeps a member of a map or list, without any of its values but its name.
func (k *defaultsKeeper) keepMember(member yamltree.Path) {
	if member == nil || k.kept.At(member) != nil {
		return
	}
	bare := yamltree.NewMapping()
	if !isItem(member) {
		k.kept = k.kept.With(member, bare)
		return
	}
	list := member[:len(member)-1]
	var items []*yamltree.Node
	for _, item := range k.all.At(list).Items() {
		items = append(items, bare.Set("name", item.Get("name")))
	}
	k.kept = k.kept.With(list, yamltree.NewSequence(items...))
}

func (k *defaultsKeeper) keepTemplate(template *Template, member yamltree.Path) {
	k.keepCase(Case{When: template.When, Fields: template.Fields}, member)
	for _, variant := range template.Cases {
		k.keepCase(variant, member)
	}
}

func (k *defaultsKeeper) keepCase(variant Case, member yamltree.Path) {
	for _, condition := range variant.When {
		parsed := condition.parse()
		path := catalog.Path(parsed.path, member)
		value := k.all.At(path)
		if IsTrue(value) || parsed.texts != nil && !value.IsNull() {
			k.kept = k.kept.With(path, value)
		}
	}
	for _, name := range FieldNames {
		source := variant.Fields[name]
		for _, path := range source.bind(name, member).Paths {
			value := WithoutNulls(k.all.At(path))
			if !IsBlank(value) || source.EmptyWins && value != nil {
				k.kept = k.kept.With(path, value)
			}
		}
	}
}
