package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/setscheduling/set-scheduling/fn/internal/admission"
	"github.com/setscheduling/set-scheduling/fn/internal/engine"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
)

func (r *run) admissionCommand() *cobra.Command {
	var kubeVersion string
	cmd := &cobra.Command{
		Use:     "admission [flags] [PATH...]",
		Short:   "Print the config as an admission policy, for pods that are in no repository",
		Long:    admissionHelp,
		Example: admissionExamples,
		RunE: func(cmd *cobra.Command, paths []string) error {
			r.inputIsOptional = true
			version, err := admission.VersionFor(kubeVersion)
			if err != nil {
				return fmt.Errorf("--kube-version: %w", err)
			}
			return r.withOptions(func() { r.export(version) })(cmd, paths)
		},
	}
	cmd.Flags().SortFlags = false
	cmd.Flags().StringVar(&kubeVersion, "kube-version", "1.36", "write for this `VERSION` of Kubernetes, from 1.34")
	offer(cmd, "kube-version", "1.34", "1.35", "1.36")
	r.bind(cmd)
	return cmd
}

// export is the subcommand admission.
func (r *run) export(version admission.Version) {
	var policies []byte
	r.nodesPaths = nil // They have no bearing on a policy.
	r.evaluate(func(request engine.Request) (result engine.Result) {
		policies, result = engine.Admission(request, version)
		return result
	})
	r.counted = false
	if r.exitCode == finding.ExitDone {
		r.print(policies)
	}
}
