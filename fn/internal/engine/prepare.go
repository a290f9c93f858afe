package engine

import (
	"errors"
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/config"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/nodes"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// prepare checks the config and the nodes. It returns no run if either is bad.
func prepare(request Request, function *resourceList) (*run, []finding.Finding) {
	if len(request.Faults) > 0 {
		return nil, request.Faults
	}
	var written config.Source
	var fault *finding.Finding
	switch {
	case function != nil && function.fault != nil:
		fault = function.fault
	case request.Config != nil:
		written, fault = readConfig(request.Config)
	case function != nil:
		written = function.config()
	}
	if fault != nil {
		return nil, []finding.Finding{*fault}
	}
	loaded, findings := config.Load(written, request.Flags)
	if loaded == nil {
		return nil, findings
	}
	if err := loaded.Catalogue.Err(); err != nil {
		return nil, append(findings, finding.New(finding.InvalidConfig, "%v", err))
	}
	known := loaded.Nodes
	if request.Nodes != nil {
		read, err := nodes.Read(request.Nodes.Data)
		if err != nil {
			return nil, append(findings, inFile(request.Nodes.Name, finding.New(finding.InvalidInput, "%v", err)))
		}
		known = withNodes(known, read)
	}
	r := &run{
		config: loaded, selection: newSelection(loaded, written.File), spellings: newSpellings(loaded),
		details: request.Details || function != nil, explain: request.Explain,
	}
	if len(known) > 0 {
		r.cluster = nodes.NewCluster(known)
	}
	return r, findings
}

// withNodes adds the nodes of --nodes to the config's. Like any flag, it wins.
func withNodes(configured, read []nodes.Node) []nodes.Node {
	names := make(map[string]bool, len(read))
	for _, node := range read {
		names[node.Name] = true
	}
	return append(read, slices.DeleteFunc(slices.Clone(configured), func(node nodes.Node) bool { return names[node.Name] })...)
}

func readConfig(file *Input) (config.Source, *finding.Finding) {
	written := config.Source{File: file.Name}
	stream, err := krm.Decode(file.Data)
	if err != nil {
		return written, new(inFile(file.Name, finding.New(finding.InvalidConfig, "%v", err)))
	}
	lines := &yamltree.Lines{Text: stream.Source()}
	faultAt := func(offset int, message string) *finding.Finding {
		fault := inFile(file.Name, finding.New(finding.InvalidConfig, "%s", message))
		fault.Line = lines.At(offset)
		return &fault
	}
	for _, piece := range krm.Split(lines.Text) {
		parsed, err := yamltree.Parse(piece.In(lines.Text))
		switch fault, failed := errors.AsType[*yamltree.ParseError](err); {
		case failed:
			return written, faultAt(piece.Start+fault.Offset, "the config does not parse: "+fault.Message)
		case parsed.Root.IsNull():
		case written.Root != nil:
			return written, faultAt(piece.Start+int(parsed.Root.Start), "the config has a second document; keep one, and use rules for the rest")
		default:
			written.Root, written.Line = parsed.Root, func(n *yamltree.Node) int { return lines.At(piece.Start + int(n.Start)) }
		}
	}
	if written.Root == nil { // More likely a failed step that was to write it than a wish for no constraints.
		return written, faultAt(0, "the config file is empty; give a SetScheduling or a ConfigMap")
	}
	return written, nil
}
