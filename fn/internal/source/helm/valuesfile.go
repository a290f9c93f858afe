package helm

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"sync"

	"github.com/setscheduling/set-scheduling/fn/internal/chart/store"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
)

// ValuesFiles says which inputs are a chart's values, beyond those that a holder names or a Chart.yaml lies beside.
type ValuesFiles struct {
	// Chart, as NAME or NAME@VERSION, is the chart of every input that is no resource.
	Chart string
	// Store has the charts that are at hand beside those in the repository. It may be nil.
	Store *store.Store
}

var valuesName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^values(\.yaml|[-.].+\.ya?ml)$`) })

// valuesFile is a file of values that no holder names. It is deployed by itself, with helm install.
type valuesFile struct {
	// folder is the chart that it lies in, or nil.
	folder *chartFolder
	// isUninstalled is set for a values.yaml that is only a layer of other releases. It may still get the warning about its chart.
	isUninstalled bool
}

// findValuesFiles returns the first document of each, inputs first.
func (s *Source) findValuesFiles(isNamed map[*workspace.File]bool, outside []*workspace.File, makesReleases map[*chartFolder]bool) []*workspace.Resource {
	var found []*workspace.Resource
	seen := map[*workspace.File]bool{}
	add := func(file *workspace.File, place string) {
		if file == nil || seen[file] {
			return
		}
		folder := s.chartBeside(file, place)
		isDefaults := folder != nil && file == folder.values
		if isNamed[file] && !isDefaults || folder == nil && !s.isValuesByFlag(file) {
			return
		}
		seen[file] = true
		if first := s.firstOfValues(file); first != nil {
			s.valuesFiles[first] = &valuesFile{folder: folder}
			found = append(found, first)
		}
	}
	for _, file := range s.index.inputs.Files {
		add(file, pathOf(file))
	}
	// The environments of a given chart count wherever they are, and so do the charts that may depend on it.
	for _, values := range slices.Clone(found) {
		if folder := s.valuesFiles[values].folder; folder != nil && folder.values == values.File {
			for _, name := range s.index.namesIn(folder.path) {
				if place := path.Join(folder.path, name); valuesName().MatchString(name) {
					add(s.index.fileAt(place), place)
				}
			}
		}
	}
	for _, file := range outside {
		place := pathOf(file)
		if !valuesName().MatchString(path.Base(place)) {
			continue
		}
		if folder := s.index.folderAt(path.Dir(place)); folder.hasLocalDependency() || makesReleases[folder] {
			add(s.index.fileAt(place), place)
		}
	}
	return found
}

// firstOfValues is nil for a file that does not parse.
func (s *Source) firstOfValues(file *workspace.File) *workspace.Resource {
	documents, faults := file.Resources()
	if len(faults) == 0 && len(documents) > 0 {
		return documents[0]
	}
	if file.IsOutside {
		return nil // Helm cannot deploy it either.
	}
	for _, fault := range faults {
		// It must not be taken for a broken workload as well.
		s.Spared[file] = true
		s.Faults = append(s.Faults, fault.Finding)
	}
	return nil
}

// chartBeside is the chart whose defaults or environment a file at a place is, or nil.
func (s *Source) chartBeside(file *workspace.File, place string) *chartFolder {
	name := path.Base(place)
	if !valuesName().MatchString(name) {
		return nil
	}
	folder := s.index.folderAt(path.Dir(place))
	if folder == nil || name == "values.yaml" {
		return folder
	}
	// SOPS leaves the keys plain, so a file of secrets shows whether it places anything.
	documents, _ := file.Resources()
	isSecrets := slices.ContainsFunc(documents, (*workspace.Resource).IsEncrypted) && !hasAny(file.Text, "nodeSelector", "olerations", "ffinity")
	if isSecrets || slices.ContainsFunc(documents, isResource) || s.values.Chart != "" && !file.IsOutside {
		return nil
	}
	return folder
}

func isResource(r *workspace.Resource) bool { return r.Header.APIVersion != "" && r.Header.Kind != "" }

func (s *Source) isValuesByFlag(file *workspace.File) bool {
	if s.values.Chart == "" || file.IsOutside || path.Base(pathOf(file)) == "Chart.yaml" || isKustomizationFile(file) || s.index.chartOfTemplate(file) != nil {
		return false
	}
	documents, _ := file.Resources()
	return !slices.ContainsFunc(documents, func(r *workspace.Resource) bool { return isResource(r) || isHelmfile(r) })
}

// valuesFileRelease reads the file of values that starts with a document.
func (s *Source) valuesFileRelease(values *workspace.Resource) *release {
	r := &release{chartID: chartNamed(s.values.Chart), folder: s.valuesFiles[values].folder, isOfValuesFile: true}
	r.layers = fileLayers(values.File, path.Base(pathOf(values.File)))
	r.layers[0].isMain = true
	if r.folder != nil {
		r.chartID = cmp.Or(r.chartID, r.folder.id)
	}
	return r
}
