package target

import (
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// patch is a place in a kustomize patch.
type patch struct{ Place }

// InPatch returns the place as a part of a patch. It is migrated and gains nothing, since a new list
// would replace that of the base.
func InPatch(place Place) Place { return patch{place} }

// Abilities implements Place.
func (p patch) Abilities(root *yamltree.Node) policy.Abilities {
	abilities := p.Place.Abilities(root)
	abilities.MigrationOnly = &policy.Reason{}
	abilities.Fragment = true
	return abilities
}
