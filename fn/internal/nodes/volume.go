package nodes

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/validate"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/decode"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// volume is the part of a PersistentVolume that says from which nodes it can be reached.
type volume struct {
	name string
	// affinity is the terms of its node affinity. With none, any node will do.
	affinity []corev1.NodeSelectorTerm
	// zones are its own zone and region labels, the older way to say where it is.
	zones []label
	// reservedFor is the claim in its claimRef, if any.
	reservedFor claimName
	// driver is the CSI driver that mounts it, if any.
	driver string
}

type claimName struct{ namespace, name string }

func newClaimName(namespace, name string) claimName {
	return claimName{cmp.Or(namespace, metav1.NamespaceDefault), name}
}

// claim is a PersistentVolumeClaim that names its volume.
type claim struct {
	claimName
	volume string
}

var zoneLabels = []string{
	corev1.LabelTopologyZone, corev1.LabelTopologyRegion, corev1.LabelFailureDomainBetaZone, corev1.LabelFailureDomainBetaRegion,
}

func readVolume(at validate.Cursor) Object {
	root := at.Node()
	var written struct {
		Spec struct {
			ClaimRef     metadata                  `json:"claimRef"`
			NodeAffinity corev1.VolumeNodeAffinity `json:"nodeAffinity"`
		} `json:"spec"`
	}
	at.Decode(&written, decode.Lenient)
	v := &volume{name: nameOf(root), driver: root.Get("spec", "csi", "driver").Text()}
	if ref := written.Spec.ClaimRef; ref.Name != "" {
		v.reservedFor = newClaimName(ref.Namespace, ref.Name)
	}
	for _, key := range zoneLabels {
		if value := root.Get("metadata", "labels", key).Text(); value != "" && !isPlaceholder(value) {
			v.zones = append(v.zones, label{key, value})
		}
	}
	if required := written.Spec.NodeAffinity.Required; required != nil {
		v.affinity = required.NodeSelectorTerms
	}
	terms := at.Child("spec", "nodeAffinity", "required", "nodeSelectorTerms")
	for i, term := range v.affinity {
		for j, r := range term.MatchExpressions {
			checkRequirement(terms.Item(i).Child("matchExpressions").Item(j), r, validate.NodeOperators)
			term.MatchExpressions[j] = withoutPlaceholders(r)
		}
	}
	return Object{volume: v}
}

func readClaim(at validate.Cursor) Object {
	root := at.Node()
	volumeName := root.Get("spec", "volumeName").Text()
	if volumeName == "" {
		return Object{}
	}
	name := newClaimName(root.Get("metadata", "namespace").Text(), nameOf(root))
	return Object{claim: &claim{name, volumeName}}
}

func (c *Cluster) volumeConditions(pod PodRequirements, v *volume) []condition {
	var conditions []condition
	add := func(terms []corev1.NodeSelectorTerm, asked func() string) {
		reason := func() string { return "couldn't reach PersistentVolume " + v.name + ", which needs " + asked() }
		conditions = append(conditions, c.newCondition(c.matchingAny(terms, c.mayMatch), terms, reason))
	}
	if terms := v.labelTerms(); len(terms) > 0 {
		add(terms, func() string { return describeTerms(terms) })
	}
	// The kubelet checks a volume's node affinity too, but only the scheduler looks at its labels.
	if pod.NodeName == "" {
		for _, zone := range v.zones {
			add(zoneTerms(zone), zone.String)
		}
	}
	return conditions
}

// labelTerms is the volume's affinity as the scheduler applies it. It looks at a node's labels alone,
// so matchFields count for nothing, and a term that has only those lets every node through.
func (v *volume) labelTerms() []corev1.NodeSelectorTerm {
	var terms []corev1.NodeSelectorTerm
	for _, written := range v.affinity {
		if len(written.MatchExpressions) == 0 && len(written.MatchFields) > 0 {
			return nil
		}
		terms = append(terms, term(written.MatchExpressions...))
	}
	return terms
}

