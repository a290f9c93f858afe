package kustomize

import (
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

const definitionKind = "CustomResourceDefinition"

// needs says which resources a build has to have. Most of its time would go to those that hold no pod and
// that nothing refers to, and to the schemas of CRDs.
type needs struct {
	// everything is set if the build fails without the rest.
	everything bool
	// anyKind is set if a patch may select any resource.
	anyKind bool
	kinds   map[string]bool
	// text is that of the build's kustomizations, transformers and patches, in lower case.
	// A resource is needed if this has its kind and its name.
	text string
	// unnamed is that of the replacements and transformers, which may select by kind alone.
	unnamed string
	// pointers is that of the JSON patches that lead into a CRD's schema.
	pointers string
}

// needsOf a build are its workloads, what it mentions, and alsoKinds.
func needsOf(b *build, alsoKinds []string) needs {
	// A build may rename the class that a pod is given.
	n := needs{kinds: map[string]bool{"PriorityClass": true}}
	for _, kind := range alsoKinds {
		n.kinds[kind] = true
	}
	for _, s := range b.sources {
		n.kinds[s.resource.Header.Kind] = true
		// A release names the kinds that hold its values and its chart.
		for _, kind := range krm.ValuesOf(s.resource.Template.SourceOf(s.root, nil), "kind") {
			n.kinds[kind] = true
		}
	}
	var text, unnamed, pointers strings.Builder
	for _, k := range b.parts {
		if k.deployer == nil {
			// That a file is named role.yaml makes no Role needed.
			text.WriteString(yamledit.JSON(k.document.root.Set("resources", nil).Set("bases", nil)))
		}
		for _, field := range []string{"replacements", transformersField} {
			unnamed.WriteString(yamledit.JSON(yamltree.NewSequence(k.document.root.Get(field).Items()...)))
		}
		for _, replacement := range k.document.root.Get("replacements").Items() {
			data, _ := k.readFile(replacement.Get("path").Text()) // Most have no file.
			unnamed.Write(data)
		}
		for _, f := range k.configFiles {
			unnamed.WriteString(f.Text)
		}
	}
	for _, use := range b.uses {
		kind, name := use.Target.Get("kind"), use.Target.Get("name")
		text.WriteString(use.text + kind.Text() + name.Text())
		// The check must see what a patch does to each resource that it selects.
		if use.Target != nil && !isPlainName(name.Text()) {
			n.kinds[kind.Text()] = true
		}
		n.anyKind = n.anyKind || use.Target != nil && plainText(kind) == ""
		if strings.Contains(use.text, "/openAPIV3Schema") {
			pointers.WriteString(use.text)
		}
	}
	n.unnamed = strings.ToLower(unnamed.String())
	n.text = strings.ToLower(text.String()) + n.unnamed
	n.pointers = pointers.String()
	return n
}

// isPlainName reports whether a target's name is no pattern, but for the dots that a name may have.
func isPlainName(name string) bool { return name != "" && !strings.ContainsAny(name, `*+?|([{\^$`) }

func (n *needs) allOf(kind string) bool {
	return n.everything || n.anyKind || n.kinds[kind] || strings.Contains(n.unnamed, strings.ToLower(kind))
}

func (n *needs) someOf(kind string) bool {
	return n.allOf(kind) || strings.Contains(n.text, strings.ToLower(kind))
}

// textOf returns a file with the wanted data, and without what the build does not need.
func (n *needs) textOf(f *file, wanted map[*workspace.Resource]*yamltree.Node) (string, error) {
	// picked are the kinds whose resources are taken one by one, or only in part.
	var picked []string
	canPick := f.documents == nil && !n.everything && f.IsPlain()
	text, err := f.Preview(wanted, func(kind string) bool {
		if canPick && n.someOf(kind) && (kind == definitionKind || !n.allOf(kind)) && f.parses() {
			picked = append(picked, kind)
			return false
		}
		return f.documents != nil || n.someOf(kind)
	})
	if err != nil || len(picked) == 0 {
		return text, err
	}
	texts := []string{text}
	resources, _ := f.Resources()
	for _, resource := range resources {
		kind := resource.Header.Kind
		switch {
		case !slices.Contains(picked, kind):
		case !n.allOf(kind) && !strings.Contains(n.text, strings.ToLower(resource.ID().Name)):
		case kind == definitionKind:
			texts = append(texts, yamledit.JSON(n.withoutSchemas(resource.Root)))
		default:
			texts = append(texts, resource.Template.Source)
		}
	}
	return strings.Join(texts, "\n---\n"), nil
}

// withoutSchemas keeps of a CRD's schemas only the keys through which a JSON patch may lead.
func (n *needs) withoutSchemas(definition *yamltree.Node) *yamltree.Node {
	spec := yamltree.Path{}.Child("spec")
	schemas := []yamltree.Path{spec.Child("validation")}
	for i := range definition.Get("spec", "versions").Items() {
		schemas = append(schemas, spec.Child("versions").Item(i).Child("schema"))
	}
	for _, at := range schemas {
		if schema := definition.At(at); schema != nil {
			definition = definition.With(at, n.pointedInto(schema))
		}
	}
	return definition
}

func (n *needs) pointedInto(schema *yamltree.Node) *yamltree.Node {
	if !schema.IsMapping() {
		return schema
	}
	kept := yamltree.NewMapping()
	for key, value := range schema.Entries() {
		if strings.Contains(n.pointers, "/"+key.Value) {
			kept = kept.Set(key.Value, n.pointedInto(value))
		}
	}
	return kept
}
