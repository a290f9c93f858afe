package sites

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Case is what an operator does to a pod only under some settings.
type Case struct {
	// When are the conditions that must all hold. "!" before one negates it, and "Kind:" asks the inputs of that kind.
	When []string `json:"when,omitempty"`
	// Implied is joined to what applies while a field is empty. It is spelled as in a PodSpec.
	Implied *yamltree.Node `json:"implied,omitempty"`
	// Added is the required node affinity and the spread constraints that the operator adds to the pod's own.
	Added *yamltree.Node `json:"added,omitempty"`
	// Over is another resource, whose fields apply while they are empty here.
	Over *Base `json:"over,omitempty"`
	// Unreached gives, for a field, the reason to leave it alone even if it is set.
	Unreached map[string]string `json:"unreached,omitempty"`
	// HostPath is a folder of the node that the operator mounts into the pod.
	HostPath string `json:"hostPath,omitempty"`
}

// Base is what a pod's fields are laid over, outside its own resource.
type Base struct {
	// What names it in findings.
	What string `json:"what"`
	// Find leads to it among the inputs, from one resource to the next. Without steps it is never found.
	Find []Reference `json:"find,omitempty"`
	// At is the path of its fields, which are spelled as the pod's own. It may lead into YAML in a string.
	At string `json:"at,omitempty"`
	// Fields are those that are left alone while they are empty and it is not found. The default is all.
	Fields []string `json:"fields,omitempty"`
	// Merged means that the operator merges maps, such as nodeSelector and affinity, and replaces only lists.
	Merged bool `json:"merged,omitempty"`
	// Optional means that there may be none, so nothing is left alone if it is not found.
	Optional bool `json:"optional,omitempty"`
	// Uncertain means that the operator may not apply it. What it sets is then left alone, and not written out.
	Uncertain bool `json:"uncertain,omitempty"`
}

// Reference is one step from a resource to another.
type Reference struct {
	// Kind is looked for in the namespace.
	Kind string `json:"kind,omitempty"`
	// GlobalKind is looked for next, whatever its namespace.
	GlobalKind string `json:"globalKind,omitempty"`
	// Name is the path of the other's name. Without it, each resource that has Key counts.
	Name string `json:"name,omitempty"`
	// Namespace is the path of the other's namespace. The default is metadata.namespace.
	Namespace string `json:"namespace,omitempty"`
	// Key is the path, in the other, of what must equal the name. The default is metadata.name.
	Key string `json:"key,omitempty"`
}

// EmptyObjectCounts reports whether the pod's object may replace that of a base whole, and so matters even as {}.
func (p *Pod) EmptyObjectCounts() bool {
	return slices.ContainsFunc(p.Cases, func(c Case) bool { return c.Over != nil && c.Over.Uncertain && !c.Over.Merged })
}

func (p *Pod) validateCase(path *field.Path, c *Case) field.ErrorList {
	faults := slices.Concat(
		p.validateImplied(path.Child("implied"), c.Implied),
		p.validateAdded(path.Child("added"), c.Added),
		p.validateBase(path.Child("over"), c.Over),
	)
	for i, text := range c.When {
		faults = append(faults, validateCondition(path.Child("when").Index(i), ParseWhen(text).Condition)...)
	}
	for _, name := range slices.Sorted(maps.Keys(c.Unreached)) {
		faults = append(faults, p.validateListed(path.Child("unreached").Key(name), name)...)
	}
	return faults
}

// validateAdded checks only the keys, as the values may hold paths.
func (p *Pod) validateAdded(path *field.Path, added *yamltree.Node) field.ErrorList {
	if !added.IsEmpty() && !added.IsMapping() {
		return field.ErrorList{notAMapping(path, added)}
	}
	var faults field.ErrorList
	addable := []string{"affinity", "topologySpreadConstraints"}
	for key := range added.Entries() {
		if slices.Contains(addable, key.Value) {
			faults = append(faults, p.validateListed(path.Child(key.Value), key.Value)...)
		} else {
			faults = append(faults, field.NotSupported(path, key.Value, addable))
		}
	}
	return faults
}

func (p *Pod) validateBase(path *field.Path, base *Base) field.ErrorList {
	if base == nil {
		return nil
	}
	var faults field.ErrorList
	if base.What == "" {
		faults = append(faults, field.Required(path.Child("what"), "say what findings are to call it"))
	}
	if len(base.Find) > 0 {
		faults = append(faults, validateKeys(path.Child("at"), base.At)...)
	}
	for i, name := range base.Fields {
		faults = append(faults, p.validateListed(path.Child("fields").Index(i), name)...)
	}
	for i := range base.Find {
		faults = append(faults, base.Find[i].validate(path.Child("find").Index(i))...)
	}
	return faults
}

func (r *Reference) validate(path *field.Path) field.ErrorList {
	var faults field.ErrorList
	if r.Kind == "" && r.GlobalKind == "" {
		faults = append(faults, field.Required(path.Child("kind"), "give kind or globalKind"))
	}
	if r.Name == "" && r.Key == "" {
		faults = append(faults, field.Required(path.Child("name"), "give name or key"))
	}
	for _, optional := range []struct{ name, value string }{{"name", r.Name}, {"namespace", r.Namespace}, {"key", r.Key}} {
		if optional.value != "" {
			faults = append(faults, validatePattern(path.Child(optional.name), optional.value)...)
		}
	}
	return faults
}