// zoneTerms are the ways in which a node passes the scheduler's VolumeZone filter for one label of a volume.
func zoneTerms(zone label) []corev1.NodeSelectorTerm {
	// A volume that is in several zones joins them with two underscores.
	values := strings.Split(zone.value, "__")
	terms := []corev1.NodeSelectorTerm{term(expression(zone.key, corev1.NodeSelectorOpIn, values...))}
	if present, isBeta := schedule.BetaLabels[zone.key]; isBeta {
		lacksBeta := expression(zone.key, corev1.NodeSelectorOpDoesNotExist)
		terms = append(terms, term(lacksBeta, expression(present, corev1.NodeSelectorOpIn, values...)))
	}
	// A node without any of these labels is taken to be in a cluster of one zone.
	var unlabelled []corev1.NodeSelectorRequirement
	for _, key := range zoneLabels {
		unlabelled = append(unlabelled, expression(key, corev1.NodeSelectorOpDoesNotExist))
	}
	return append(terms, term(unlabelled...))
}

// Claims names the PersistentVolumeClaims of a workload's pods.
type Claims struct {
	namespace string
	// shared are mounted by every replica.
	shared []string
	// volumes are those that a claim template names, so that each claim made from it is bound to one.
	volumes []string
	// prefixes name the claims that a StatefulSet makes for each replica, less "-" and the replica's ordinal.
	prefixes []string
	// firstOrdinal and replicas say which ordinals a StatefulSet has.
	firstOrdinal, replicas int64
}

// ClaimsOf reads the claims of one pod spec of a resource, which is deployed to a namespace.
func ClaimsOf(kind, namespace string, resource, podSpec *yamltree.Node) Claims {
	claims := Claims{namespace: namespace}
	var templates []string
	if kind == "StatefulSet" {
		for _, template := range resource.Get("spec", "volumeClaimTemplates").Items() {
			templates = append(templates, nameOf(template))
			claims.prefixes = append(claims.prefixes, nameOf(template)+"-"+nameOf(resource))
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
}

// newStorage binds a claim to the volume that it names or, failing that, to one that is reserved for it.
func newStorage(volumes map[string]*volume, claims map[claimName]*claim) storage {
	s := storage{volumes: volumes, bound: map[claimName]*volume{}}
	for _, name := range slices.Sorted(maps.Keys(volumes)) {
		if v := volumes[name]; v.reservedFor.name != "" && claims[v.reservedFor] == nil {
			s.bound[v.reservedFor] = v
		}
	}
	for name, claim := range claims {
		if v := volumes[claim.volume]; v != nil {
			s.bound[name] = v
		}
	}
	return s
}

// maxReplicas is the most pods that Kubernetes supports in one cluster.
const maxReplicas = 150_000

// volumesOfReplicas has the known volumes of each replica that has one of its own, and one entry for all other replicas.
func (s storage) volumesOfReplicas(claims Claims) [][]*volume {
	shared := s.boundTo(claims.namespace, claims.shared, "")
	for _, name := range claims.volumes {
		if v := s.volumes[name]; v != nil {
			shared = append(shared, v)
		}
	}
	var replicas [][]*volume
	for i := int64(0); i < min(claims.replicas, maxReplicas) && len(s.bound) > 0; i++ {
		if own := s.boundTo(claims.namespace, claims.prefixes, "-"+strconv.FormatInt(claims.firstOrdinal+i, 10)); len(own) > 0 {
			replicas = append(replicas, slices.Concat(shared, own))
		}
	}
	if len(replicas) == 0 || int64(len(replicas)) < claims.replicas {
		replicas = append(replicas, shared)
	}
	return replicas
}

// boundTo gives the known volumes of the claims whose names are these, with a suffix.
func (s storage) boundTo(namespace string, names []string, suffix string) []*volume {
	var volumes []*volume
	for _, name := range names {
		if v := s.bound[newClaimName(namespace, name+suffix)]; v != nil {
			volumes = append(volumes, v)
		}
	}
	return volumes
}
