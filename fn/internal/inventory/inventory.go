// Package inventory gathers what a run is told of its cluster: from the config, from --nodes and from the inputs.
package inventory

import (
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/config"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/kustomize"
	"github.com/setscheduling/set-scheduling/fn/internal/live"
	"github.com/setscheduling/set-scheduling/fn/internal/nodes"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
)

// Argument is one --nodes, a file or a folder.
type Argument struct {
	Name     string
	IsFolder bool
	Files    []workspace.Input
}

// Inventory is what a run knows of its cluster.
type Inventory struct {
	// Cluster is nil if no node or pool is known.
	Cluster *nodes.Cluster
	// Owners have the pods that --nodes shows.
	Owners []*live.Owner
}

// Load returns nothing if a finding is an error.
func Load(c *config.Config, arguments []Argument, inputs *workspace.Workspace) (Inventory, []finding.Finding) {
	if len(c.Nodes) == 0 && len(arguments) == 0 && !c.NodesFromInput {
		return Inventory{}, nil
	}
	var all given
	var findings []finding.Finding
	for _, argument := range arguments {
		findings = append(findings, all.addArgument(argument)...)
	}
	ofInputs, inputFindings := readManifests(inputs, c.NodesFromInput)
	findings = append(findings, inputFindings...)
	if hasError(findings) {
		return Inventory{}, findings
	}
	if c.NodesFromInput && !slices.ContainsFunc(ofInputs, nodes.Object.HasNodes) {
		findings = append(findings, finding.New(finding.NoMatch,
			"nodesFromInput is on, but the inputs have no Node, Karpenter NodePool or eksctl node group; add them, or turn it off").In(c.File))
	}
	cluster, clashes := nodes.Assemble(nodes.Sources{Entries: c.Nodes, Inputs: ofInputs, Given: all.objects})
	if cluster == nil && len(arguments) > 0 {
		return Inventory{}, append(findings, noNodesIn(arguments[0]))
	}
	return Inventory{Cluster: cluster, Owners: all.dump.Owners()}, append(findings, clashes...)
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

// given is what has been read of --nodes so far.
type given struct {
	objects []nodes.Object
	dump    live.Dump
}

// addArgument fails if the argument has no node, pool or pod, since the check would then pass for want of any.
func (g *given) addArgument(argument Argument) []finding.Finding {
	objects, pods := len(g.objects), len(g.dump.Pods)
	add := g.addFiles
	if argument.IsFolder {
		add = g.addFolder
	}
	findings := add(argument.Files)
	if !slices.ContainsFunc(g.objects[objects:], nodes.Object.HasNodes) && len(g.dump.Pods) == pods && !hasError(findings) {
		findings = append(findings, noNodesIn(argument))
	}
	return findings
}

func noNodesIn(argument Argument) finding.Finding {
	return finding.New(finding.InvalidInput,
		"holds no Node, Karpenter NodePool or eksctl node group; give those, or what kubectl get nodes -o yaml prints").In(argument.Name)
}

// addFiles is for files that were named as nodes. All of each must parse.
func (g *given) addFiles(inputs []workspace.Input) []finding.Finding {
	for _, input := range inputs {
		if err := g.addDump(input); err != nil {
			return []finding.Finding{finding.New(finding.InvalidInput, "%v", err).In(input.Name)}
		}
	}
	return nil
}

// addFolder reads as the inputs are read, since a folder may hold templates, patches and much else.
// A Pod among those is a manifest, unless kubectl has printed its file.
func (g *given) addFolder(inputs []workspace.Input) []finding.Finding {
	var dumps, others []workspace.Input
	for _, input := range inputs {
		if isDump(input) {
			dumps = append(dumps, input)
		} else {
			others = append(others, input)
		}
	}
	opened := kustomize.Load(workspace.Open(others), false).Inputs
	for _, file := range opened.Files {
		if file.Stream == nil {
			// The file cannot be decoded, and reading it by itself says why.
			return g.addFiles([]workspace.Input{file.Input})
		}
	}
	objects, findings := readManifests(opened, true)
	g.objects = append(g.objects, objects...)
	return append(findings, g.addFiles(dumps)...)
}

func hasError(findings []finding.Finding) bool {
	return finding.ExitCode(findings, false) != finding.ExitDone
}
