package report

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/lists"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
)

// fold makes one finding of those about one pod's fields, and then one of those that say the same of several pods.
// Each error stays, but for pending changes. The other pods are named, unless the reader has just seen their names.
func fold(findings []*finding.Finding, namesOthers bool) []finding.Finding {
	ofPods := lists.Map(lists.GroupBy(findings, podOf), joinFields)
	var folded []finding.Finding
	for _, group := range lists.GroupBy(ofPods, likenessOf) {
		first := *group[0]
		switch others := group[1:]; {
		case len(others) == 0:
		case namesOthers:
			first.Message += " (likewise " + aFew(others, nameOf) + ")"
		default:
			first.Message += fmt.Sprintf(" (%d more like it)", len(others))
		}
		folded = append(folded, first)
	}
	return folded
}

// likeness is equal for findings that are folded. One that has itself in it stands alone.
type likeness struct {
	alone                   *finding.Finding
	cause                   finding.Cause
	resource                finding.Resource
	file, component, detail string
}

// aboutField matches "tolerations: what happened", also after the builds in which it holds.
var aboutField = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^((?:in [^:]+: )?)([\w.]+): ([^;]*)`) })

func podOf(f *finding.Finding) likeness {
	match := aboutField().FindStringSubmatch(f.Message)
	if f.Severity != finding.Warning || match == nil {
		return likeness{alone: f}
	}
	return likeness{cause: f.Cause(), resource: f.Resource, file: f.File, component: f.Component, detail: match[1]}
}

// joinFields says once what holds for several fields: "nodeSelector, tolerations: left alone".
func joinFields(findings []*finding.Finding) *finding.Finding {
	if len(findings) == 1 {
		return findings[0]
	}
	const whole, builds, field, what = 0, 1, 2, 3
	var matches [][]string
	for _, f := range findings {
		matches = append(matches, aboutField().FindStringSubmatch(f.Message))
	}
	var clauses []string
	for _, same := range lists.GroupBy(matches, func(match []string) string { return match[what] }) {
		var fields []string
		for _, match := range same {
			if !slices.Contains(fields, match[field]) {
				fields = append(fields, match[field])
			}
		}
		clauses = append(clauses, strings.Join(fields, ", ")+": "+same[0][what])
	}
	joined := *findings[0]
	joined.Message = matches[0][builds] + schedule.List(clauses) + joined.Message[len(matches[0][whole]):]
	return &joined
}

// likenessOf keeps warnings about different fields apart, so that each field that lacks something is named.
func likenessOf(f *finding.Finding) likeness {
	switch {
	case f.Code == finding.PendingChange:
		return likeness{cause: f.Cause()}
	case f.Severity != finding.Warning:
		return likeness{alone: f}
	case f.Code == finding.NotVerified:
		// Its one remedy serves many causes, which end in different words: "… is remote", "… cannot be read".
		what := strings.TrimSuffix(f.Message, "; "+f.Cause().Remedy)
		return likeness{cause: f.Cause(), detail: what[strings.LastIndex(what, " ")+1:]}
	}
	named := slices.DeleteFunc(schedule.Constrainable.Parts(), func(field string) bool { return !strings.Contains(f.Message, field) })
	return likeness{cause: f.Cause(), detail: strings.Join(named, " ")}
}

// nameOf is the file for what has no name of its own, such as values.
func nameOf(f *finding.Finding) string {
	if f.Resource.Name == "" {
		return cmp.Or(f.File, f.Subject(), f.Field)
	}
	return f.Subject()
}
