package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/catalog"
	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/chart/probe"
	"github.com/setscheduling/set-scheduling/fn/internal/chart/render"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// addIndirectPods adds the pods that a controller makes, with those of their values that this release passes on.
func addIndirectPods(entry *chart.Entry, request probe.Request, pods []chart.Template) {
	var indirect chart.Entry
	for _, listed := range pods {
		pod := listed
		pod.Indirect = true
		pod.Fields = map[string]chart.Source{}
		for name, source := range listed.Fields {
			source.From = slices.DeleteFunc(slices.Clone(source.From), func(path string) bool { return !isPassedOn(request, path) })
			if len(source.From) > 0 {
				pod.Fields[name] = source
			}
		}
		if pod.IsReached() {
			indirect.Pods = append(indirect.Pods, pod)
		}
	}
	if len(indirect.Pods) == 0 {
		return
	}
	indirect.KeepDefaults(render.DefaultsOf(request.Chart.Loaded))
	entry.Defaults = chart.Coalesce(indirect.Defaults, entry.Defaults)
	entry.Pods = append(entry.Pods, indirect.Pods...)
}

// isPassedOn reports whether the value at a path shows anywhere in the rendering.
func isPassedOn(request probe.Request, path string) bool {
	const marker = "passed-on-marker"
	values := request.Values.With(catalog.Path(path, nil), yamltree.String(marker))
	outputs, err := request.Chart.Render(render.Release{Name: "release", Namespace: "release", Values: values})
	return err == nil && slices.ContainsFunc(outputs, func(output render.Output) bool { return strings.Contains(output.Text, marker) })
}

// checkIndirectPods finds a path that no release passes on, which is then misspelt.
func checkIndirectPods(listing chart.Listing, entries []*chart.Entry) error {
	var kept []string
	for _, entry := range entries {
		kept = append(kept, pathsOf(entry.Pods)...)
	}
	for _, path := range pathsOf(listing.IndirectPods) {
		if !slices.Contains(kept, path) {
			return fmt.Errorf("no release passes %s on", path)
		}
	}
	return nil
}

func pathsOf(pods []chart.Template) []string {
	var paths []string
	for _, pod := range pods {
		for _, name := range catalog.FieldNames {
			paths = append(paths, pod.Fields[name].From...)
		}
	}
	return paths
}
