package engine

import (
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/audit"
	"github.com/setscheduling/set-scheduling/fn/internal/audit/leftover"
	"github.com/setscheduling/set-scheduling/fn/internal/config"
	"github.com/setscheduling/set-scheduling/fn/internal/explain"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/fleet"
	"github.com/setscheduling/set-scheduling/fn/internal/function"
	"github.com/setscheduling/set-scheduling/fn/internal/inventory"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/kustomize"
	"github.com/setscheduling/set-scheduling/fn/internal/live"
	"github.com/setscheduling/set-scheduling/fn/internal/nodes"
	"github.com/setscheduling/set-scheduling/fn/internal/place"
	"github.com/setscheduling/set-scheduling/fn/internal/source/helm"
	"github.com/setscheduling/set-scheduling/fn/internal/source/resource"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
)

// Run does the whole job, and writes no file.
func Run(request Request) Result {
	if fault := checkSize(request.Inputs); fault != nil {
		return Result{Result: workspace.Result{Tally: workspace.Tally{Findings: []finding.Finding{*fault}}}, ExitCode: finding.ExitBadInput, Check: request.Flags.Check}
	}
	inputs := workspace.Open(request.Inputs).InRepository(request.Repository)
	list := function.Detect(inputs.Files)
	request.Details = request.Details || list != nil

	result := Result{Check: request.Flags.Check}
	loaded, findings := loadConfig(request, list)
	if loaded == nil {
		result.Findings = findings
	} else {
		result = edit(request, loaded, inputs, findings)
	}
	request.Baseline.Mark(result.Findings)
	result.ExitCode = finding.ExitCode(result.Findings, request.Strict)

	if list != nil {
		// After a failure the items go back as they came.
		var edits []yamledit.Splice
		if result.ExitCode == finding.ExitDone {
			edits = result.Outputs[0].Splices()
		}
		result.ResourceList = list.Answer(edits, result.Findings)
	}
	return result
}

// edit starts with the findings about the config.
func edit(request Request, loaded *config.Config, inputs *workspace.Workspace, findings []finding.Finding) Result {
	result := Result{Check: loaded.Check}
	placer := place.New(loaded)
	tree := kustomize.Load(inputs, placer.Decider.SelectsByPath())
	inputs = tree.Inputs
	for _, found := range tree.Found {
		result.Found = append(result.Found, found.Input)
	}
	known, ofNodes := inventory.Load(loaded, request.Nodes, inputs)
	if finding.ExitCode(ofNodes, false) != finding.ExitDone {
		result.Findings = append(findings, ofNodes...)
		return result
	}
	cluster := known.Cluster
	result.Cluster = cluster

	placer.Details = request.Details
	placer.Rows = request.Rows || request.Explain || cluster != nil || placer.FillsAntiAffinity
	placer.Explain = request.Explain
	releases := helm.NewSource(placer, place.Setting{Inputs: inputs, Cluster: cluster}, request.Values)
	placer.Sources = []place.Source{releases, resource.NewSource(placer)}
	inputs = inputs.Sparing(releases.Spared).With(releases.Outcomes...)
	solver := &kustomize.Solver{
		Placer:    placer,
		Setting:   place.Setting{Inputs: inputs, Cluster: cluster},
		ClusterOf: func(built *workspace.Workspace) *nodes.Cluster { return inventory.ForBuild(cluster, built) },
		Progress:  request.Building,
	}
	solved, ofBuilds := solver.Solve(tree, releases.Linked)
	result.Result = solved.Edit(solver, request.Progress)

	ofSetup := slices.Concat(findings, tree.Faults, ofNodes)
	result.Findings = slices.Insert(result.Findings, 0, slices.Concat(ofSetup, releases.Faults)...)
	result.Findings = append(result.Findings, ofBuilds...)
	if err := loaded.Catalogue.Err(); err != nil {
		result.Findings = append(result.Findings, finding.New(finding.InvalidConfig, "%v", err))
	}
	// What could not be read may hold an old label, or the pods that a selector is for.
	if finding.ExitCode(result.Findings, false) != finding.ExitBadInput {
		partials := workspace.Open(request.Partials).Files
		unrendered := slices.DeleteFunc(slices.Clone(partials), func(file *workspace.File) bool { return releases.IsRendered[file.Path] })
		result.Findings = append(result.Findings, audit.New(placer).Unreached(inputs, unrendered)...)
		result.Findings = append(result.Findings, leftover.Find(slices.Concat(inputs.Files, partials), &result.Result, &loaded.Policy)...)
		result.Findings = append(result.Findings, placer.Decider.Unused(result.Workloads)...)
		result.Findings = append(result.Findings, solver.CheckOutside(result.Outputs, releases.ValuesOf)...)
	}
	if loaded.Check && finding.ExitCode(result.Findings, false) == finding.ExitDone {
		result.Findings = append(result.Findings, pendingFiles(inputs.Files, result.Outputs)...)
	}
	placer.Accept(result.Findings, solver.Setting)
	if placer.Rows {
		result.Pods = explain.Complete(result.Pods, result.Findings[len(ofSetup):])
	}
	// What could not be read may describe the pods that run.
	if finding.ExitCode(result.Findings, false) != finding.ExitBadInput {
		result.checkTogether(known, placer, solver.Setting)
	}
	return result
}

// checkTogether holds the rows against each other, and against the pods that run.
func (r *Result) checkTogether(known inventory.Inventory, placer *place.Placer, setting place.Setting) {
	live.Match(known.Owners, r.Pods)
	findings, loads := fleet.Check(known.Cluster, r.Pods, known.Owners)
	if known.Cluster != nil {
		findings = append(findings, live.Unreached(known.Owners, &placer.Config.Policy, known.Cluster)...)
	}
	placer.Accept(findings, setting)
	r.Findings = append(r.Findings, findings...)
	r.Pods = append(r.Pods, explain.Complete(nil, findings)...)
	r.Loads = loads
}

// pendingFiles fails a check for the changes that no workload stands for, such as in values that a patch takes away.
func pendingFiles(files []*workspace.File, outputs []*krm.Stream) []finding.Finding {
	var pending []finding.Finding
	for i, output := range outputs {
		if output != nil && output.Changed() {
			pending = append(pending, finding.Pending("the file").In(files[i].Name))
		}
	}
	return pending
}

func checkSize(inputs []Input) *finding.Finding {
	size := 0
	for _, input := range inputs {
		size += len(input.Data)
		if size > krm.MaxInput {
			return new(finding.New(finding.Limit, "the input is over the limit of 1 GiB; split it over several runs").In(input.Name))
		}
	}
	return nil
}

// loadConfig returns no config if it is bad, or if the request has faults already.
func loadConfig(request Request, list *function.List) (*config.Config, []finding.Finding) {
	if len(request.Faults) > 0 {
		return nil, request.Faults
	}
	var source config.Source
	var fault *finding.Finding
	switch {
	case list != nil && list.Fault != nil:
		fault = list.Fault
	case request.Config != nil:
		source, fault = config.Read(request.Config.Name, request.Config.Data)
	case list != nil:
		source = list.Config()
	}
	if fault != nil {
		return nil, []finding.Finding{*fault}
	}
	return config.Load(source, request.Flags)
}
