package leftover

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/decode"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// role is what a key is used as.
type role int

const (
	unknownRole role = iota
	nodeLabel
	taint
	toleration
)

// judge returns the message for a key at a spot, or "" if it is no leftover.
func (s *search) judge(key *oldKey, at *spot) string {
	role := at.role()
	switch {
	case role == toleration:
		if key.taint == "" || at.toleratesToo(key.taint) {
			return ""
		}
		return fmt.Sprintf("the old taint %s is tolerated here, and the new one is not; add a toleration for %s by hand", key.name, key.taint)
	case !key.hasPrefix() && (role == unknownRole || at.isQuotedInAnnotation()):
		return ""
	case role == taint || role == unknownRole && key.label == "":
		return stillHere("taint", key.name, key.taint, at)
	case s.migrations.Either && at.takesEither(key, s.migrations):
		return ""
	default:
		return stillHere("label", key.name, key.label, at)
	}
}

func stillHere(what, old, current string, at *spot) string {
	if current == "" {
		return "" // Only the label of this name is migrated and this is the taint, or the other way round.
	}
	advice := "change it to " + current + " by hand"
	if kind := at.resource.Header.Kind; kind == "PersistentVolume" || kind == "StorageClass" {
		advice = "a live " + kind + " cannot be edited here, so create it again with " + current
	}
	return fmt.Sprintf("the old %s %s still stands here; %s before it comes off the nodes", what, old, advice)
}

// nodeMakers are the kinds whose labels are those of nodes.
var nodeMakers = []string{"NodePool", "NodeClaim", "Provisioner", "NodeFeatureRule", "NodeFeature"}

// nodeLabelText finds the start of a line on which a node label follows: a flag, a path or a kubectl command.
var nodeLabelText = sync.OnceValue(func() *regexp.Regexp {
	const flagOrPath = `node[-_.]?(selectors?|labels?)["']?[=./ ]["']?(\S*,)?$`
	const command = `kubectl\b.*(\blabel +(nodes?|no)\b|\b(nodes?|no)\b.* (-l|--selector)\b)`
	return regexp.MustCompile(`(?i)` + flagOrPath + `|` + command)
})

var taintText = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)taints["']?[= ]["']?(\S*,)?$|kubectl\b.*\btaint\b`)
})

var withoutSeparators = strings.NewReplacer("-", "", "_", "")

func (s *spot) role() role {
	keys := make([]string, len(s.keys))
	for i, key := range s.keys {
		keys[i] = strings.ToLower(withoutSeparators.Replace(key))
	}
	// These name the mapping or the list that holds the key, and the one around that.
	inner, outer := fromEnd(keys, 0), fromEnd(keys, 1)
	isEntryKey := s.isWhole && !s.isKey && inner == "key"
	// A name and a value at once, as a list of labels or taints has them.
	isPair := !s.isWhole && (strings.Trim(s.before, `-"' `) == "" || strings.HasSuffix(s.before, ",") || strings.HasSuffix(strings.Trim(s.before, `"' `), ":"))

	switch {
	case isEntryKey && strings.HasSuffix(outer, "tolerations"):
		return toleration
	case isEntryKey && strings.HasSuffix(outer, "taints"), (s.isKey || isPair) && strings.HasSuffix(inner, "taints"), taintText().MatchString(s.before):
		return taint
	case s.isWhole && !s.isKey && strings.HasPrefix(inner, "topologykey"),
		(s.isWhole || isPair) && holdsNodeLabels(inner),
		s.isKey && inner == "matchlabels" && holdsNodeLabels(outer),
		s.isKey && inner == "labels" && (slices.Contains(nodeMakers, s.resource.Header.Kind) || slices.ContainsFunc(keys, isNodeGroup)),
		isEntryKey && selectsNodes(keys),
		nodeLabelText().MatchString(s.before):
		return nodeLabel
	default:
		return unknownRole
	}
}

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

// isQuotedInAnnotation reports whether the spot is in an annotation of several lines. Those hold notes and examples,
// apart from the scheduler's own.
func (s *spot) isQuotedInAnnotation() bool {
	last := len(s.path) - 1
	if last < 1 || s.path[last-1].Key != "annotations" || strings.HasPrefix(s.path[last].Key, "scheduler.") {
		return false
	}
	return strings.Contains(s.resource.Root.At(s.path).Text(), "\n")
}

// toleratesToo reports whether the list of tolerations that the spot is in has one for another taint.
func (s *spot) toleratesToo(key string) bool {
	list := s.outer("tolerations")
	if !list.IsSequence() {
		return strings.Contains(s.nearby, key)
	}
	return slices.ContainsFunc(list.Content, func(entry *yamltree.Node) bool {
		toleratesAll := entry.Get("key").Text() == "" && entry.Get("operator").Text() == string(corev1.TolerationOpExists)
		return entry.Get("key").Text() == key || toleratesAll && coversEffect(entry, s.resource.Root.At(s.path[:len(s.path)-1]))
	})
}

func coversEffect(broad, narrow *yamltree.Node) bool {
	effect := broad.Get("effect").Text()
	return effect == "" || effect == narrow.Get("effect").Text()
}

// takesEither reports whether the spot is in node affinity that takes the new label as well.
func (s *spot) takesEither(key *oldKey, migrations schedule.Migrations) bool {
	affinity := s.outer("nodeaffinity")
	if affinity == nil {
		return slices.Contains(s.keys, "matchExpressions") && strings.Contains(s.nearby, key.label)
	}
	asked := keyIn{affinity, key.name}
	answer, known := s.document.takesEither[asked]
	if !known {
		answer = strings.Contains(yamledit.JSON(affinity), `"`+key.label+`"`) || needsNoTwin(affinity, migrations)
		s.document.takesEither[asked] = answer
	}
	return answer
}

// needsNoTwin reports whether a pod's node affinity allows relabelled nodes by a term that names neither label.
func needsNoTwin(affinity *yamltree.Node, migrations schedule.Migrations) bool {
	var typed corev1.NodeAffinity
	if len(decode.Into(affinity, &typed, decode.Strict)) > 0 {
		return false
	}
	placement := schedule.Constraints{Affinity: &corev1.Affinity{NodeAffinity: &typed}}.Placement()
	migrated := migrations.Apply(placement)
	return len(migrated.Notes) == 0 && schedule.Differences(&placement, &migrated.Placement) == 0
}

// outer returns the innermost parsed value around the spot whose key ends in a lower-case name, or nil.
func (s *spot) outer(name string) *yamltree.Node {
	for i, step := range slices.Backward(s.path) {
		if strings.HasSuffix(strings.ToLower(step.Key), name) {
			return s.resource.Root.At(s.path[:i+1])
		}
	}
	return nil
}
