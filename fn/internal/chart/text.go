package chart

import (
	"cmp"
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// read returns one of the field's values as a PodSpec spells it. Text that makes no sense stays text.
func (f Field) read(values *yamltree.Node, path yamltree.Path) *yamltree.Node {
	value := WithoutNulls(values.At(path))
	if !f.AsText || value.Type() != yamltree.Text {
		return value
	}
	labels := yamltree.NewMapping()
	var tolerations []*yamltree.Node
	for item := range strings.SplitSeq(value.Value, ";") {
		left, right, hasColon := strings.Cut(item, ":")
		left, right = strings.TrimSpace(left), strings.TrimSpace(right)
		switch {
		case !hasColon && left == "":
		case !hasColon || strings.Contains(right, ":"):
			return value
		case f.Name == NodeSelector:
			labels = labels.Set(left, yamltree.String(right))
		default:
			tolerations = append(tolerations, tolerationOf(left, right))
		}
	}
	if f.Name == NodeSelector {
		return labels
	}
	return yamltree.NewSequence(tolerations...)
}

// tolerationOf reads "key=value" or "key", and an effect. The key and the effect may be empty.
func tolerationOf(taint, effect string) *yamltree.Node {
	toleration := yamltree.NewMapping()
	set := func(key, text string) {
		if text != "" {
			toleration = toleration.Set(key, yamltree.String(text))
		}
	}
	key, value, hasValue := strings.Cut(taint, "=")
	set("key", key)
	if hasValue {
		set("operator", "Equal")
	} else {
		set("operator", "Exists")
	}
	set("value", value)
	set("effect", effect)
	return toleration
}

// format is the inverse of read. The second result says why there is no text for a value.
func (f Field) format(value *yamltree.Node) (formatted *yamltree.Node, whyNot string) {
	if !f.AsText || value == nil || value.Kind == yamltree.Scalar {
		return value, ""
	}
	var items []string
	for key, label := range value.Entries() {
		items = append(items, key.Value+":"+label.Text())
	}
	for _, toleration := range value.Items() {
		taint := toleration.Get("key").Text()
		switch operator := toleration.Get("operator").Text(); {
		case toleration.Get("tolerationSeconds") != nil:
			return nil, "has no way to say tolerationSeconds"
		case operator == "" || operator == "Equal":
			taint += "=" + toleration.Get("value").Text()
		case operator != "Exists":
			return nil, "has no way to say the operator " + operator
		}
		// "key:" means every effect too, but some charts put the text into YAML without quotes, where that is a fault.
		for _, effect := range []string{"NoSchedule", "PreferNoSchedule", "NoExecute"} {
			item := taint + ":" + effect
			if cmp.Or(toleration.Get("effect").Text(), effect) == effect && !slices.Contains(items, item) {
				items = append(items, item)
			}
		}
	}
	return yamltree.String(strings.Join(items, ";")), ""
}

// asRead returns a wanted value as it would be read back from text, which spells out operators and effects.
func (f Field) asRead(want *yamltree.Node) *yamltree.Node {
	formatted, whyNot := f.format(want)
	if whyNot != "" {
		return want
	}
	return f.read(formatted, nil)
}
