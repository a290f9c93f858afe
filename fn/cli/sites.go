package cli

import (
	"errors"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/chart/probe"
	"github.com/setscheduling/set-scheduling/fn/internal/chart/render"
	"github.com/setscheduling/set-scheduling/fn/internal/files"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

func (r *run) sitesCommand() *cobra.Command {
	var valuesFile string
	command := &cobra.Command{
		Use:     "sites [CRD_FILE... | CHART]",
		Short:   "Derive entries for the config from CRDs or a Helm chart, or print the catalogue",
		Long:    sitesHelp,
		Example: sitesExamples,
		RunE: func(_ *cobra.Command, paths []string) error {
			hasChart := slices.ContainsFunc(paths, render.IsChart)
			switch {
			case hasChart && len(paths) > 1:
				return errors.New("give one chart, and nothing beside it")
			case hasChart:
				r.printEntries(r.deriveChart(paths[0], valuesFile))
			case valuesFile != "":
				return errors.New("--values needs a chart: a folder with a Chart.yaml, or a .tgz archive")
			case len(paths) > 0:
				r.printEntries(r.deriveSites(paths))
			default:
				r.printEntries(sites.CatalogueText())
			}
			return nil
		},
	}
	command.Flags().StringVar(&valuesFile, "values", "", "render the chart with the values in this `FILE`")
	return command
}

func (r *run) printEntries(text string) {
	if r.exitCode == finding.ExitDone {
		r.print([]byte(text))
	}
}

func (r *run) deriveChart(location, valuesFile string) string {
	request := probe.Request{Kinds: sites.NewCatalogue(nil)}
	var err error
	if valuesFile != "" {
		request.Values, err = readValues(valuesFile)
	}
	if err != nil {
		r.failOn(valuesFile, err)
		return ""
	}
	request.Chart, err = render.Load(location, nil)
	if err != nil {
		r.failOn(location, err)
		return ""
	}
	entry, err := probe.Derive(request)
	if err != nil {
		r.failOn(location, err)
		return ""
	}
	if len(entry.Pods) == 0 {
		note := finding.New(finding.NoPodSpec, "the chart renders no pod; if it needs values for that, give them with --values")
		r.findings = append(r.findings, note.In(location))
	}
	return chart.Format(entry)
}

func readValues(name string) (*yamltree.Node, error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return probe.ParseValues(data)
}

func (r *run) deriveSites(paths []string) string {
	found, faults := files.Reader{Stdin: r.in, Limit: krm.MaxInput}.Paths(paths)
	r.fail(faults...)
	var documents []*yamltree.Node
	for _, file := range found {
		parsed, err := krm.Documents(file.Data)
		if err != nil {
			r.failOn(file.Name, err)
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
