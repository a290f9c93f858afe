// Package inventory gathers what a run is told of its cluster: from the config, from --nodes and from the inputs.
package inventory

import (
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/config"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/kustomize"
	"github.com/setscheduling/set-scheduling/fn/internal/nodes"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
)

// Argument is one --nodes, a file or a folder.
type Argument struct {
	Name     string
	IsFolder bool
	Files    []workspace.Input
}

// Load returns the cluster, which is nil if no node or pool is known, or if a finding is an error.
func Load(c *config.Config, arguments []Argument, inputs *workspace.Workspace) (*nodes.Cluster, []finding.Finding) {
	if len(c.Nodes) == 0 && len(arguments) == 0 && !c.NodesFromInput {
		return nil, nil
	}
	sources := nodes.Sources{Entries: c.Nodes}
	var findings []finding.Finding
	for _, argument := range arguments {
		files, ofArgument := argument.read()
		sources.Given = append(sources.Given, files...)
		findings = append(findings, ofArgument...)
	}
	var ofInputs []finding.Finding
	sources.Inputs, ofInputs = readManifests(inputs, c.NodesFromInput)
	findings = append(findings, ofInputs...)
	if hasError(findings) {
		return nil, findings
	}
	if c.NodesFromInput && !hasNodes(sources.Inputs) {
		findings = append(findings, finding.New(finding.NoMatch,
			"nodesFromInput is on, but the inputs have no Node, Karpenter NodePool or eksctl node group; add them, or turn it off").In(c.File))
	}
	cluster, clashes := nodes.Assemble(sources)
	return cluster, append(findings, clashes...)
}

// ForBuild returns the cluster as the pods of one kustomize build meet it. A build gives claims
// a namespace and other names, so those that were read from its files would match none of its pods.
func ForBuild(cluster *nodes.Cluster, built *workspace.Workspace) *nodes.Cluster {
	if cluster == nil {
		return nil
	}
	var objects []nodes.Object
	for _, resource := range built.OfKind(nodes.Kinds(false)...) {
		// Load has reported the faults of the files, and a faulty volume ties no pod to a node.
		if object, fault := readResource(resource, false); fault == nil {
			objects = append(objects, object)
		}
	}
	if len(objects) == 0 {
		return cluster
	}
	return cluster.With(objects)
}

// read fails if the argument has no node or pool, since the check would then pass for want of any.
func (a Argument) read() ([]nodes.File, []finding.Finding) {
	read := readFiles
	if a.IsFolder {
		read = readFolder
	}
	files, findings := read(a.Files)
	if !hasNodes(files) && !hasError(findings) {
		findings = append(findings, finding.New(finding.InvalidInput,
			"holds no Node, Karpenter NodePool or eksctl node group; give those, or what kubectl get nodes -o yaml prints").In(a.Name))
	}
	return files, findings
}

// readFiles is for files that were named as nodes. All of each must parse, and no parsed node is kept.
func readFiles(inputs []workspace.Input) ([]nodes.File, []finding.Finding) {
	var files []nodes.File
	for _, input := range inputs {
		objects, err := nodes.Read(input.Data)
		if err != nil {
			return nil, []finding.Finding{finding.New(finding.InvalidInput, "%v", err).In(input.Name)}
		}
		files = append(files, nodes.File{Name: input.Name, Objects: objects})
	}
	return files, nil
}

// readFolder reads as the inputs are read, since a folder may hold templates, patches and much else.
func readFolder(inputs []workspace.Input) ([]nodes.File, []finding.Finding) {
	opened := kustomize.Load(workspace.Open(inputs), false).Inputs
	for _, file := range opened.Files {
		if file.Stream == nil {
			// The file cannot be decoded, and reading it by itself says why.
			return readFiles([]workspace.Input{file.Input})
		}
	}
	return readManifests(opened, true)
}

func hasNodes(files []nodes.File) bool {
	return slices.ContainsFunc(files, func(file nodes.File) bool { return slices.ContainsFunc(file.Objects, nodes.Object.HasNodes) })
}

func hasError(findings []finding.Finding) bool {
	return finding.ExitCode(findings, false) != finding.ExitDone
}
