package render

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"helm.sh/helm/v4/pkg/chart/common/util"
	helmchart "helm.sh/helm/v4/pkg/chart/v2"
)

// Violations lists where a release's values break the values.schema.json of the chart or of a dependency, such as
// "api.schedulerName (additionalProperties)". It quotes no value. Unlike Helm, it never fetches a $ref:
// what lies outside the schema's own file allows anything.
func (c *Chart) Violations(release Release) ([]string, error) {
	if !hasSchema(c.Loaded) {
		return nil, nil
	}
	chart, values, err := c.withValues(release)
	if err != nil {
		return nil, err
	}
	merged, err := util.CoalesceValues(chart, values)
	if err != nil {
		return nil, err
	}
	found, err := c.violationsOf(chart, merged, nil)
	slices.Sort(found)
	return slices.Compact(found), err
}

func hasSchema(chart *helmchart.Chart) bool {
	return len(chart.Schema) > 0 || slices.ContainsFunc(chart.Dependencies(), hasSchema)
}

func (c *Chart) violationsOf(chart *helmchart.Chart, values map[string]any, at []string) ([]string, error) {
	var found []string
	if len(chart.Schema) > 0 {
		schema, err := c.schemas.Do(&chart.Schema[0], func() (*jsonschema.Schema, error) { return compile(chart.Schema) })
		if err != nil {
			return nil, fmt.Errorf("the values.schema.json of %s: %w", chart.Name(), err)
		}
		if fault, isInvalid := errors.AsType[*jsonschema.ValidationError](schema.Validate(values)); isInvalid {
			found = placesOf(fault, at)
		}
	}
	for _, subchart := range chart.Dependencies() {
		own, _ := values[subchart.Name()].(map[string]any) // Helm has made it a map.
		below, err := c.violationsOf(subchart, own, append(slices.Clip(at), subchart.Name()))
		if err != nil {
			return nil, err
		}
		found = append(found, below...)
	}
	return found, nil
}

func placesOf(fault *jsonschema.ValidationError, at []string) []string {
	var places []string
	for _, cause := range fault.Causes {
		places = append(places, placesOf(cause, at)...)
	}
	if len(places) > 0 {
		return places
	}
	keys := []string{""}
	switch broken := fault.ErrorKind.(type) {
	case *kind.AdditionalProperties:
		keys = broken.Properties
	case *kind.Required:
		keys = broken.Missing
	}
	for _, key := range keys {
		path := strings.Join(slices.Concat(at, fault.InstanceLocation, []string{key}), ".")
		places = append(places, fmt.Sprintf("%s (%s)", strings.TrimSuffix(path, "."), strings.Join(fault.ErrorKind.KeywordPath(), " ")))
	}
	return places
}

func compile(text []byte) (*jsonschema.Schema, error) {
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	if err != nil {
		return nil, err
	}
	schema, err := compileAlone(document)
	if _, needsAnother := errors.AsType[*jsonschema.LoadURLError](err); needsAnother {
		dropOuterReferences(document)
		schema, err = compileAlone(document)
	}
	return schema, err
}

func compileAlone(document any) (*jsonschema.Schema, error) {
	const url = "file:///values.schema.json"
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(jsonschema.SchemeURLLoader{}) // It knows no scheme, and so loads nothing.
	if err := compiler.AddResource(url, document); err != nil {
		return nil, err
	}
	return compiler.Compile(url)
}

func dropOuterReferences(document any) {
	switch node := document.(type) {
	case map[string]any:
		for key, child := range node {
			if url, isText := child.(string); isText && (key == "$ref" || key == "$schema") && !strings.HasPrefix(url, "#") {
				delete(node, key)
			}
			dropOuterReferences(child)
		}
	case []any:
		for _, child := range node {
			dropOuterReferences(child)
		}
	}
}
