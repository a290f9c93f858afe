package helm

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/target"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/document"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/mask"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// layer is one source of a release's values.
type layer struct {
	// name is what findings call it.
	name string
	// place is that of its file, if it is one. It is also known for values that cannot be seen.
	place string
	// input is the values as they came, and values what they are to be.
	input, values *yamltree.Node

	// resource holds the values at path, as data or, if isText, as YAML in a string.
	resource *workspace.Resource
	path     yamltree.Path
	isText   bool
	// end is what follows the values in that string.
	end string
	// template is the document that the values were parsed in, and root and below lead to them there.
	template *mask.Template
	root     *yamltree.Node
	below    yamltree.Path

	// isHidden is set for values that cannot be seen. They may set anything at hides and below it.
	isHidden bool
	hides    yamltree.Path
	// isMain marks the holder's own place for values, and isReadOnly a layer that is never edited.
	isMain, isReadOnly bool
	// dropsNulls is set if a null here does not get as far as Helm, and so deletes no default.
	dropsNulls bool
	// isDefaults marks a chart's own values, and isFromEntry those that only its entry tells.
	isDefaults, isFromEntry bool
	// isFoundByName is set if the layer is only the nearest of those that a name may mean.
	isFoundByName bool
	// whole is the layer of the wrapping chart, if this is a dependency's part of it.
	whole *layer
	// agreement is set if the values are agreed ahead, and agreed then has them. What is written to such a
	// layer is only a proposal. takesOnlyMigrations keeps the constraints out of it.
	agreement           *agreement
	agreed              *yamltree.Node
	takesOnlyMigrations bool
	// fault is set if the values are not valid.
	fault *target.Fault
}

// dataLayer is the values at a path of a resource. They may be absent.
func dataLayer(resource *workspace.Resource, path yamltree.Path) *layer {
	l := &layer{name: path.String(), resource: resource, path: path}
	l.read(resource.Template, resource.Root, path)
	return l
}

// afterFirstDocument is the end of a text that Flux does not read.
func afterFirstDocument(text string) string {
	if pieces := krm.Split(text); len(pieces) > 1 {
		return text[pieces[0].End:]
	}
	return ""
}

// textLayer is the values in the string at a path of a resource, less an end that is no part of them. It may be absent.
func textLayer(resource *workspace.Resource, path yamltree.Path, end string) *layer {
	l := &layer{name: path.String(), resource: resource, path: path, isText: true, end: end}
	text := resource.Root.At(path)
	if !text.IsEmpty() && text.Type() != yamltree.Text {
		l.fault = target.Invalid(path, "%s must be YAML in a string, not %s", path, text.Type())
		return l
	}
	// In a document that had to be masked, the string no longer has its expressions.
	isMasked := resource.Template.Masked() && resource.Template.Opaque(text)
	mayBePrinted := text == nil && resource.Template.Decides(resource.Root, path, 0)
	if isMasked || mayBePrinted {
		return templatedLayer(l.name)
	}
	l.parse(text.Text())
	return l
}

// hiddenLayer is values that cannot be seen.
func hiddenLayer(name string) *layer { return &layer{name: name, isHidden: true} }

func templatedLayer(name string) *layer { return hiddenLayer(name + ", which a template decides,") }

func (l *layer) parse(text string) {
	template, fault := mask.Parse(strings.TrimSuffix(text, l.end))
	switch {
	case fault == nil:
		l.read(template, template.Root, nil)
	case fault.Templated:
		*l = *templatedLayer(l.name)
	default:
		l.fault = target.Invalid(l.path, "the values in %s do not parse: %s", l.name, fault.Message)
	}
}

func (l *layer) read(template *mask.Template, root *yamltree.Node, below yamltree.Path) {
	values := root.At(below)
	switch {
	case values.IsMapping() && values.Get("sops", "mac") != nil:
		*l = *hiddenLayer(l.name + ", which is encrypted,")
	case values.IsMapping() || values.IsEmpty():
		l.template = template
		l.root = root
		l.below = below
		if values.IsMapping() {
			l.input = values
			l.values = values
		}
	case template.Opaque(values):
		*l = *templatedLayer(l.name)
	default:
		l.fault = target.Invalid(l.path, "the values in %s must be a mapping, not %s", l.name, values.Type())
	}
}

// asMain marks the layer as the holder's own place for values.
func (l *layer) asMain() *layer {
	l.isMain = true
	return l
}

func (l *layer) isEditable() bool { return !l.isHidden && !l.isReadOnly }

func (l *layer) hasChanged() bool {
	return !yamltree.Equal(l.input, l.values) && (!l.input.IsEmpty() || !l.values.IsEmpty())
}

// isDecidedByTemplate reports whether a template decides that there is a value at a path, or which entries it has.
func (l *layer) isDecidedByTemplate(path yamltree.Path) bool {
	return l.root != nil && l.template.Decides(l.root, slices.Concat(l.below, path), 0)
}

