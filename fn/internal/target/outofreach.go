package target

import (
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// outOfReach is the place of a pod that has none of its own. It may get some fields from the main level.
type outOfReach struct {
	*Object
	siblings Siblings
}

func newOutOfReach(object *Object, siblings Siblings) Place {
	if len(object.site.Pod.Fields) == 0 {
		object = &Object{site: object.site, layout: &layout{}}
	}
	return &outOfReach{Object: object, siblings: siblings}
}

// Abilities implements Place.
func (o *outOfReach) Abilities(*yamltree.Node) policy.Abilities {
	return policy.Abilities{Gaps: []policy.Gap{
		o.siblings.leftToMain(o.layout.fields, selectMain),
		noRoom(schedule.AllFields&^o.layout.fields, o.site.Pod.OutOfReach+", or exclude this component"),
	}}
}

// Write implements Place. Even a migration is left to the level that the fields belong to.
func (o *outOfReach) Write(root *yamltree.Node, _, _ *schedule.Placement) (Edit, error) {
	return Edit{Placement: o.Whole(root)}, nil
}
