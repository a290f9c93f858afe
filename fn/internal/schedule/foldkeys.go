package schedule

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// keyUses says what all steps of a fold together do with each label key.
type keyUses map[string]*keyUse

type keyUse struct {
	// demands has the identity of each requirement on the key in a term. It is "NotIn" for all with that
	// operator, as a node without the label meets any number of them.
	demands    keySet
	inSelector bool
	isRemoved  bool
	// isTied is set for a key that has a second spelling in use, or stands in one of several terms.
	isTied bool
}

// of makes the entry if there is none.
func (u keyUses) of(key string) *keyUse {
	if u[key] == nil {
		u[key] = &keyUse{demands: keySet{}}
	}
	return u[key]
}

func keyUsesOf(steps []foldStep, migrations Migrations) keyUses {
	uses := keyUses{}
	for _, migration := range migrations.Labels {
		uses.of(migration.From).isTied = true
		uses.of(migration.To).isTied = true
	}
	for _, step := range steps {
		uses.note(step)
	}
	for betaKey, key := range BetaLabels {
		if beta := uses[betaKey]; beta != nil {
			beta.isTied = true
			uses.of(key).isTied = true
		}
	}
	return uses
}

func (u keyUses) note(step foldStep) {
	for _, key := range step.remove.NodeLabels {
		u.of(key).isRemoved = true
	}
	for key := range step.add.NodeSelector {
		u.of(key).inSelector = true
	}
	for _, term := range step.add.Required {
		for _, r := range term.MatchExpressions {
			use := u.of(r.Key)
			use.isTied = use.isTied || len(step.add.Required) > 1
			if r.Operator == corev1.NodeSelectorOpNotIn {
				use.demands.add("NotIn")
			} else {
				use.demands.add(requirementIdentity(r))
			}
		}
	}
}

// needsFullMerge is false for a key that only selectors name.
func (u keyUses) needsFullMerge(key string) bool { return u[key].isTied || len(u[key].demands) > 0 }

// areIndependent reports whether a demand can do no more than replace a selector's value, or add requirements.
func (u keyUses) areIndependent(wanted demand) bool {
	for key := range wanted.selector {
		if u.needsFullMerge(key) {
			return false
		}
	}
	switch len(wanted.terms) {
	case 0:
		return true
	case 1:
		term := wanted.terms[0]
		return !isEmptyTerm(term) && len(term.MatchFields) == 0 && !slices.ContainsFunc(term.MatchExpressions, u.mayConflict)
	default:
		return false
	}
}

func (u keyUses) mayConflict(r corev1.NodeSelectorRequirement) bool {
	use := u[r.Key]
	return use.isTied || use.inSelector || use.isRemoved || len(use.demands) > 1
}
