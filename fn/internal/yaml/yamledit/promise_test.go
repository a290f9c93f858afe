package yamledit_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

var words = []string{"a", "b", "c", "key", "on", "1.10", "", "two words", "x: #y", "é", "it's", "line\n"}

func randomValue(random *rand.Rand, depth int) *yamltree.Node {
	word := func() *yamltree.Node { return yamltree.String(words[random.IntN(len(words))]) }
	switch shape := random.IntN(4); {
	case depth > 0 && shape == 0:
		items := make([]*yamltree.Node, random.IntN(4))
		for i := range items {
			items[i] = randomValue(random, depth-1)
		}
		return yamltree.NewSequence(items...)
	case depth > 0 && shape < 3:
		mapping := yamltree.NewMapping()
		for range random.IntN(4) {
			mapping = mapping.Set(word().Value, randomValue(random, depth-1))
		}
		return mapping
	default:
		return word()
	}
}

// mutate adds, replaces or deletes something in a collection, or below it.
func mutate(random *rand.Rand, n *yamltree.Node) *yamltree.Node {
	if n.Kind == yamltree.Scalar || len(n.Content) == 0 {
		return randomValue(random, 2)
	}
	i, action := random.IntN(len(n.Content)), random.IntN(5)
	if n.IsSequence() {
		items := slices.Clone(n.Content)
		switch action {
		case 0:
			items = slices.Insert(items, i+random.IntN(2), randomValue(random, 2))
		case 1:
			items = slices.Delete(items, i, i+1)
		default:
			items[i] = mutate(random, items[i])
		}
		return yamltree.NewSequence(items...)
	}
	switch key := n.Content[i&^1].Value; action {
	case 0:
		return n.Set(words[random.IntN(len(words))], randomValue(random, 2))
	case 1:
		return n.Set(key, nil)
	default:
		return n.Set(key, mutate(random, n.Get(key)))
	}
}

// checkPromises makes random edits. The result must hold the wanted data, need no second edit, keep its kind
// of line end, and keep the bytes of each top-level entry that was not edited.
func checkPromises(t *testing.T, document *yamltree.Document, random *rand.Rand) {
	want := document.Root
	for range 1 + random.IntN(3) {
		if next := mutate(random, want); next.IsMapping() && len(next.Content) > 0 {
			want = next
		}
	}
	text, newline := document.Text, "\n"
	onlyCRLF := func(s string) bool { return strings.Count(s, "\n") == strings.Count(s, "\r\n") }
	if strings.Contains(text, "\n") && onlyCRLF(text) {
		newline = "\r\n"
	}
	result := yamledit.Apply(text, yamledit.Rewrite(document, want, newline))
	context := fmt.Sprintf("%q\nto %s\ngave %q", text, yamledit.Inline(want), result)

	edited, err := yamltree.Parse(result)
	require.NoError(t, err, context)
	require.True(t, yamltree.Equal(edited.Root, want), context)
	require.Empty(t, yamledit.Rewrite(edited, want, newline), context)
	require.True(t, newline == "\n" || onlyCRLF(result), context)
	require.True(t, !document.JSON || edited.JSON, context)
	for key, value := range document.Root.Entries() {
		if !document.Anchors && document.Root.Markup == nil && want.Get(key.Value) == value {
			require.Contains(t, result, text[key.Start:value.End], context)
		}
	}
}

// layoutWriter spells data in a random one of the ways that people do.
type layoutWriter struct {
	*rand.Rand
	strings.Builder
	anchors []*yamltree.Node
}

func (w *layoutWriter) endLine() {
	w.WriteString([]string{"\n", "\n", "\n", " # note\n", "\n\n", "\n# note\n", "  \n      # note\n"}[w.IntN(7)])
}

func (w *layoutWriter) block(n *yamltree.Node, column int, inLine bool) {
	step := 1
	if n.IsMapping() {
		step = 2
	}
	for i := 0; i < len(n.Content); i += step {
		if i > 0 || !inLine {
			w.WriteString(strings.Repeat(" ", column))
		}
		if n.IsMapping() {
			w.WriteString(yamledit.Inline(n.Content[i]) + ":")
		} else {
			w.WriteString("-")
		}
		w.value(n.Content[i+step-1], column, n.IsSequence())
	}
}

