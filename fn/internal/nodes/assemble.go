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
	given := newInventory(sources.Given)
	inputs := newInventory(sources.Inputs)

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
	cluster.take(given)
	cluster.take(inputs)
	return cluster, slices.Concat(given.findings, inputs.findings)
}

// With returns a cluster that also has the volumes, claims and runtime classes among the objects, which win
// over its own. Its nodes are the same, so a Set of either is one of both.
func (c *Cluster) With(objects []Object) *Cluster {
	more := NewCluster(c.nodes)
	more.storage = c.storage
	more.runtimeClasses = c.runtimeClasses
	more.take(newInventory([]File{{Objects: objects}}))
	return more
}

// take adds all but the nodes of an inventory. It changes no map, as another cluster may share them.
func (c *Cluster) take(v *inventory) {
	c.runtimeClasses = v.runtimeClasses.over(c.runtimeClasses)
	c.storage = newStorage(v.volumes.over(c.storage.volumes), v.claims.over(c.storage.claims))
}

// inventory is the objects of some files, by name.
type inventory struct {
	nodes          register[string, Node]
	volumes        register[string, *volume]
	claims         register[claimName, *claim]
	runtimeClasses register[string, *runtimeClass]
	findings       []finding.Finding
}

func newInventory(files []File) *inventory {
	v := &inventory{}
	count := 0
	for _, file := range files {
		count += len(file.Objects)
	}
	// Nearly all objects of a large file are nodes.
	v.nodes.reserve(count)
	for _, file := range files {
		for _, object := range file.Objects {
			v.add(file.Name, object)
		}
	}
	return v
}

func (v *inventory) add(file string, object Object) {
	warn := func(title, earlierFile string) {
		warning := finding.New(finding.DefinedTwice,
			"%s differs from the one in %s, and only this later one counts; give the objects of one cluster at a time", title, earlierFile)
		warning.File = file
		v.findings = append(v.findings, warning)
	}
	for _, node := range object.nodes {
		if earlierFile, differs := v.nodes.put(node.Name, node, file); differs {
			warn(node.title(), earlierFile)
		}
	}
	if volume := object.volume; volume != nil {
		if earlierFile, differs := v.volumes.put(volume.name, volume, file); differs {
			warn("PersistentVolume "+volume.name, earlierFile)
		}
	}
	if claim := object.claim; claim != nil {
		if earlierFile, differs := v.claims.put(claim.claimName, claim, file); differs {
			warn("PersistentVolumeClaim "+claim.name, earlierFile)
		}
	}
	if class := object.runtimeClass; class != nil {
		if earlierFile, differs := v.runtimeClasses.put(class.name, class, file); differs {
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

// over returns a new map with the register's values, and those of the earlier map that they do not replace.
func (r *register[K, V]) over(earlier map[K]V) map[K]V {
	all := map[K]V{}
	maps.Copy(all, earlier)
	for name, i := range r.indexes {
		all[name] = r.values[i]
	}
	return all
}
