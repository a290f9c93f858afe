package nodes

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Claims names the PersistentVolumeClaims of a workload's pods.
type Claims struct {
	namespace string
	// shared are mounted by every replica.
	shared []string
	// volumes are those that a claim template names, so that each claim made from it is bound to one.
	volumes []string
	// stems name the claims that a StatefulSet makes for each replica, less "-" and the replica's ordinal.
	stems []string
	// firstOrdinal and replicas say which ordinals a StatefulSet has.
	firstOrdinal, replicas int64
}

// ClaimsOf reads the claims of one pod spec of a resource.
func ClaimsOf(kind string, resource, podSpec *yamltree.Node) Claims {
	claims := Claims{namespace: resource.Get("metadata", "namespace").Text()}
	var templates []string
	if kind == "StatefulSet" {
		for _, template := range resource.Get("spec", "volumeClaimTemplates").Items() {
			templates = append(templates, nameOf(template))
			claims.stems = append(claims.stems, nameOf(template)+"-"+nameOf(resource))
			claims.addVolumeOf(template)
		}
		claims.firstOrdinal = numberOr(resource.Get("spec", "ordinals", "start"), 0)
		claims.replicas = numberOr(resource.Get("spec", "replicas"), 1)
	}
	for _, volume := range podSpec.Get("volumes").Items() {
		claims.addVolumeOf(volume.Get("ephemeral", "volumeClaimTemplate"))
		name := volume.Get("persistentVolumeClaim", "claimName").Text()
		// A claim template takes the place of a volume of the same name.
		if name != "" && !slices.Contains(templates, volume.Get("name").Text()) {
			claims.shared = append(claims.shared, name)
		}
	}
	return claims
}

func (c *Claims) addVolumeOf(template *yamltree.Node) {
	if name := template.Get("spec", "volumeName").Text(); name != "" {
		c.volumes = append(c.volumes, name)
	}
}

func numberOr(n *yamltree.Node, fallback int64) int64 {
	if number, isNumber := n.Int(); isNumber {
		return number
	}
	return fallback
}

// storage knows the volume that each claim is bound to.
type storage struct {
	volumes map[string]*volume
	bound   map[claimName]*volume
	// numbered has the claims whose names end in an ordinal, by the rest of the name.
	numbered map[claimName]map[int64]*volume
}

// newStorage binds a claim to the volume that it names or, failing that, to one that is reserved for it.
func newStorage(volumes map[string]*volume, claims map[claimName]*claim) storage {
	s := storage{volumes: volumes, bound: map[claimName]*volume{}, numbered: map[claimName]map[int64]*volume{}}
	for _, name := range slices.Sorted(maps.Keys(volumes)) {
		if v := volumes[name]; v.reservedFor.name != "" && claims[v.reservedFor] == nil {
			s.bind(v.reservedFor, v)
		}
	}
	for name, claim := range claims {
		if v := volumes[claim.volume]; v != nil {
			s.bind(name, v)
		}
	}
	return s
}

func (s storage) bind(claim claimName, v *volume) {
	s.bound[claim] = v
	dash := strings.LastIndexByte(claim.name, '-')
	ordinal, err := strconv.ParseInt(claim.name[dash+1:], 10, 64)
	if dash < 0 || err != nil {
		return
	}
	stem := claimName{claim.namespace, claim.name[:dash]}
	if s.numbered[stem] == nil {
		s.numbered[stem] = map[int64]*volume{}
	}
	s.numbered[stem][ordinal] = v
}

// volumesOfReplicas has the known volumes of each replica that has one of its own, and one entry for all other replicas.
func (s storage) volumesOfReplicas(claims Claims) [][]*volume {
	var shared []*volume
	for _, name := range claims.shared {
		if v := s.bound[newClaimName(claims.namespace, name)]; v != nil {
			shared = append(shared, v)
		}
	}
	for _, name := range claims.volumes {
		if v := s.volumes[name]; v != nil {
			shared = append(shared, v)
		}
	}
	if len(claims.stems) == 0 {
		return [][]*volume{shared}
	}

	own := map[int64][]*volume{}
	for _, stem := range claims.stems {
		for ordinal, v := range s.numbered[newClaimName(claims.namespace, stem)] {
			if ordinal >= claims.firstOrdinal && ordinal-claims.firstOrdinal < claims.replicas {
				own[ordinal] = append(own[ordinal], v)
			}
		}
	}
	var replicas [][]*volume
	for _, ordinal := range slices.Sorted(maps.Keys(own)) {
		replicas = append(replicas, slices.Concat(shared, own[ordinal]))
	}
	if len(own) == 0 || int64(len(own)) < claims.replicas {
		replicas = append(replicas, shared)
	}
	return replicas
}
