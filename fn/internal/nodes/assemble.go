package nodes

import (
	"reflect"
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
)

// Sources are the places from which a run learns of its cluster.
type Sources struct {
	// Entries are the config's nodes.
	Entries []Node
	// Inputs are from the files that the run edits.
	Inputs []Object
	// Given are from the files of --nodes.
	Given []Object
}

// Assemble joins the sources. The cluster is nil if they have no node or pool.
//
// Of two nodes with one name, that of --nodes wins over that of the inputs, and that over the config's.
// Of other objects the inputs' win, as they are about to be applied.
func Assemble(sources Sources) (*Cluster, []finding.Finding) {
	entries := slices.Clone(sources.Entries)
	for i := range entries {
		entries[i].isEntry = true
	}
	given := nodesIn(sources.Given)
	nodes := make([]Node, 0, len(given))
	indexes := make(map[string]int, len(given))
	for _, source := range [][]Node{given, nodesIn(sources.Inputs), entries} {
		first := len(nodes)
		for _, node := range source {
			if i, known := indexes[node.Name]; !known {
				indexes[node.Name] = len(nodes)
				nodes = append(nodes, node)
			} else if i >= first {
				// Within a source the last counts, as it would if the files were applied in turn.
				nodes[i] = node
			}
		}
	}
	if len(nodes) == 0 {
		return nil, nil
	}
	cluster := NewCluster(nodes)
	cluster.addObjects(slices.Concat(sources.Given, sources.Inputs))
	return cluster, slices.Concat(definedTwice(sources.Given), definedTwice(sources.Inputs))
}

func nodesIn(objects []Object) []Node {
	nodes := make([]Node, 0, len(objects))
	for _, object := range objects {
		nodes = append(nodes, object.nodes...)
	}
	return nodes
}

// With returns a cluster that also has the volumes, claims and runtime classes among the objects, which win
// over its own. Its nodes are the same, so a Set of either is one of both.
func (c *Cluster) With(objects []Object) *Cluster {
	extended := NewCluster(c.nodes)
	extended.addObjects(slices.Concat(c.objects, objects))
	return extended
}

// addObjects gives a new cluster its volumes, claims and runtime classes. Of two with one name, the later wins.
func (c *Cluster) addObjects(objects []Object) {
	volumes := map[string]*volume{}
	claims := map[claimName]*claim{}
	c.runtimeClasses = map[string]*runtimeClass{}
	c.namespaces = map[string]*Namespace{}
	for _, object := range objects {
		switch {
		case object.volume != nil:
			volumes[object.volume.name] = object.volume
		case object.claim != nil:
			claims[object.claim.claimName] = object.claim
		case object.runtimeClass != nil:
			c.runtimeClasses[object.runtimeClass.name] = object.runtimeClass
		case object.namespace != nil:
			c.namespaces[object.namespace.name] = object.namespace
		default:
			continue
		}
		c.objects = append(c.objects, object)
	}
	c.storage = newStorage(volumes, claims)
}

// definedTwice warns of each object that differs from the last one of its name.
func definedTwice(objects []Object) []finding.Finding {
	type identity struct{ kind, namespace, name string }
	type definition struct {
		file  string
		value any
	}
	last := make(map[identity]definition, len(objects))
	var findings []finding.Finding
	for _, object := range objects {
		define := func(id identity, noun string, value any) {
			if earlier, found := last[id]; found && !reflect.DeepEqual(earlier.value, value) {
				const message = "%s %s differs from the one in %s, and only this later one counts; give the objects of one cluster at a time"
				findings = append(findings, finding.New(finding.DefinedTwice, message, noun, id.name, earlier.file).In(object.File))
			}
			last[id] = definition{object.File, value}
		}
		for i, node := range object.nodes {
			define(identity{name: node.Name}, node.noun(), &object.nodes[i])
		}
		switch {
		case object.volume != nil:
			define(identity{"volume", "", object.volume.name}, "PersistentVolume", object.volume)
		case object.claim != nil:
			define(identity{"claim", object.claim.namespace, object.claim.name}, "PersistentVolumeClaim", object.claim)
		case object.runtimeClass != nil:
			define(identity{"class", "", object.runtimeClass.name}, "RuntimeClass", object.runtimeClass)
		}
	}
	return findings
}
