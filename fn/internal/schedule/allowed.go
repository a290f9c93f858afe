package schedule

import corev1 "k8s.io/api/core/v1"

// Allowed is the nodes that a pod's own constraints allow, taints apart.
type Allowed struct {
	nodes      demand
	migrations Migrations
}

// Allowed returns the nodes of a pod whose spec.os.name is os. An old label counts as the new one,
// so that the answer is the same before and after the migrations.
func (m Migrations) Allowed(p *Placement, os string) Allowed {
	return Allowed{nodes: m.withNewLabels(p.demand(os)), migrations: m}
}

// Within reports whether some nodes are allowed, and all of them meet the term.
func (a Allowed) Within(term corev1.NodeSelectorTerm) bool {
	wanted := a.migrations.withNewLabels(demand{terms: []corev1.NodeSelectorTerm{term}})
	return a.nodes.satisfiable() && !wanted.narrowerThan(a.nodes)
}
