package policy

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
)

// LabelSelector holds the requirements of a kubectl -l selector by key, since those on one unknown
// value can be judged only together. A nil one matches everything.
type LabelSelector map[string]labels.Requirements

// ParseLabelSelector reads the syntax of kubectl -l.
func ParseLabelSelector(text string) (LabelSelector, error) {
	requirements, err := labels.ParseToRequirements(text)
	if err != nil {
		return nil, err
	}
	selector := LabelSelector{}
	for _, requirement := range requirements {
		selector[requirement.Key()] = append(selector[requirement.Key()], requirement)
	}
	return selector, nil
}

var nodeOperators = map[selection.Operator]corev1.NodeSelectorOperator{
	selection.Equals:       corev1.NodeSelectorOpIn,
	selection.DoubleEquals: corev1.NodeSelectorOpIn,
	selection.In:           corev1.NodeSelectorOpIn,
	selection.NotEquals:    corev1.NodeSelectorOpNotIn,
	selection.NotIn:        corev1.NodeSelectorOpNotIn,
	selection.Exists:       corev1.NodeSelectorOpExists,
	selection.DoesNotExist: corev1.NodeSelectorOpDoesNotExist,
	selection.GreaterThan:  corev1.NodeSelectorOpGt,
	selection.LessThan:     corev1.NodeSelectorOpLt,
}

// NodeTerm spells the selector as a term of node affinity. It is nil for one that matches everything.
func (s LabelSelector) NodeTerm() *corev1.NodeSelectorTerm {
	if len(s) == 0 {
		return nil
	}
	term := &corev1.NodeSelectorTerm{}
	for _, key := range slices.Sorted(maps.Keys(s)) {
		for _, r := range s[key] {
			requirement := corev1.NodeSelectorRequirement{Key: key, Operator: nodeOperators[r.Operator()], Values: r.ValuesUnsorted()}
			term.MatchExpressions = append(term.MatchExpressions, requirement)
		}
	}
	return term
}

func (s LabelSelector) match(set map[string]string) Verdict {
	verdict := Yes
	for key, requirements := range s {
		verdict = verdict.And(matchKey(key, requirements, set))
	}
	return verdict
}

func matchKey(key string, requirements labels.Requirements, set map[string]string) Verdict {
	value, present := set[key]
	_, open := set[Unknown]
	if present && value != Unknown || !present && !open {
		return matchAll(requirements, set)
	}

	// The answer is known if it is the same for every value that the key could have.
	verdict := matchAll(requirements, set)
	for _, value := range sampleValues(requirements) {
		if matchAll(requirements, labels.Set{key: value}) != verdict {
			return Maybe
		}
	}
	return verdict
}

func matchAll(requirements labels.Requirements, set labels.Set) Verdict {
	for i := range requirements {
		if !requirements[i].Matches(set) {
			return No
		}
	}
	return Yes
}

// sampleValues has one value of each class that the requirements can tell apart.
func sampleValues(requirements labels.Requirements) []string {
	values := []string{Unknown}
	for i := range requirements {
		for _, value := range requirements[i].ValuesUnsorted() {
			values = append(values, value)
			if bound, err := strconv.ParseInt(value, 10, 64); err == nil {
				// Padded beyond the length of a label, these equal no value that a requirement names.
				values = append(values, fmt.Sprintf("%064d", bound-1), fmt.Sprintf("%064d", bound+1))
			}
		}
	}
	return values
}
