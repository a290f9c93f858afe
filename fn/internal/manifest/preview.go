package manifest

import (
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/document"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/mask"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Preview returns the text that the file would have with other data in some of its resources.
// It leaves out each document of a kind that keep refuses.
func (f *File) Preview(wanted map[*Resource]*yamltree.Node, keep func(kind string) bool) (string, error) {
	if f.fault != nil {
		return "", f.fault
	}
	roots := make(map[int]*yamltree.Node, len(wanted))
	for resource, root := range wanted {
		roots[resource.key()] = root
	}
	var texts []string
	for _, d := range f.Documents {
		p := f.whole(d)
		if header := p.header; header.sure && header.Kind != "" && !header.IsList() && !keep(header.Kind) {
			continue
		}
		// Each document is parsed, even without an edit, so that the text is known to be within the limits.
		splices, err := document.Edit(p.parser(), p.text(), f.newline, func(parsed *mask.Template) *yamltree.Node {
			return p.mapResources(parsed, func(r *Resource) *yamltree.Node {
				if root := roots[r.key()]; root != nil {
					return root
				}
				return r.Root
			})
		})
		if err != nil {
			return "", err
		}
		texts = append(texts, yamledit.Apply(p.text(), splices))
	}
	return joinDocuments(texts), nil
}

func joinDocuments(texts []string) string {
	var joined strings.Builder
	for i, text := range texts {
		if i > 0 && !strings.HasPrefix(text, "---") {
			joined.WriteString("\n---\n")
		}
		joined.WriteString(text)
	}
	return joined.String()
}
