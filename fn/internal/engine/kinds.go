package engine

import (
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
	"github.com/setscheduling/set-scheduling/fn/internal/track"
)

func (r *run) entryFor(header krm.Header) *sites.Entry {
	group, version := header.GroupVersion()
	return r.config.Catalogue.Lookup(group, version, header.Kind)
}

// mayHoldPod spares most documents the parser.
func (r *run) mayHoldPod(header krm.Header, text string) bool {
	if header.Kind == "" {
		return false
	}
	if r.config.Track && strings.Contains(text, track.AnnotationPrefix) {
		return true
	}
	if entry := r.entryFor(header); entry != nil {
		return len(entry.Pods) > 0
	}
	// An alias may bring containers in from another item of a list.
	return header.IsList() || strings.Contains(text, "containers") || strings.Contains(text, ": *")
}

func kindsOf(header krm.Header, sure bool, text string) []string {
	if sure {
		return []string{header.Kind}
	}
	return krm.GuessKinds(text)
}

// seemsWorkload decides whether a document that cannot be read is our business.
func (r *run) seemsWorkload(header krm.Header, sure bool, text string) bool {
	if entry := r.entryFor(header); sure && entry != nil {
		return len(entry.Pods) > 0
	}
	hasContainers := strings.Contains(text, "containers")
	return slices.ContainsFunc(kindsOf(header, sure, text), func(kind string) bool {
		entries := r.config.Catalogue.ByKind(kind)
		if sure || len(entries) == 0 {
			return hasContainers && (krm.Header{Kind: kind}.IsList() || strings.Contains(text, "template"))
		}
		// Names such as Service and Cluster are used in several groups.
		return slices.ContainsFunc(entries, func(entry *sites.Entry) bool {
			return len(entry.Pods) > 0 && (isBuiltIn(entry) || strings.Contains(text, entry.Group+"/"))
		})
	})
}

func isBuiltIn(entry *sites.Entry) bool {
	return entry.Kind != "" && !strings.Contains(entry.Group, ".")
}

// builtIn is the entry of Kubernetes' own kind of that name, or nil.
func (r *run) builtIn(kind string) *sites.Entry {
	entries := r.config.Catalogue.ByKind(kind)
	if i := slices.IndexFunc(entries, isBuiltIn); i >= 0 {
		return entries[i]
	}
	return nil
}
