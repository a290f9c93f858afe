package config

import (
	"errors"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Read parses a config file. The finding is set if that fails.
func Read(name string, data []byte) (Source, *finding.Finding) {
	source := Source{File: name}
	stream, err := krm.Decode(data)
	if err != nil {
		return source, new(finding.New(finding.InvalidConfig, "%v", err).In(name))
	}
	lines := &yamltree.Lines{Text: stream.Source()}
	faultAt := func(offset int, message string) *finding.Finding {
		fault := finding.New(finding.InvalidConfig, "%s", message).In(name)
		fault.Line = lines.At(offset)
		return &fault
	}
	for _, piece := range krm.Split(lines.Text) {
		parsed, err := yamltree.Parse(piece.In(lines.Text))
		if fault, failed := errors.AsType[*yamltree.ParseError](err); failed {
			return source, faultAt(piece.Start+fault.Offset, "the config does not parse: "+fault.Message)
		}
		if parsed.Root.IsNull() {
			continue
		}
		if source.Root != nil {
			return source, faultAt(piece.Start+int(parsed.Root.Start), "the config has a second document; keep one, and use rules for the rest")
		}
		source.Root = parsed.Root
		source.Line = func(n *yamltree.Node) int { return lines.At(piece.Start + int(n.Start)) }
	}
	if source.Root == nil {
		// An empty file more likely comes from a step that failed than from a wish for no constraints.
		return source, faultAt(0, "the config file is empty; give a SetScheduling or a ConfigMap")
	}
	return source, nil
}
