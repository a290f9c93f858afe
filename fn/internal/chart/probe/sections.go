package probe

import (
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/catalog"
)

// sectionsIn follows the indentation of a template's output, and lists the scheduling fields that its lines are
// inside of. So a condition around one toleration is known to be about tolerations.
func (s *scanner) sectionsIn(output string) []string {
	var sections []string
	// The first line continues what came before the last action.
	for _, line := range strings.Split(output, "\n")[1:] {
		content := strings.TrimLeft(line, " ")
		if content == "" || strings.HasPrefix(content, "#") {
			continue
		}
		indent := len(line) - len(content)
		if indent < s.sectionIndent || indent == s.sectionIndent && !strings.HasPrefix(content, "-") {
			s.section = ""
		}
		if key, _, _ := strings.Cut(content, ":"); s.section == "" && slices.Contains(catalog.FieldNames, key) {
			s.section = key
			s.sectionIndent = indent
		}
		sections = union(sections, []string{s.section})
	}
	return sections
}
