package nodes

import (
	"maps"
	"reflect"
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
)

// File is the objects of one file.
type File struct {
	Name    string
	Objects []Object
}

// Sources are the places from which a run learns of its cluster.
type Sources struct {
	// Entries are the config's nodes.
	Entries []Node
	// Inputs are the files that the run edits.
	Inputs []File
	// Given are the files of --nodes.
	Given []File
}

// Assemble joins the sources. The cluster is nil if they have no node or pool.
//
// Of two nodes with one name, that of --nodes wins over that of the inputs, and that over the config's.
// Of other objects the inputs' win, as they are about to be applied.
func Assemble(sources Sources) (*Cluster, []finding.Finding) {
	given := newObjectIndex(sources.Given)
	inputs := newObjectIndex(sources.Inputs)

	nodes := given.nodes.values
	for _, node := range inputs.nodes.values {
		if !given.nodes.has(node.Name) {
			nodes = append(nodes, node)
		}
	}
	for _, entry := range sources.Entries {
		if !given.nodes.has(entry.Name) && !inputs.nodes.has(entry.Name) {
			entry.isEntry = true
			nodes = append(nodes, entry)
		}
	}
	if len(nodes) == 0 {
		return nil, nil
	}

	cluster := NewCluster(nodes)
	cluster.addObjects(given)
	cluster.addObjects(inputs)
	return cluster, slices.Concat(given.findings, inputs.findings)
}

// With returns a cluster that also has the volumes, claims and runtime classes among the objects, which win
// over its own. Its nodes are the same, so a Set of either is one of both.
func (c *Cluster) With(objects []Object) *Cluster {
	extended := NewCluster(c.nodes)
	extended.storage = c.storage
	extended.runtimeClasses = c.runtimeClasses
	extended.addObjects(newObjectIndex([]File{{Objects: objects}}))
	return extended
}

// addObjects adds the volumes, claims and runtime classes. It makes new maps, as another cluster may share the old ones.
func (c *Cluster) addObjects(index *objectIndex) {
	c.runtimeClasses = index.runtimeClasses.mergedOver(c.runtimeClasses)
	c.storage = newStorage(index.volumes.mergedOver(c.storage.volumes), index.claims.mergedOver(c.storage.claims))
}

// objectIndex is the objects of some files, by name.
type objectIndex struct {
	nodes          register[string, Node]
	volumes        register[string, *volume]
	claims         register[claimName, *claim]
	runtimeClasses register[string, *runtimeClass]
	findings       []finding.Finding
}

func newObjectIndex(files []File) *objectIndex {
	index := &objectIndex{}
	count := 0
	for _, file := range files {
		count += len(file.Objects)
	}
	// Nearly all objects of a large file are nodes.
	index.nodes.reserve(count)
	for _, file := range files {
		for _, object := range file.Objects {
			index.add(file.Name, object)
		}
	}
	return index
}

func (index *objectIndex) add(file string, object Object) {
	warn := func(title, earlierFile string) {
		warning := finding.New(finding.DefinedTwice,
			"%s differs from the one in %s, and only this later one counts; give the objects of one cluster at a time", title, earlierFile)
		index.findings = append(index.findings, warning.In(file))
	}
	for _, node := range object.nodes {
		if earlierFile, differs := index.nodes.put(node.Name, node, file); differs {
			warn(node.title(), earlierFile)
		}
	}
	if volume := object.volume; volume != nil {
		if earlierFile, differs := index.volumes.put(volume.name, volume, file); differs {
			warn("PersistentVolume "+volume.name, earlierFile)
		}
	}
	if claim := object.claim; claim != nil {
		if earlierFile, differs := index.claims.put(claim.claimName, claim, file); differs {
			warn("PersistentVolumeClaim "+claim.name, earlierFile)
		}
	}
	if class := object.runtimeClass; class != nil {
		if earlierFile, differs := index.runtimeClasses.put(class.name, class, file); differs {
			warn("RuntimeClass "+class.name, earlierFile)
		}
	}
}

// register keeps the last value for each name, as applying the files in turn would.
type register[K comparable, V any] struct {
	indexes map[K]int
	values  []V
	files   []string
}

func (r *register[K, V]) reserve(count int) {
	r.indexes = make(map[K]int, count)
	r.values = make([]V, 0, count)
	r.files = make([]string, 0, count)
}

func (r *register[K, V]) has(name K) bool {
	_, found := r.indexes[name]
	return found
}

// put reports whether the value replaces a different one, and from which file that came.
func (r *register[K, V]) put(name K, value V, file string) (earlierFile string, differs bool) {
	if i, found := r.indexes[name]; found {
		earlierFile = r.files[i]
		differs = !reflect.DeepEqual(r.values[i], value)
		r.values[i] = value
		r.files[i] = file
		return earlierFile, differs
	}
	if r.indexes == nil {
		r.indexes = map[K]int{}
	}
	r.indexes[name] = len(r.values)
	r.values = append(r.values, value)
	r.files = append(r.files, file)
	return "", false
}

// mergedOver returns a new map with the register's values, and those of the earlier map that they do not replace.
func (r *register[K, V]) mergedOver(earlier map[K]V) map[K]V {
	all := map[K]V{}
	maps.Copy(all, earlier)
	for name, i := range r.indexes {
		all[name] = r.values[i]
	}
	return all
}
