package explain

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// No tool records what an environment is, so it is read from the names that repositories commonly use.
var (
	environmentFolders = strings.Fields("overlays clusters environments envs")
	commonEnvironments = strings.Fields("dev development test qa uat integration stg stage staging preprod prod production demo sandbox sbox")
	sharedNames        = strings.Fields("base common default kustomization values")
)

// nameEnvironments first learns the names that some path declares, such as eu from clusters/eu, and then finds them
// wherever they stand, as in apps/web/eu.
func nameEnvironments(rows []*Explanation) {
	top := topOf(rows)
	parts := map[string][]string{}
	isEnvironment := map[string]bool{}
	for _, name := range commonEnvironments {
		isEnvironment[name] = true
	}
	for _, row := range rows {
		for _, place := range row.places() {
			if _, isKnown := parts[place]; !isKnown {
				parts[place] = namesIn(filepath.ToSlash(place), top, isEnvironment)
			}
		}
	}
	var names []string
	for _, row := range rows {
		names = names[:0]
		for _, place := range row.places() {
			names = append(names, parts[place]...)
		}
		names = slices.AppendSeq(names, strings.SplitSeq(row.Resource.Namespace, "-"))
		if at := slices.IndexFunc(names, func(name string) bool { return isEnvironment[name] }); at >= 0 {
			row.Environment = names[at]
		}
	}
}

func (e *Explanation) places() []string { return append(slices.Clip(e.Through), e.File) }

// topOf is the folder that holds all rows. Its name tells none apart, and may be that of a home such as /home/dev.
func topOf(rows []*Explanation) (top string) {
	for i := range rows {
		file := filepath.ToSlash(rows[i].File)
		if i == 0 {
			top, _ = path.Split(file)
		}
		for !strings.HasPrefix(file, top) {
			top, _ = path.Split(strings.TrimSuffix(top, "/"))
		}
	}
	return top
}

// namesIn returns the environment that a path declares, and notes it. If there is none, it returns the path's parts below the top.
func namesIn(file, top string, isEnvironment map[string]bool) []string {
	stem := strings.TrimSuffix(strings.TrimSuffix(file, ".yaml"), ".yml")
	// prod-values.yaml has a name that may be an environment's, but more often is a chart's.
	parts := strings.Split(strings.TrimSuffix(stem, "-values"), "/")
	for i, part := range slices.Backward(parts) {
		name, isOfValues := strings.CutPrefix(part, "values-")
		isDeclared := isOfValues && i == len(parts)-1 || i > 0 && slices.Contains(environmentFolders, parts[i-1])
		isInTop := strings.HasPrefix(top, strings.Join(parts[:i+1], "/")+"/")
		if isDeclared && !isInTop && !slices.Contains(sharedNames, name) {
			isEnvironment[name] = true
			return []string{name}
		}
	}
	if strings.HasPrefix(file, top) {
		return parts[strings.Count(top, "/"):]
	}
	return parts
}
