package leftover

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/decode"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// messageFor returns the message for a key at an occurrence, or "" if it is no leftover.
func (s *search) messageFor(key *oldKey, at *occurrence) string {
	role := at.role()
	switch {
	case role == toleration:
		if key.newTaint == "" || at.toleratesToo(key.newTaint) {
			return ""
		}
		return fmt.Sprintf("the old taint %s is tolerated here, and the new one is not; add a toleration for %s by hand", key.name, key.newTaint)
	case !key.hasPrefix() && (role == unknownRole || at.isQuotedInAnnotation()):
		return ""
	case role == taint || role == unknownRole && key.newLabel == "":
		return stillHere("taint", key.name, key.newTaint, at)
	case s.migrations.Either && at.takesEither(key, s.migrations):
		return ""
	default:
		return stillHere("label", key.name, key.newLabel, at)
	}
}

func stillHere(what, oldName, newName string, at *occurrence) string {
	if newName == "" {
		return "" // Only the label of this name is migrated and this is the taint, or the other way round.
	}
	advice := "change it to " + newName + " by hand"
	if kind := at.resource.Header.Kind; kind == "PersistentVolume" || kind == "StorageClass" {
		advice = "a live " + kind + " cannot be edited here, so create it again with " + newName
	}
	return fmt.Sprintf("the old %s %s still stands here; %s before it comes off the nodes", what, oldName, advice)
}

// isQuotedInAnnotation reports whether the occurrence is in an annotation of several lines. Those hold notes and examples,
// apart from the scheduler's own.
func (o *occurrence) isQuotedInAnnotation() bool {
	last := len(o.path) - 1
	if last < 1 || o.path[last-1].Key != "annotations" || strings.HasPrefix(o.path[last].Key, "scheduler.") {
		return false
	}
	return strings.Contains(o.resource.Root.At(o.path).Text(), "\n")
}

// toleratesToo reports whether the list of tolerations that the occurrence is in has one for another taint.
func (o *occurrence) toleratesToo(key string) bool {
	list := o.outer("tolerations")
	if !list.IsSequence() {
		return strings.Contains(o.nearby, key)
	}
	own := o.resource.Root.At(o.path[:len(o.path)-1])
	return slices.ContainsFunc(list.Content, func(entry *yamltree.Node) bool {
		tolerated := fieldOf(entry, "key")
		toleratesAll := tolerated == "" && fieldOf(entry, "operator") == string(corev1.TolerationOpExists)
		return tolerated == key || toleratesAll && coversEffect(entry, own)
	})
}

func coversEffect(broad, narrow *yamltree.Node) bool {
	effect := fieldOf(broad, "effect")
	return effect == "" || effect == fieldOf(narrow, "effect")
}

// takesEither reports whether the occurrence is in node affinity that takes the new label as well.
func (o *occurrence) takesEither(key *oldKey, migrations schedule.Migrations) bool {
	affinity := o.outer("nodeaffinity")
	if affinity == nil {
		return (slices.Contains(o.keys, "matchExpressions") || slices.Contains(o.keys, "match_expressions")) && strings.Contains(o.nearby, key.newLabel)
	}
	asked := keyIn{affinity, key.name}
	answer, known := o.document.takesEither[asked]
	if !known {
		answer = strings.Contains(yamledit.JSON(affinity), `"`+key.newLabel+`"`) || needsNoTwin(affinity, migrations)
		o.document.takesEither[asked] = answer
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

// outer returns the innermost parsed value around the occurrence whose key ends in a lower-case name, or nil.
func (o *occurrence) outer(name string) *yamltree.Node {
	for i, step := range slices.Backward(o.path) {
		if strings.HasSuffix(strings.ToLower(withoutAnchor(step.Key)), name) {
			return o.resource.Root.At(o.path[:i+1])
		}
	}
	return nil
}
