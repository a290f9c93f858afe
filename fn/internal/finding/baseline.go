package finding

import "path/filepath"

// Baseline is the findings of an earlier run.
type Baseline []Finding

// identity is what makes two findings the same. Lines move, and a new release may reword a message.
type identity struct {
	code                   Code
	resource               Resource
	file, component, field string
}

func (f Finding) identity() identity {
	f.Resource.Ordinal = 0
	return identity{f.Code, f.Resource, filepath.Clean(filepath.FromSlash(f.File)), f.Component, f.Field}
}

func identitiesOf(findings []Finding) map[identity]bool {
	all := map[identity]bool{}
	for i := range findings {
		if findings[i].Code.Severity() == Warning {
			all[findings[i].identity()] = true
		}
	}
	return all
}

// Mark sets IsKnown on the warnings that the baseline has.
func (b Baseline) Mark(findings []Finding) {
	known := identitiesOf(b)
	for i := range findings {
		f := &findings[i]
		f.IsKnown = f.Severity == Warning && known[f.identity()]
	}
}

// Gone counts the baseline's warnings that are not among the findings.
func (b Baseline) Gone(findings []Finding) (count int) {
	current := identitiesOf(findings)
	for i := range b {
		if b[i].Severity == Warning && !current[b[i].identity()] {
			count++
		}
	}
	return count
}
