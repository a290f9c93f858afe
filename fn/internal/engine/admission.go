package engine

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/setscheduling/set-scheduling/fn/internal/admission"
	"github.com/setscheduling/set-scheduling/fn/internal/config"
	"github.com/setscheduling/set-scheduling/fn/internal/explain"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/function"
	"github.com/setscheduling/set-scheduling/fn/internal/place"
	"github.com/setscheduling/set-scheduling/fn/internal/source/resource"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
)

// Admission exports the config as admission policies, which know the workloads among the inputs that have opted out or have data.
// The result has only findings and an exit code.
func Admission(request Request, version admission.Version) ([]byte, Result) {
	var policies []byte
	var result Result
	inputs := workspace.Open(request.Inputs).InRepository(request.Repository)
	if fault := checkSize(request.Inputs); fault != nil {
		request.Faults = append(request.Faults, *fault)
	}
	loaded, findings := loadConfig(request, function.Detect(inputs.Files))
	if loaded != nil {
		known, ofInputs := findWorkloads(request, loaded, inputs)
		var ofExport []finding.Finding
		policies, ofExport = admission.Export(loaded, version, known)
		findings = slices.Concat(findings, ofExport, ofInputs)

		placer := place.New(loaded)
		placer.Sources = []place.Source{resource.NewSource(placer)}
		placer.Accept(findings, place.Setting{Inputs: inputs})
	}
	request.Baseline.Mark(findings)
	result.Findings = findings
	result.ExitCode = finding.ExitCode(findings, request.Strict)
	return policies, result
}

// findWorkloads runs a trial config over the inputs, as only a run knows under which names they are deployed.
// The findings are those about inputs that cannot be read, and about workloads that a policy cannot leave out.
func findWorkloads(request Request, loaded *config.Config, inputs *workspace.Workspace) (admission.Workloads, []finding.Finding) {
	var known admission.Workloads
	if len(request.Inputs) == 0 {
		return known, nil
	}
	// It has something to set, so that all is built and rendered. It would free every pod, so each that has data is held.
	trial := &config.Config{Name: loaded.Name, Catalogue: loaded.Catalogue, Charts: loaded.Charts}
	trial.Base.Constraints.NodeSelector = map[string]string{"set-scheduling.fn/trial": "true"}
	trial.Base.Remove.NodeLabels = []string{"*"}
	trial.Migrations = loaded.Migrations
	request.Rows, request.Nodes = true, nil
	result := edit(request, trial, inputs, nil)

	findings := slices.DeleteFunc(result.Findings, func(f finding.Finding) bool {
		return finding.ExitCode([]finding.Finding{f}, false) != finding.ExitBadInput
	})
	for _, row := range result.Pods {
		workload := workloadOf(row)
		// A name that is generated or templated is not that of the pods' owner.
		isOwner := len(validation.IsDNS1123Subdomain(workload.Name)) == 0 && admission.IsOwner(loaded.Catalogue, workload.Kind)
		// A Pod, or a pod template, that has the annotation shows it to the policy.
		isOptedOut := row.ResourceOptsOut && row.Resource.Kind != "Pod"
		switch {
		case isOwner && row.Cause.Code == finding.NodeLocalData:
			known.WithData = append(known.WithData, workload)
		case isOwner && isOptedOut:
			known.OptedOut = append(known.OptedOut, workload)
		case isOptedOut:
			warning := finding.New(finding.Unreached, "it has opted out, but the policy will place its pods, as their owner's name is not known; "+
				"annotate their templates, exclude them by namespace or podLabelSelector, or give a release's chart with --chart-dir")
			warning.Resource, warning.File, warning.Line = row.Resource, row.File, row.Line
			if !slices.Contains(findings, warning) {
				findings = append(findings, warning)
			}
		}
	}
	return known, findings
}

func workloadOf(row *explain.Explanation) admission.Workload {
	object := row.Object()
	workload := admission.Workload{Namespace: object.Namespace, Kind: object.Kind, Name: object.Name}
	if len(validation.IsDNS1123Label(workload.Namespace)) > 0 {
		workload.Namespace = ""
	}
	return workload
}
