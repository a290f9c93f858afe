package patch

import (
	"slices"
	"strconv"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// noOperation stands in a JSON patch that has nothing left to do, as kustomize refuses an empty one.
var noOperation = yamltree.NewMapping().
	Set("op", yamltree.String("copy")).
	Set("from", yamltree.Bare("/kind")).
	Set("path", yamltree.Bare("/kind"))

// adaptOperations goes through a JSON patch on the old and the edited resource side by side.
func (s Step) adaptOperations(patch *yamltree.Node) *yamltree.Node {
	old := s.OldBefore
	edited := s.Before
	var operations []*yamltree.Node
	for _, operation := range patch.Content {
		oldAfter, err := Apply(yamltree.NewSequence(operation), old)
		if err != nil {
			return patch
		}
		adapted := s.adaptOperation(operation, old, edited)
		old = oldAfter
		if adapted == nil {
			continue
		}
		// An operation that fails now is about something that the edit has taken away.
		if after, err := Apply(yamltree.NewSequence(adapted), edited); err == nil {
			operations = append(operations, adapted)
			edited = after
		}
	}
	if s.MayExtend {
		operations = append(operations, Operations(Diff(edited, s.After))...)
	}
	return patchOf(operations)
}

func patchOf(operations []*yamltree.Node) *yamltree.Node {
	if len(operations) == 0 {
		return yamltree.NewSequence(noOperation)
	}
	return yamltree.NewSequence(operations...)
}

// ApplicableTo returns a patch without the operations that would fail in any of the steps. A patch that is
// used on several pods may have been adapted for one of them alone.
func ApplicableTo(patch *yamltree.Node, steps []Step) *yamltree.Node {
	if !patch.IsSequence() || len(steps) < 2 {
		return patch
	}
	resources := make([]*yamltree.Node, len(steps))
	for i, step := range steps {
		resources[i] = step.Before
	}
	var operations []*yamltree.Node
	for _, operation := range patch.Content {
		if patched, applies := applyToAll(operation, resources); applies {
			operations = append(operations, operation)
			resources = patched
		}
	}
	return patchOf(operations)
}

func applyToAll(operation *yamltree.Node, resources []*yamltree.Node) ([]*yamltree.Node, bool) {
	patched := make([]*yamltree.Node, len(resources))
	for i, resource := range resources {
		var err error
		patched[i], err = Apply(yamltree.NewSequence(operation), resource)
		if err != nil {
			return nil, false
		}
	}
	return patched, true
}

// adaptOperation fits an operation that was written for old to edited. It returns nil if it is no longer needed.
func (s Step) adaptOperation(operation, old, edited *yamltree.Node) *yamltree.Node {
	path := parsePointer(operation.Get("path").Text(), old)
	followed, found := s.follow(path, old, edited)
	if !found {
		return nil
	}
	switch operation.Get("op").Text() {
	case "add", "replace":
		return s.adaptSet(operation, path, followed, old, edited)
	case "remove":
		operation = withPath(operation, "path", path, followed)
		// The patch removes a field, of which the config's part has to stay.
		rest := s.After.At(followed)
		if lastKey(path) != "" && s.OldAfter.At(path) == nil && !rest.IsEmpty() {
			return operation.Set("op", yamltree.String("replace")).Set("value", rest)
		}
		return operation
	case "test":
		if tested := edited.At(followed); tested != nil {
			operation = operation.Set("value", tested)
		}
		return withPath(operation, "path", path, followed)
	default: // move and copy
		from := parsePointer(operation.Get("from").Text(), old)
		followedFrom, found := s.follow(from, old, edited)
		if !found {
			return nil
		}
		return withPath(withPath(operation, "path", path, followed), "from", from, followedFrom)
	}
}

// adaptSet gives an add or a replace the value that the edit has made of its own.
func (s Step) adaptSet(operation *yamltree.Node, path, followed yamltree.Path, old, edited *yamltree.Node) *yamltree.Node {
	value := operation.Get("value")
	// landed is where the value ends up, which for an appended item is an index.
	landed := path
	if lastKey(path) == endOfList {
		list := parentOf(path)
		landed = list.Item(len(old.At(list).Items()))
	}
	if !Same(s.OldAfter.At(landed), value) {
		// A later operation changes it again, and is the one to adapt.
		return withPath(operation, "path", path, followed)
	}
	final, found := s.follow(landed, s.OldAfter, s.After)
	want := s.After.At(final)
	if !found || want == nil {
		return nil
	}
	if key := lastKey(final); key != "" {
		followed = parentOf(followed).Child(key)
		if edited.At(followed) == nil {
			operation = operation.Set("op", yamltree.String("add"))
		}
	}
	return withPath(operation, "path", path, followed).Set("value", s.inWrittenOrder(value, want))
}

// withPath leaves the pointer as it is written, unless it has to lead elsewhere.
func withPath(operation *yamltree.Node, key string, was, now yamltree.Path) *yamltree.Node {
	if slices.Equal(was, now) {
		return operation
	}
	return operation.Set(key, pointerNode(now))
}

// endOfList is the last step of a JSON pointer that appends.
const endOfList = "-"

var (
	escaper   = strings.NewReplacer("~", "~0", "/", "~1")
	unescaper = strings.NewReplacer("~1", "/", "~0", "~")
)

// parsePointer reads a JSON pointer. A number is an index, unless the resource has a mapping there.
func parsePointer(pointer string, resource *yamltree.Node) yamltree.Path {
	var path yamltree.Path
	for _, step := range strings.Split(pointer, "/")[1:] {
		index, err := strconv.Atoi(step)
		parent := resource.At(path)
		if index < 0 { // kustomize counts these from the end.
			index += len(parent.Items())
		}
		if err == nil && index >= 0 && !parent.IsMapping() {
			path = path.Item(index)
		} else {
			path = path.Child(unescaper.Replace(step))
		}
	}
	return path
}

// pointerTo writes a path as a JSON pointer.
func pointerTo(path yamltree.Path) string {
	var pointer strings.Builder
	for _, step := range path {
		if step.InList {
			pointer.WriteString("/" + strconv.Itoa(step.Index))
		} else {
			pointer.WriteString("/" + escaper.Replace(step.Key))
		}
	}
	return pointer.String()
}

// Operations writes changes as a JSON patch.
func Operations(changes []Change) []*yamltree.Node {
	operations := make([]*yamltree.Node, len(changes))
	for i, change := range changes {
		// Under a key, add also replaces. In a list it would insert.
		op := "add"
		path := change.Path
		switch {
		case change.Value == nil:
			op = "remove"
		case change.Appended:
			path = path.Child(endOfList)
		case len(path) > 0 && path[len(path)-1].InList:
			op = "replace"
		}
		operations[i] = yamltree.Strings("op", op).Set("path", pointerNode(path)).Set("value", change.Value)
	}
	return operations
}

// pointerNode is a path as the value of an operation's path or from.
func pointerNode(path yamltree.Path) *yamltree.Node { return yamltree.Bare(pointerTo(path)) }

// lastKey is "" for a path that is empty, or that ends in an index.
func lastKey(path yamltree.Path) string {
	if len(path) == 0 {
		return ""
	}
	return path[len(path)-1].Key
}

func parentOf(path yamltree.Path) yamltree.Path { return path[:len(path)-1] }

func leadsToItem(path yamltree.Path) bool { return len(path) > 0 && isItem(path[len(path)-1]) }

func isItem(step yamltree.Step) bool { return step.InList || step.Key == endOfList }
