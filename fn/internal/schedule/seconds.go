package schedule

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
)

// overruledSeconds warns of each of the config's tolerations whose tolerationSeconds will not count in a pod's list.
func overruledSeconds(wanted, tolerations []corev1.Toleration, pod Traits) []Note {
	var notes []Note
	for _, t := range wanted {
		if t.Effect != corev1.TaintEffectNoExecute {
			continue
		}
		at := slices.IndexFunc(tolerations, func(other corev1.Toleration) bool { return describeToleration(other) == describeToleration(t) })
		if at < 0 {
			continue
		}
		// For each taint, the first toleration that matches decides how long the pod stays.
		first := slices.IndexFunc(tolerations[:at], func(earlier corev1.Toleration) bool { return toleratesAllOf(earlier, t) })
		switch {
		case first >= 0 && stay(tolerations[first]) != stay(t):
			notes = append(notes, newNote(finding.NoEffect, Tolerations,
				"tolerations: %s has no effect, as the earlier %s matches first and keeps the pod %s; put the narrower one first, or remove the broader one",
				describeToleration(t), TolerationIdentity(tolerations[first]), stay(tolerations[first])))
		case pod.Daemon && t.TolerationSeconds != nil && isReplacedInDaemons(t):
			notes = append(notes, newNote(finding.NoEffect, Tolerations,
				"tolerations: %s has no effect, as the DaemonSet controller replaces it with one that lasts for ever; exempt DaemonSets with a rule",
				describeToleration(t)))
		}
	}
	return notes
}

// Covers reports whether broad matches every taint that narrow does, and lets the pod stay at least as long.
func Covers(broad, narrow corev1.Toleration) bool {
	if !toleratesAllOf(broad, narrow) {
		return false
	}
	if broad.TolerationSeconds == nil {
		return true
	}
	return narrow.TolerationSeconds != nil && *broad.TolerationSeconds >= *narrow.TolerationSeconds
}

// toleratesAllOf reports whether broad matches every taint that narrow does.
func toleratesAllOf(broad, narrow corev1.Toleration) bool {
	if broad.Effect != "" && broad.Effect != narrow.Effect {
		return false
	}
	if broad.Operator == corev1.TolerationOpExists {
		return broad.Key == "" || broad.Key == narrow.Key
	}
	broad.Effect = narrow.Effect
	return TolerationIdentity(broad) == TolerationIdentity(narrow)
}

func stay(t corev1.Toleration) string {
	if t.TolerationSeconds == nil {
		return "for ever"
	}
	return fmt.Sprintf("for %ds", *t.TolerationSeconds)
}

// isReplacedInDaemons reports whether the DaemonSet controller writes its own toleration over a NoExecute one.
func isReplacedInDaemons(t corev1.Toleration) bool {
	return t.Operator == corev1.TolerationOpExists && (t.Key == corev1.TaintNodeNotReady || t.Key == corev1.TaintNodeUnreachable)
}