func (w *layoutWriter) value(n *yamltree.Node, column int, isItem bool) {
	if len(w.anchors) > 0 && w.IntN(8) == 0 {
		anchor := w.IntN(len(w.anchors))
		if w.anchors[anchor].IsMapping() && w.IntN(2) == 0 {
			fmt.Fprintf(&w.Builder, "\n%s<<: *n%d\n%[1]sown: x\n", strings.Repeat(" ", column+2), anchor)
		} else {
			fmt.Fprintf(&w.Builder, " *n%d\n", anchor)
		}
		return
	}
	if w.IntN(10) == 0 && len(n.Content) < 3 {
		fmt.Fprintf(&w.Builder, " &n%d %s\n", len(w.anchors), yamledit.Inline(n))
		w.anchors = append(w.anchors, n)
		return
	}
	switch way := w.IntN(8); {
	case way == 0 && n.Kind == yamltree.Scalar:
		fmt.Fprintf(&w.Builder, " %s\n%stext\n%s", []string{"|", "|+", ">-"}[w.IntN(3)], strings.Repeat(" ", column+2), strings.Repeat("\n", w.IntN(2)))
	case way == 1 && n.Kind == yamltree.Scalar:
		w.endLine()
	case way == 0:
		pad := "\n" + strings.Repeat(" ", column+2)
		w.WriteString(" " + strings.NewReplacer(", ", ","+pad, "{", "{"+pad, "]", pad+"]").Replace(yamledit.Inline(n)))
		w.endLine()
	case way == 1 || len(n.Content) == 0:
		w.WriteString(" " + yamledit.Inline(n))
		w.endLine()
	case isItem && way > 2:
		gap := 1 + w.IntN(3)
		w.WriteString(strings.Repeat(" ", gap))
		w.block(n, column+1+gap, true)
	default:
		w.endLine()
		least := 1
		if !isItem && n.IsSequence() {
			least = 0
		}
		w.block(n, column+least+w.IntN(4), false)
	}
}

func randomLayout(random *rand.Rand) string {
	root := yamltree.NewMapping()
	for _, key := range words[:2+random.IntN(3)] {
		root = root.Set(key, randomValue(random, 3))
	}
	w := &layoutWriter{Rand: random}
	if random.IntN(10) == 0 {
		w.WriteString(strings.NewReplacer(`,"`, ",\n\"", "{", "{\n").Replace(yamledit.JSON(root)))
	} else {
		w.block(root, 0, false)
	}
	text := w.String()
	if random.IntN(4) == 0 {
		text = strings.TrimRight(text, "\n")
	}
	if random.IntN(4) == 0 {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text
}

func TestPromisesHoldOnRandomLayouts(t *testing.T) {
	for seed := range uint64(5000) {
		random := rand.New(rand.NewPCG(seed, 0))
		checkPromises(t, parse(t, randomLayout(random)), random)
	}
}

// hasUsableKeys is false for keys that Kubernetes refuses: collections and null.
func hasUsableKeys(n *yamltree.Node) bool {
	for key := range n.Entries() {
		if key.Kind != yamltree.Scalar || key.IsNull() {
			return false
		}
	}
	return !slices.ContainsFunc(n.Written(), func(child *yamltree.Node) bool { return child.Alias() == nil && !hasUsableKeys(child) })
}

func FuzzRewrite(f *testing.F) {
	for i, c := range rewrites {
		f.Add(c.text, uint64(i))
		f.Add(randomLayout(rand.New(rand.NewPCG(uint64(i), 1))), uint64(i))
	}
	f.Fuzz(func(t *testing.T, text string, seed uint64) {
		// A lone CR never reaches the editor. The other line breaks of YAML 1.1 get an error if they are in the way.
		if strings.ContainsAny(strings.ReplaceAll(text, "\r\n", ""), "\r\u0085\u2028\u2029\ufeff") || !utf8.ValidString(text) {
			return
		}
		if document, err := yamltree.Parse(text); err == nil && document.Root.IsMapping() && hasUsableKeys(document.Root) {
			checkPromises(t, document, rand.New(rand.NewPCG(seed, 0)))
		}
	})
}
