package config

import (
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/setscheduling/set-scheduling/fn/internal/chart"
)

func compileCharts(at cursor, entries []chart.Entry) *chart.Catalogue {
	const root = "entry"
	for i := range entries {
		for _, err := range entries[i].Validate(field.NewPath(root)) {
			at.item(i).follow(strings.TrimPrefix(err.Field, root)).fault("%s", err.ErrorBody())
		}
		for j := range entries[:i] {
			if entries[j].Hides(&entries[i]) && !at.item(i).faulty() {
				at.item(i).fault("would never be used, as entry %d is for the same chart and versions; give them since and before", j)
			}
		}
	}
	return chart.NewCatalogue(entries)
}
