package nodes

import (
	"embed"
	"slices"
	"sync"

	"github.com/setscheduling/set-scheduling/fn/internal/catalog"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

//go:embed *.yaml
var tableFiles embed.FS

var (
	allProviders    = builtIn[provider]("providers.yaml")
	allVersions     = builtIn[version]("versions.yaml")
	labelSets       = builtIn[labelSet]("labels.yaml")
	keyClasses      = builtIn[keyClass]("groups.yaml")
	transientTaints = builtIn[string]("taints.yaml")
	autoModePools   = builtIn[*yamltree.Node]("automode.yaml")
)

// builtIn parses a table when it is first needed. Like a pattern in the code, it has no fault once a test has used it.
func builtIn[Entry any](file string) func() []Entry {
	return sync.OnceValue(func() []Entry { return must(catalog.Parse[Entry](string(must(tableFiles.ReadFile(file))))) })
}

func must[Value any](value Value, err error) Value {
	if err != nil {
		panic(err)
	}
	return value
}

// labelSet is the labels that one sort of pool gives its nodes.
type labelSet struct {
	Name string `json:"name"`
	// Open may have any value or be absent, Present have any value, and Added one of the values given.
	Open    []string            `json:"open"`
	Present []string            `json:"present"`
	Added   map[string][]string `json:"added"`
}

// keyClass is label keys that tell equally well what sort of node has them.
type keyClass struct {
	EndsWith  []string `json:"endsWith"`
	Contains  []string `json:"contains"`
	AllOthers bool     `json:"allOthers"`
	// With IfShared, a key groups nodes only if some have the same value, and with UnlessUniform not if all do.
	IfShared      bool `json:"ifShared"`
	UnlessUniform bool `json:"unlessUniform"`
}

// provider is what one of Karpenter's cloud providers does to the labels of its nodes.
type provider struct {
	// Group and Kind are those of its node class.
	Group string `json:"group"`
	Kind  string `json:"kind"`
	// WellKnown are the labels, by prefix, that a pod may ask for although the pool does not name them.
	WellKnown map[string][]string `json:"wellKnown"`
	// Added are on each of its nodes, with one of these values.
	Added map[string][]string `json:"added"`
	// DiskZone is the label in which its disk driver repeats the zone.
	DiskZone string `json:"diskZone"`
	// ReservesGroup makes its group one of the reserved domains.
	ReservesGroup bool `json:"reservesGroup"`
	// KnownValues are all the values of some labels.
	KnownValues map[string][]string `json:"knownValues"`
	// Follows gives, for a label, one whose value decides it.
	Follows map[string]string `json:"follows"`
}

// version is what the releases of Karpenter that serve an API version accept of a pod.
type version struct {
	APIVersion string `json:"apiVersion"`
	// A pod may name no label in or under the ReservedDomains, unless that is WellKnown or under the FreeDomains.
	ReservedDomains []string `json:"reservedDomains"`
	FreeDomains     []string `json:"freeDomains"`
	WellKnown       []string `json:"wellKnown"`
	// ChecksPreferences is set if preferred terms are held to the rules of required ones.
	ChecksPreferences bool `json:"checksPreferences"`
	// ChecksValues is set if an In must have one of the provider's KnownValues.
	ChecksValues bool `json:"checksValues"`
}

func versionOf(apiVersion string) version {
	versions := allVersions()
	if i := slices.IndexFunc(versions, func(v version) bool { return v.APIVersion == apiVersion }); i >= 0 {
		return versions[i]
	}
	return versions[len(versions)-1]
}
