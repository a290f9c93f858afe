package cli

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/setscheduling/set-scheduling/fn/internal/files"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

func (r *run) sitesCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "sites [CRD_FILE...]",
		Short:   "Derive customResources entries from CRDs, or print the catalogue",
		Long:    sitesHelp,
		Example: sitesExamples,
		Run: func(_ *cobra.Command, paths []string) {
			text := sites.CatalogueText()
			if len(paths) > 0 {
				text = r.deriveSites(paths)
			}
			if r.exitCode == finding.ExitDone {
				r.print(func(out io.Writer) error {
					_, err := io.WriteString(out, text)
					return err
				})
			}
		},
	}
}

func (r *run) deriveSites(paths []string) string {
	found, faults := files.Reader{Stdin: r.in, Limit: krm.MaxInput}.Paths(paths)
	r.fail(faults...)
	var documents []*yamltree.Node
	for _, file := range found {
		parsed, err := krm.Documents(file.Data)
		if err != nil {
			fault := finding.New(finding.InvalidInput, "%v", err)
			fault.File = file.Name
			r.fail(fault)
		}
		documents = append(documents, parsed...)
	}
	if r.exitCode != finding.ExitDone {
		return ""
	}
	entries, err := sites.Derive(documents)
	if err != nil {
		fault := finding.New(finding.InvalidInput, "%v", err)
		if len(found) == 1 {
			fault.File = found[0].Name
		}
		r.fail(fault)
		return ""
	}
	if len(entries) == 0 {
		r.findings = append(r.findings, finding.New(finding.NoPodSpec, "the schemas show no pod; if the kind keeps one in a field without a schema, write its entry by hand"))
	}
	return sites.Format(entries)
}
