package probe

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"text/template"

	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// smallHelm renders the charts of these tests as Helm does, so that they need only Go.
// The end-to-end tests get the same entry from the real one.
func smallHelm(_ context.Context, location string, input []byte) ([]byte, error) {
	files, err := readChart(location)
	if err != nil {
		return nil, err
	}
	l, err := readLayout(files)
	if err != nil {
		return nil, err
	}
	own, err := ParseValues(input)
	if err != nil {
		return nil, err
	}
	values := chart.WithoutNulls(chart.Coalesce(l.defaults, own))
	if files.contents["values.schema.json"] != nil && values.Get("api", "schedulerName") != nil {
		return nil, errors.New("the schema refuses api.schedulerName")
	}
	var output strings.Builder
	for _, m := range l.charts {
		if !slices.ContainsFunc(m.switches, func(condition yamltree.Path) bool { return !values.At(condition).Bool() }) {
			err = errors.Join(err, renderMount(&output, files, m, values.At(m.values)))
		}
	}
	return []byte(output.String()), err
}

func renderMount(output *strings.Builder, files *chartFiles, m *chartUse, values *yamltree.Node) error {
	var data struct {
		Values  map[string]any
		Release struct{ Name string }
	}
	data.Release.Name = releaseName
	if err := json.Unmarshal([]byte(yamledit.JSON(values)), &data.Values); err != nil {
		return err
	}
	set := template.New("")
	set.Funcs(functions(set))
	// The helpers sort first, and Helm prints hooks last.
	names := slices.Sorted(maps.Keys(files.contents))
	hooksIn := func(name string) int { return strings.Count(string(files.contents[name]), "helm.sh/hook") }
	slices.SortStableFunc(names, func(a, b string) int { return hooksIn(a) - hooksIn(b) })
	for _, name := range names {
		if path.Dir(name) != m.folder+"templates" {
			continue
		}
		parsed, err := set.New(name).Parse(string(files.contents[name]))
		if err != nil {
			return err
		}
		fmt.Fprintf(output, "\n---\n# Source: %stemplates/%s\n", m.source, path.Base(name))
		if err := parsed.Execute(output, data); err != nil {
			return err
		}
	}
	return nil
}

func functions(set *template.Template) template.FuncMap {
	return template.FuncMap{
		"include": func(name string, data any) (string, error) {
			var text strings.Builder
			err := set.ExecuteTemplate(&text, name, data)
			return text.String(), err
		},
		"nindent": func(columns int, text string) string {
			return strings.ReplaceAll("\n"+text, "\n", "\n"+strings.Repeat(" ", columns))
		},
		"toJson": func(value any) (string, error) {
			text, err := json.Marshal(value)
			return string(text), err
		},
		"default": func(fallback, value any) any {
			if isTrue, _ := template.IsTrue(value); isTrue {
				return value
			}
			return fallback
		},
		"dict": func() map[string]any { return map[string]any{} },
		"merge": func(into map[string]any, sources ...map[string]any) map[string]any {
			for _, source := range sources {
				for key, value := range source {
					if into[key] == nil {
						into[key] = value
					}
				}
			}
			return into
		},
		"fail": func(message string) (string, error) { return "", errors.New(message) },
	}
}