// storeIn returns the data of the layer's resource with the layer's values as they are to be.
func (l *layer) storeIn(root *yamltree.Node) (*yamltree.Node, error) {
	stored := l.resource.Root.At(l.path)
	switch {
	case !l.hasChanged():
		return root.With(l.path, stored), nil
	case stored == nil && len(l.path) > 0 && l.path[len(l.path)-1].InList:
		list := l.path[:len(l.path)-1]
		return root.With(list, yamltree.NewSequence(append(slices.Clone(l.resource.Root.At(list).Items()), l.values)...)), nil
	case l.values.IsEmpty() && l.isMain && len(l.path) > 0 && !l.path[len(l.path)-1].InList && !strings.Contains(stored.Text(), "#"):
		// The holder's place for values goes with its last value, unless it has a comment.
		return root.Prune(l.path, len(l.path)-1), nil
	case !l.isText:
		return root.With(l.path, l.mapping()), nil
	case strings.TrimSpace(stored.Text()) == "":
		return root.With(l.path, yamltree.Literal(yamledit.Format(l.values))), nil
	}
	if l.end != "" {
		stored = yamltree.Literal(strings.TrimSuffix(stored.Text(), l.end))
	}
	edited, err := document.EditString(stored, func(*mask.Template) *yamltree.Node { return l.mapping() })
	if err != nil {
		problem := workspace.Unreadable(err)
		return nil, &target.Fault{Code: problem.Code, Message: l.name + ": " + problem.Message, Path: l.path}
	}
	if l.end != "" {
		edited = yamltree.Literal(edited.Text() + l.end)
	}
	return root.With(l.path, edited), nil
}

// asEdit is the change to a layer in another resource than the holder.
func (l *layer) asEdit() (workspace.Edit, error) {
	edited, err := l.storeIn(l.resource.Root)
	return workspace.Edit{Name: l.name, Resource: l.resource, Path: l.path, Value: edited.At(l.path)}, err
}

func (l *layer) isAgreed() bool { return l.agreement != nil && !l.agreement.isOpen }

// asAgreed is the layer without what has been proposed for it, once that is agreed. Else it is the layer itself.
func (l *layer) asAgreed() *layer {
	if !l.isAgreed() {
		return l
	}
	fixed := *l
	fixed.values = l.agreed
	fixed.isReadOnly = true
	return &fixed
}

func (l *layer) mapping() *yamltree.Node {
	if l.values == nil {
		return yamltree.NewMapping()
	}
	return l.values
}

// set changes a value of the layer. Nil deletes it, with the mappings that this empties.
func (l *layer) set(path yamltree.Path, value *yamltree.Node) {
	if value == nil {
		l.values = l.values.Prune(path, 0)
	} else {
		l.values = l.values.With(path, value)
	}
}

// layersAt are the values in the file at a place. If that may be missing, and is, there are none.
func (x *index) layersAt(place, name string, mayBeMissing bool) []*layer {
	if mayBeMissing && !isPattern(name) && x.isMissing(place) {
		return nil
	}
	layers := fileLayers(x.fileAt(place), "the file "+name)
	for _, l := range layers {
		l.place = place
	}
	return layers
}

// isMissing reports whether there is surely no file at a place.
func (x *index) isMissing(place string) bool {
	if !x.isOnDisk(place) {
		return false
	}
	_, err := os.Stat(filepath.FromSlash(place))
	return errors.Is(err, fs.ErrNotExist)
}

// fileLayers are the values in a file, which may be nil. Helm merges its documents.
func fileLayers(file *workspace.File, name string) stack {
	if file == nil {
		return []*layer{hiddenLayer(name)}
	}
	documents, faults := file.Resources()
	if len(documents) == 0 || len(faults) > 0 {
		return []*layer{hiddenLayer(name + ", which does not parse,")}
	}
	var layers []*layer
	for _, document := range documents {
		l := &layer{name: name, resource: document}
		l.read(document.Template, document.Root, nil)
		layers = append(layers, l)
	}
	return layers
}

// layerID identifies a place that holds values.
type layerID struct {
	// resource is set for what releases refer to, as that is parsed only once. A holder is known by its file and name.
	resource *workspace.Resource
	file     *workspace.File
	holder   finding.Resource
	path     string
}

func (l *layer) id() layerID {
	isHolder := func(known holderKind) bool { return known.kind == l.resource.Header.Kind }
	if slices.ContainsFunc(holderKinds, isHolder) {
		return layerID{file: l.resource.File, holder: l.resource.ID(), path: l.path.String()}
	}
	return layerID{resource: l.resource, path: l.path.String()}
}

// takeFrom gives the layer the values that it has in other data of its resource.
func (l *layer) takeFrom(root *yamltree.Node) {
	stored := root.At(l.path)
	switch {
	case stored == l.resource.Root.At(l.path):
	case l.isText:
		edited := &layer{end: l.end}
		edited.parse(stored.Text())
		l.values = edited.values
	default:
		l.values = stored
	}
}
