package helm

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// ValuesFiles says which inputs are a chart's values, beyond those that a holder names.
type ValuesFiles struct {
	// Chart, as NAME or NAME@VERSION, is the chart of every input that is no resource.
	Chart string
	// Beside holds the Chart.yaml beside each values.yaml that has one, by the Path of that input.
	Beside map[string][]byte
}

func (s *Source) addValuesFile(file *workspace.File) {
	documents, faults := file.Resources()
	for _, fault := range faults {
		// It must not be taken for a broken workload as well.
		s.Spared[file] = true
		s.Faults = append(s.Faults, fault.Finding)
	}
	if len(faults) > 0 || len(documents) == 0 {
		return
	}
	for _, r := range s.valuesFileReleases(documents[0]) {
		if !s.valuesFiles[documents[0]] {
			s.valuesFiles[documents[0]] = true
			s.Linked = append(s.Linked, documents[0])
		}
		if entry, _ := s.lookUp(r.chartID); entry != nil && r.folder != nil { // An error is reported when the entry is used.
			r.folder.spareTemplates(entry, s.Spared)
		}
	}
}

func (s *Source) isValuesFile(file *workspace.File) bool {
	if _, isBesideChart := s.values.Beside[file.Path]; isBesideChart {
		return true
	}
	if s.values.Chart == "" || path.Base(pathOf(file)) == "Chart.yaml" || isKustomizationFile(file) || s.isTemplate(file) {
		return false
	}
	isResource := func(r *workspace.Resource) bool { return r.Header.APIVersion != "" && r.Header.Kind != "" }
	documents, _ := file.Resources()
	return !slices.ContainsFunc(documents, isResource)
}

// valuesFileReleases reads the file of values that starts with a document.
func (s *Source) valuesFileReleases(values *workspace.Resource) []*release {
	file := values.File
	whole := &release{chartID: chartNamed(s.values.Chart), layers: s.index.fileLayers(file, path.Base(pathOf(file)))}
	metadata, isBesideChart := s.values.Beside[file.Path]
	if !isBesideChart {
		return []*release{whole}
	}
	parsed, err := yamltree.Parse(string(metadata))
	if err != nil || parsed.Root.Get("name").Text() == "" {
		whole.chartID = cmp.Or(whole.chartID, chartID{whyUnnamed: "the Chart.yaml beside it does not parse, or has no name"})
		return []*release{whole}
	}
	return s.folderReleases(values, whole, parsed.Root)
}

// isTemplate reports whether a file is in the templates of a chart whose values.yaml is among the inputs.
func (s *Source) isTemplate(file *workspace.File) bool {
	folder, _, isBelow := strings.Cut(pathOf(file), "/templates/")
	return isBelow && s.index.byPath()[folder+"/Chart.yaml"] != nil
}
