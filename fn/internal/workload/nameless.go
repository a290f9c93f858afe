package workload

import (
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/manifest"
)

// NewNamelessReport starts the report on data that is no resource, whatever keys it has.
func (e *Editor) NewNamelessReport(data *manifest.Resource) *Report {
	return &Report{editor: e, id: finding.Resource{Kind: "values"}, resource: data}
}
