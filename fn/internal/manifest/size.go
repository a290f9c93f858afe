package manifest

import (
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// largeData is more than Kubernetes takes of a resource.
const largeData = 2 << 20

func (p part) isWorthParsing(editor Editor) bool {
	text := p.text()
	isLargeData := len(text) > largeData && p.header.APIVersion == "" && !strings.Contains(text, "apiVersion")
	mayConcern := !p.header.sure || editor.Concerns(p.header.Header, text)
	return mayConcern && !isLargeData || p.hasSettled()
}

// isOver reports whether the part is one resource, and has more bytes than a limit.
func (p part) isOver(limit int) bool {
	isList := func(kind string) bool { return krm.Header{Kind: kind}.IsList() }
	return len(p.text()) > limit && !slices.ContainsFunc(p.possibleKinds(), isList)
}

// TooLarge is the finding for a workload of more than krm.MaxWorkload bytes.
func TooLarge() finding.Finding {
	return finding.New(finding.Limit, "the workload is over the limit of 16 MiB, far more than Kubernetes stores; move its data elsewhere")
}

var tooLargeForKyaml = &yamltree.ParseError{
	Limit: true,
	Message: "the workload is over 4 MiB, and is then read only if it is valid YAML without anchors, tags, tabs, " +
		"templates or brackets over several lines; move its data elsewhere",
}
