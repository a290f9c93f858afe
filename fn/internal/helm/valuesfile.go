package helm

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/mask"

	"github.com/setscheduling/set-scheduling/fn/internal/manifest"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// ValuesFiles says which inputs are a chart's values, beyond those that a carrier names.
type ValuesFiles struct {
	// Chart, as NAME or NAME@VERSION, is the chart of every input that is no resource.
	Chart string
	// Beside holds the Chart.yaml beside each values.yaml that has one, by the Path of that input.
	Beside map[string][]byte
}

// readValuesFiles finds the files of values, less those that are a layer of some carrier already.
func (e *Editor) readValuesFiles(isLayer map[*manifest.File]bool) (carriers []*carrier, unreadable []*manifest.File) {
	for _, file := range e.index.files {
		if isLayer[file] || !e.isValuesFile(file) {
			continue
		}
		documents := e.index.documentsOf(file)
		if len(documents) == 0 || len(documents) != len(file.Documents) {
			unreadable = append(unreadable, file)
		} else if releases := e.valuesFileReleases(documents[0]); len(releases) > 0 {
			carriers = append(carriers, &carrier{resource: documents[0], releases: releases, isValues: true})
		}
	}
	return carriers, unreadable
}

func (e *Editor) isValuesFile(file *manifest.File) bool {
	if _, isBesideChart := e.values.Beside[file.Path]; isBesideChart {
		return true
	}
	if e.values.Chart == "" || path.Base(pathOf(file)) == "Chart.yaml" || isKustomizationFile(file) || e.isTemplate(file) {
		return false
	}
	isResource := func(r *manifest.Resource) bool { return r.Header.APIVersion != "" && r.Header.Kind != "" }
	return !slices.ContainsFunc(e.index.documentsOf(file), isResource)
}

// valuesFileReleases reads the file of values that starts with a document.
func (e *Editor) valuesFileReleases(values *manifest.Resource) []*release {
	file := values.File
	whole := &release{chartID: chartNamed(e.values.Chart), layers: e.index.fileLayers(file, path.Base(pathOf(file)))}
	metadata, isBesideChart := e.values.Beside[file.Path]
	if !isBesideChart {
		return []*release{whole}
	}
	parsed, err := yamltree.Parse(string(metadata))
	if err != nil || parsed.Root.Get("name").Text() == "" {
		whole.chartID = cmp.Or(whole.chartID, chartID{whyUnnamed: "the Chart.yaml beside it does not parse, or has no name"})
		return []*release{whole}
	}
	return e.folderReleases(values, whole, parsed.Root)
}

// isTemplate reports whether a file is in the templates of a chart whose values.yaml is among the inputs.
func (e *Editor) isTemplate(file *manifest.File) bool {
	folder, _, isBelow := strings.Cut(pathOf(file), "/templates/")
	return isBelow && e.index.byPath()[folder+"/Chart.yaml"] != nil
}

// unreadableValues says why a file of values does not parse.
func unreadableValues(file *manifest.File) []finding.Finding {
	var findings []finding.Finding
	lines := yamltree.Lines{Text: file.Text}
	for _, document := range file.Documents {
		if _, fault := mask.Parse(document.Piece.In(file.Text)); fault != nil {
			f := manifest.Unreadable(fault).In(file.Name)
			f.Line = lines.At(document.Piece.Start + fault.Offset)
			findings = append(findings, f)
		}
	}
	// It has been reported, and must not be taken for a broken workload as well.
	file.Documents = nil
	return findings
}
