package leftover

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// role is what a key is used as.
type role int

const (
	unknownRole role = iota
	nodeLabel
	taint
	toleration
)

// nodeMakers are the kinds whose labels are those of nodes.
var nodeMakers = []string{"NodePool", "NodeClaim", "Provisioner", "NodeFeatureRule", "NodeFeature"}

// nodeLabelText finds the start of a line on which a node label follows: a flag, a path or a kubectl command.
var nodeLabelText = sync.OnceValue(func() *regexp.Regexp {
	const flagOrPath = `node[-_.]?(selectors?|labels?)["']?[=./ []["']?(\S*,)?$`
	const command = `kubectl\b.*(\blabel +(nodes?|no)\b|\b(nodes?|no)\b.* (-l|--selector)\b)`
	return regexp.MustCompile(`(?i)` + flagOrPath + `|` + command)
})

var taintText = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)taints["']?[= ]["']?(\S*,)?$|kubectl\b.*\btaint\b`)
})

var withoutSeparators = strings.NewReplacer("-", "", "_", "")

// role tells what a key is used as by the keys and the text around it.
func (o *occurrence) role() role {
	keys := make([]string, len(o.keys))
	for i, key := range o.keys {
		keys[i] = strings.ToLower(withoutSeparators.Replace(key))
	}
	switch {
	case o.isValueOf("key", keys) && strings.HasSuffix(fromEnd(keys, 1), "tolerations"):
		return toleration
	case o.isTaint(keys):
		return taint
	case o.isNodeLabel(keys):
		return nodeLabel
	default:
		return unknownRole
	}
}

// isValueOf reports whether the key is the whole value of a field.
func (o *occurrence) isValueOf(field string, keys []string) bool {
	return o.isWhole && !o.isKey && fromEnd(keys, 0) == field
}

// startsPair reports whether the key starts a name with its value, such as a=b in a list of labels or taints.
func (o *occurrence) startsPair() bool {
	startsItem := strings.Trim(o.before, `-"' `) == "" || strings.HasSuffix(o.before, ",")
	startsValue := strings.HasSuffix(strings.Trim(o.before, `"' `), ":")
	return !o.isWhole && (startsItem || startsValue)
}

func (o *occurrence) isTaint(keys []string) bool {
	inList := o.isValueOf("key", keys) && strings.HasSuffix(fromEnd(keys, 1), "taints")
	inMapOrText := (o.isKey || o.startsPair()) && strings.HasSuffix(fromEnd(keys, 0), "taints")
	return inList || inMapOrText || taintText().MatchString(o.before)
}

func (o *occurrence) isNodeLabel(keys []string) bool {
	parent := fromEnd(keys, 0)
	isTopologyKey := o.isWhole && !o.isKey && strings.HasPrefix(parent, "topologykey")
	inSelector := (o.isWhole || o.startsPair()) && holdsNodeLabels(parent)
	inMatchLabels := o.isKey && parent == "matchlabels" && holdsNodeLabels(fromEnd(keys, 1))
	inRequirement := o.isValueOf("key", keys) && selectsNodes(keys)
	isOfPool := slices.Contains(nodeMakers, o.resource.Header.Kind) || slices.ContainsFunc(keys, isNodeGroup)
	inPoolLabels := o.isKey && parent == "labels" && isOfPool
	return isTopologyKey || inSelector || inMatchLabels || inRequirement || inPoolLabels || nodeLabelText().MatchString(o.before)
}

// fromEnd is the key that has n after it, or "".
func fromEnd(keys []string, n int) string {
	if n >= len(keys) {
		return ""
	}
	return keys[len(keys)-1-n]
}

func holdsNodeLabels(key string) bool {
	key = strings.TrimSuffix(key, "s")
	return strings.HasSuffix(key, "nodeselector") || strings.HasSuffix(key, "nodelabel")
}

func isNodeGroup(key string) bool {
	return strings.Contains(key, "nodegroup") || strings.Contains(key, "nodepool")
}

// selectsNodes reports whether keys lead to a requirement on nodes. One of a labelSelector is about pods.
func selectsNodes(keys []string) bool {
	list := fromEnd(keys, 1)
	if list == "matchlabelexpressions" || list == "requirements" || strings.HasPrefix(list, "nodeaffinity") {
		return true
	}
	around := fromEnd(keys, 2)
	return list == "matchexpressions" && (around == "preference" || around == "nodeselectorterms" || holdsNodeLabels(around))
}
