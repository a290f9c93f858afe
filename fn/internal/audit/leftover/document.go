package leftover

import (
	"slices"
	"sort"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/target"
	"github.com/setscheduling/set-scheduling/fn/internal/track"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/mask"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// exemptKinds describe labels or carry them, and ask for none.
var exemptKinds = []string{"CustomResourceDefinition", "Node", "SetScheduling"}

func (s *search) inDocument(output string, document krm.Piece) []use {
	if !s.mayBeIn(document.In(output)) {
		return nil
	}
	list := krm.CutList(output, document)
	if list == nil {
		return s.inPiece(output, document, krm.Header{})
	}
	var uses []use
	for _, item := range list.Items {
		if s.mayBeIn(item.In(output)) {
			uses = append(uses, s.inPiece(output, item, list.Header)...)
		}
	}
	return uses
}

// inPiece searches a document, or an item of a list.
func (s *search) inPiece(output string, piece krm.Piece, list krm.Header) []use {
	text := piece.In(output)
	header, sure := krm.Sniff(output, piece)
	if sure && slices.Contains(exemptKinds, header.Within(list).Kind) {
		return nil
	}
	document := &document{text: text, piece: piece, list: list, takesEither: map[keyIn]bool{}}
	var uses []use
	for i := range s.keys {
		key := &s.keys[i]
		for _, at := range key.find(text) {
			if !key.hasPrefix() && isInQuery(text, at) {
				continue
			}
			occurrence, counts := document.occurrenceAt(at)
			if !counts {
				continue
			}
			occurrence.enterLocation()
			occurrence.followLocation(text, at)
			occurrence.followOperation(text, at)
			if message := s.messageFor(key, &occurrence); message != "" {
				uses = append(uses, occurrence.use(key, message, piece.Start+at.start))
			}
		}
	}
	return uses
}

// document is a piece of an output. It is parsed once a key is found in it.
type document struct {
	text  string
	piece krm.Piece
	list  krm.Header
	// template is nil before that, and after it for a text that is no YAML.
	template *mask.Template
	parsed   bool
	// guessedKind is what a text that is no YAML seems to be, if anything.
	guessedKind string
	// takesEither remembers the answers for each node affinity, as one may name a key a thousand times.
	takesEither map[keyIn]bool
}

func (d *document) parse() {
	d.parsed = true
	d.template, _ = mask.Parse(d.text) // A values file or a template need not parse, and is then read as text.
	if d.template != nil || !strings.Contains(d.text, "apiVersion") {
		return
	}
	if kinds := krm.GuessKinds(d.text); len(kinds) > 0 {
		d.guessedKind = kinds[0]
	}
}

type keyIn struct {
	node *yamltree.Node
	key  string
}

// occurrence is where a key stands.
type occurrence struct {
	document *document
	// resource has no kind for other data, and no Root in a text that is no YAML.
	resource workspace.Resource
	// path leads to the scalar with the key, from the resource's root. If the key is one of a mapping, it ends with that.
	path yamltree.Path
	surroundings
}

// occurrenceAt reports false for a comment, and for a resource or field in which nothing is a leftover.
func (d *document) occurrenceAt(at span) (occurrence, bool) {
	if !d.parsed {
		d.parse()
	}
	if d.template == nil {
		return d.occurrenceInText(at)
	}

	found := occurrence{document: d, resource: workspace.Resource{Template: d.template}}
	found.enter(d.piece.Root(d.template.Root), d.list)
	node := found.resource.Root
	isKey := false
	for node != nil && node.Kind != yamltree.Scalar {
		var step yamltree.Step
		node, step, isKey = childAt(node, at.start)
		found.path = append(found.path, step)
		isItem := len(found.path) == 2 && found.path[0].Key == "items" && step.InList
		if isItem && found.resource.Header.IsList() {
			found.enter(node, found.resource.Header)
		}
	}
	if node == nil || found.isExempt() {
		return found, false
	}

	keys := keysIn(found.path)
	if isKey {
		keys = keys[:len(keys)-1]
	}
	source := d.text[node.Start:min(int(node.End), len(d.text))]
	inSource := span{start: at.start - int(node.Start), end: min(at.end-int(node.Start), len(source))}
	found.surroundings = surround(source, inSource)
	found.keys = append(keys, found.keys...)
	found.isKey = found.isKey || isKey
	found.isWhole = found.isWhole || node.Value == d.text[at.start:at.end]
	return found, !found.inComment
}

func (d *document) occurrenceInText(at span) (occurrence, bool) {
	found := occurrence{document: d, surroundings: surround(d.text, at)}
	found.resource.Header.Kind = d.guessedKind
	return found, !found.inComment && !slices.Contains(exemptKinds, d.guessedKind)
}

// enter makes a node the resource that the occurrence is in.
func (o *occurrence) enter(root *yamltree.Node, list krm.Header) {
	o.resource.Root = root
	o.resource.Header = krm.HeaderOf(root).Within(list)
	o.resource.FromHost = list.IsResourceList()
	o.path = nil
}

// childAt returns the key, value or item in whose text an offset lies, or nil.
func childAt(parent *yamltree.Node, offset int) (child *yamltree.Node, step yamltree.Step, isKey bool) {
	written := parent.Written()
	i := sort.Search(len(written), func(i int) bool { return int(written[i].End) > offset })
	if i == len(written) || int(written[i].Start) > offset || written[i].Alias() != nil {
		return nil, step, false
	}
	if parent.IsSequence() {
		return written[i], yamltree.Step{Index: i, InList: true}, false
	}
	// The keys and values of a mapping take turns.
	if i%2 == 0 {
		return written[i], yamltree.Step{Key: written[i].Value}, true
	}
	return written[i], yamltree.Step{Key: written[i-1].Value}, false
}

func keysIn(path yamltree.Path) []string {
	var keys []string
	for _, step := range path {
		if !step.InList {
			keys = append(keys, withoutAnchor(step.Key))
		}
	}
	return keys
}

// isExempt reports whether the occurrence is in something that has opted out, or that only tells of the past.
func (o *occurrence) isExempt() bool {
	root := o.resource.Root
	header := o.resource.Header
	if slices.Contains(exemptKinds, header.Kind) || header.IsList() && root.Get("items") != nil {
		return true
	}
	for i, step := range o.path {
		// The resource may opt out, and so may a pod template in it.
		outer := target.Resource{Input: root.At(o.path[:i]), Template: o.resource.Template}
		if outer.OptOut() != "" {
			return true
		}
		isStatus := i == 0 && step.Key == "status" && header.Kind != ""
		isRecord := step.Key == corev1.LastAppliedConfigAnnotation || strings.HasPrefix(step.Key, track.AnnotationPrefix)
		if isStatus || isRecord || step.Key == "managedFields" {
			return true
		}
	}
	return false
}

func (o *occurrence) use(key *oldKey, message string, offset int) use {
	f := finding.New(finding.Leftover, "%s", message)
	f.Field = o.path.String()
	f.Resource.Kind = o.resource.Header.Kind
	if o.resource.Root != nil && f.Resource.Kind != "" {
		f.Resource = o.resource.ID()
	}
	found := use{key: key.name, finding: f, offset: offset}
	if o.resource.FromHost {
		found.hostFile = krm.HostPath(o.resource.Root)
	}
	return found
}
