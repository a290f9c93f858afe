package fn

import (
	"sigs.k8s.io/kustomize/kyaml/kio"
	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// Filter applies a config in a kyaml pipeline.
type Filter struct {
	// Config is the config. Without one, only the nodename migration runs.
	Config []byte
	// Report, if set, is called with each finding in order, also when the run fails.
	Report func(Finding)
}

var _ kio.Filter = Filter{}

// Filter edits the resources in place and returns them. On an error none is changed.
func (f Filter) Filter(resources []*yaml.RNode) ([]*yaml.RNode, error) {
	found, err := editItems(resources, f.Config)
	findings := findingsOf(found)
	if f.Report != nil {
		for _, each := range findings {
			f.Report(each)
		}
	}
	if err == nil {
		err = failure(findings)
	}
	if err != nil {
		return nil, err
	}
	return resources, nil
}
