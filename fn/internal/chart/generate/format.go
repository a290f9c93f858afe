package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/catalog"
	"github.com/setscheduling/set-scheduling/fn/internal/chart"
)

// format writes a pod that several entries have only once, and refers to it by a YAML alias after that.
func format(entries []*chart.Entry) string {
	uses := map[string]int{}
	for _, entry := range entries {
		for _, pod := range entry.Pods {
			uses[podText(pod)]++
		}
	}
	var text strings.Builder
	anchors := map[string]string{}
	for _, entry := range entries {
		head := *entry
		head.Pods = nil
		if len(entry.Pods) == 0 {
			text.WriteString(chart.Format(&head))
			continue
		}
		text.WriteString(strings.TrimSuffix(chart.Format(&head), " []\n") + "\n")
		for _, pod := range entry.Pods {
			switch lines := podText(pod); {
			case anchors[lines] != "":
				fmt.Fprintf(&text, "  - *%s\n", anchors[lines])
			case uses[lines] > 1:
				anchors[lines] = fmt.Sprintf("%s-%d", cmp.Or(pod.Component, "each"), len(anchors)+1)
				fmt.Fprintf(&text, "  - &%s\n    %s\n", anchors[lines], lines)
			default:
				fmt.Fprintf(&text, "  - %s\n", lines)
			}
		}
	}
	return text.String()
}

// podText is a pod as an item of an entry's pods, without the dash.
func podText(pod chart.Template) string {
	item := strings.TrimSuffix(catalog.Format([]chart.Template{pod}), "\n")
	return strings.ReplaceAll(strings.TrimPrefix(item, "- "), "\n", "\n  ")
}
