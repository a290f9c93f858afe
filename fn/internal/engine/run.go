package engine

import (
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/config"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/function"
	"github.com/setscheduling/set-scheduling/fn/internal/helm"
	"github.com/setscheduling/set-scheduling/fn/internal/inventory"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/kustomize"
	"github.com/setscheduling/set-scheduling/fn/internal/leftover"
	"github.com/setscheduling/set-scheduling/fn/internal/manifest"
	"github.com/setscheduling/set-scheduling/fn/internal/nodes"
	"github.com/setscheduling/set-scheduling/fn/internal/workload"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
)

// Run does the whole job, and writes no file.
func Run(request Request) Result {
	if fault := checkSize(request.Inputs); fault != nil {
		return Result{Result: manifest.Result{Findings: []finding.Finding{*fault}}, ExitCode: finding.ExitBadInput, Check: request.Flags.Check}
	}
	files := manifest.Open(request.Inputs)
	list := function.Detect(files)
	request.Details = request.Details || list != nil

	result := Result{Check: request.Flags.Check}
	loaded, findings := loadConfig(request, list)
	if loaded != nil {
		result = edit(request, loaded, files)
	}
	result.Findings = slices.Insert(result.Findings, 0, findings...)
	if loaded != nil && len(loaded.Accept) > 0 {
		workload.NewEditor(loaded).Accept(result.Findings, files)
	}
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

func edit(request Request, loaded *config.Config, files manifest.Files) Result {
	result := Result{Check: loaded.Check}
	tree := kustomize.Load(files, request.IsGiven)
	for _, found := range tree.Found {
		files = append(files, found)
		result.Found = append(result.Found, found.Input)
	}
	cluster, ofNodes := inventory.Load(loaded, request.Nodes, files)
	if finding.ExitCode(ofNodes, false) != finding.ExitDone {
		result.Findings = ofNodes
		return result
	}
	result.Cluster = cluster

	// Each editor adds to the one inside it.
	workloads := workload.NewEditor(loaded)
	workloads.Inputs = files.Lookup()
	workloads.Cluster = cluster
	workloads.Details = request.Details
	workloads.Explain = request.Explain
	workloads.Bases = workloads.BasesIn(workloads.Inputs)
	releases, ofValues := helm.NewEditor(workloads, files, request.Values)
	patches := kustomize.NewEditor(releases, loaded, files, request.Details)

	ofBuilds := tree.Settle(kustomize.Options{
		Editor: patches,
		EditorFor: func(built []*manifest.Resource) manifest.Editor {
			inBuild := *workloads
			inBuild.Inputs = workloads.Inputs.After(built)
			inBuild.Cluster = inventory.ForBuild(cluster, built)
			inBuild.Bases = workloads.BasesIn(manifest.LookupIn(built))
			return patches.Around(releases.Around(&inBuild))
		},
		AlsoKinds:      nodes.Kinds(false),
		HasConstraints: workloads.Decider.HasConstraints(),
		Progress:       request.Building,
	})
	result.Result = files.Edit(patches, request.Progress)
	ofLoading := slices.Concat(tree.Faults, ofNodes, ofValues)
	result.Findings = slices.Insert(result.Findings, 0, ofLoading...)
	result.Findings = append(result.Findings, ofBuilds...)
	result.Findings = append(result.Findings, nodes.Overlaps(result.PodGroups)...)

	if err := loaded.Catalogue.Err(); err != nil {
		result.Findings = append(result.Findings, finding.New(finding.InvalidConfig, "%v", err))
	}
	// What could not be read may hold an old label, or the pods that a selector is for.
	if finding.ExitCode(result.Findings, false) != finding.ExitBadInput {
		partials := manifest.Open(request.Partials)
		result.Findings = append(result.Findings, workloads.Unreached(files, partials)...)
		result.Findings = append(result.Findings, leftover.Find(slices.Concat(files, partials), &result.Result, &loaded.Policy)...)
		result.Findings = append(result.Findings, workloads.Decider.Unused(result.Workloads)...)
	}
	if loaded.Check && finding.ExitCode(result.Findings, false) == finding.ExitDone {
		result.Findings = append(result.Findings, pendingFiles(files, result.Outputs)...)
	}
	return result
}

// pendingFiles fails a check for the changes that no workload stands for, such as in values that a patch takes away.
func pendingFiles(files manifest.Files, outputs []*krm.Stream) []finding.Finding {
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
