package render

import (
	"encoding/json"
	"strconv"

	helmchart "helm.sh/helm/v4/pkg/chart/v2"

	"github.com/setscheduling/set-scheduling/fn/internal/lists"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// DefaultsOf is the values.yaml of a loaded chart or of one of its dependencies.
func DefaultsOf(chart *helmchart.Chart) *yamltree.Node {
	if len(chart.Values) == 0 {
		return yamltree.NewMapping()
	}
	// Helm has read them by way of JSON, so neither step can fail.
	text, _ := json.Marshal(chart.Values)
	document, _ := yamltree.Parse(string(text))
	return document.Root
}

func plainMap(mapping *yamltree.Node) map[string]any {
	values := map[string]any{}
	for key, value := range mapping.Entries() {
		values[key.Value] = plain(value)
	}
	return values
}

// plain is a value as Helm reads it from a file, where every number is a float.
func plain(n *yamltree.Node) any {
	switch {
	case n.IsNull():
		return nil
	case n.IsMapping():
		return plainMap(n)
	case n.IsSequence():
		return lists.Map(n.Items(), plain)
	case n.Type() == yamltree.Boolean:
		return n.Bool()
	}
	if whole, isWhole := n.Int(); isWhole && n.Type() == yamltree.Integer {
		return float64(whole)
	}
	if number, err := strconv.ParseFloat(n.Value, 64); err == nil && n.Type() != yamltree.Text {
		return number
	}
	return n.Value
}
