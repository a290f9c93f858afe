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
		isSame := func(own corev1.Toleration) bool {
			return own.Key == t.Key && describeToleration(own) == describeToleration(t)
		}
		// For each taint, the first toleration that matches decides how long the pod stays.
		first := indexOfBroader(tolerations, t)
		if first < 0 || !slices.ContainsFunc(tolerations, isSame) {
			continue
		}
		switch {
		case howLong(tolerations[first]) != howLong(t):
			notes = append(notes, newNote(finding.NoEffect, Tolerations,
				"tolerations: %s has no effect, as the earlier %s matches first and keeps the pod %s; put the narrower one first, or remove the broader one",
				describeToleration(t), TolerationIdentity(tolerations[first]), howLong(tolerations[first])))
		case pod.Daemon && t.TolerationSeconds != nil && isReplacedInDaemons(t):
			notes = append(notes, newNote(finding.NoEffect, Tolerations,
				"tolerations: %s has no effect, as the DaemonSet controller replaces it with one that lasts for ever; exempt DaemonSets with a rule",
				describeToleration(t)))
		}
	}
	return notes
}

// indexOfBroader finds the first toleration that matches every taint that narrow does, or returns -1.
func indexOfBroader(tolerations []corev1.Toleration, narrow corev1.Toleration) int {
	return slices.IndexFunc(tolerations, func(broad corev1.Toleration) bool { return toleratesAllOf(broad, narrow) })
}

// CoverAll reports whether a pod with some tolerations would gain nothing from others.
func CoverAll(own, others []corev1.Toleration) bool { return eachHas(others, own, lastsAsLong) }

// TolerateAll is CoverAll without regard to tolerationSeconds.
func TolerateAll(own, others []corev1.Toleration) bool { return eachHas(others, own, toleratesAllOf) }

func eachHas(wanted, own []corev1.Toleration, serves func(broad, narrow corev1.Toleration) bool) bool {
	return !slices.ContainsFunc(wanted, func(narrow corev1.Toleration) bool {
		return !slices.ContainsFunc(own, func(broad corev1.Toleration) bool { return serves(broad, narrow) })
	})
}

// WithTolerations returns the tolerations of both lists. If others has them all, it is returned in its own order.
func WithTolerations(own, others []corev1.Toleration) []corev1.Toleration {
	isMissing := func(t corev1.Toleration) bool {
		return !slices.ContainsFunc(others, func(other corev1.Toleration) bool { return TolerationIdentity(other) == TolerationIdentity(t) })
	}
	if !slices.ContainsFunc(own, isMissing) {
		return others
	}
	return mergeList(&merger{policy: Override}, Tolerations, tolerationKind, own, others)
}

// lastsAsLong reports whether broad matches every taint that narrow does, and lets the pod stay at least as long.
func lastsAsLong(broad, narrow corev1.Toleration) bool {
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
	return broad.Key == narrow.Key && TolerationIdentity(broad) == TolerationIdentity(narrow)
}

func howLong(t corev1.Toleration) string {
	if t.TolerationSeconds == nil {
		return "for ever"
	}
	return fmt.Sprintf("for %ds", *t.TolerationSeconds)
}

// isReplacedInDaemons reports whether the DaemonSet controller writes its own toleration over a NoExecute one.
func isReplacedInDaemons(t corev1.Toleration) bool {
	return t.Operator == corev1.TolerationOpExists && (t.Key == corev1.TaintNodeNotReady || t.Key == corev1.TaintNodeUnreachable)
}
