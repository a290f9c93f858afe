// Package admission exports a config as a MutatingAdmissionPolicy, so that the API server places the pods that are in no
// repository. It is a second form of the rules in the packages policy and schedule, and an end-to-end test compares the two.
// The rules themselves are in the folder cel; start at main.cel.
package admission

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"embed"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"text/template"

	"github.com/Masterminds/semver/v3"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/setscheduling/set-scheduling/fn/internal/config"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
)

//go:embed cel policy.yaml
var files embed.FS

var templates = sync.OnceValues(func() (*template.Template, error) {
	return template.New("").Funcs(template.FuncMap{"cel": literal, "scalar": scalar}).ParseFS(files, "cel/*.cel", "policy.yaml")
})

// lazyPattern is compiled when it is first used, as few runs export a policy.
func lazyPattern(text string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(text) })
}

// Version is a version of the API group admissionregistration.k8s.io.
type Version string

// The versions that have MutatingAdmissionPolicy.
const (
	Stable Version = "v1"
	Beta   Version = "v1beta1"
)

// VersionFor returns the version for a release of Kubernetes, such as "1.35" or "v1.34.3-eks-1".
func VersionFor(kubernetes string) (Version, error) {
	release, err := semver.NewVersion(kubernetes)
	switch {
	case err != nil || release.Major() != 1:
		return "", fmt.Errorf("%q is no version of Kubernetes, such as 1.35", kubernetes)
	case release.Minor() < 34:
		return "", fmt.Errorf("%s is too old, as MutatingAdmissionPolicy is beta only from Kubernetes 1.34", kubernetes)
	case release.Minor() < 36:
		return Beta, nil
	default:
		return Stable, nil
	}
}

// Workloads are those of which the manifests tell something that their pods do not show.
type Workloads struct {
	// The pods of OptedOut are left alone. Those of WithData keep data on their node, if only by way of a claim.
	OptedOut, WithData []Workload
}

// Workload is the owner of some pods. Without a Namespace, it stands for those of its name in all.
type Workload struct{ Namespace, Kind, Name string }

func namesOf(workloads []Workload) []string {
	var names []string
	for _, w := range workloads {
		names = append(names, cmp.Or(w.Namespace, "*")+"/"+w.Kind+"/"+w.Name)
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// Export returns the policies and their bindings as YAML, or else the faults of a config that no policy could stand for.
func Export(c *config.Config, version Version, known Workloads) ([]byte, []finding.Finding) {
	if faults := refuse(c); len(faults) > 0 {
		return nil, faults
	}
	m := newModel(&c.Policy)
	name := objectName(c.Name)
	if m.Fails {
		m.ConflictAnnotation = "conflict.set-scheduling.fn/" + name
	}
	m.OptedOut, m.WithData = namesOf(known.OptedOut), namesOf(known.WithData)

	text, err := write(m, name, version)
	if err != nil {
		return nil, []finding.Finding{finding.New(finding.InvalidConfig, "%v", err).In(c.File)}
	}
	return text, nil
}

func write(m *model, name string, version Version) ([]byte, error) {
	source, err := execute("main.cel", m)
	if err != nil {
		return nil, err
	}
	variables, err := assemble(string(source))
	if err != nil {
		return nil, err
	}
	last := len(variables) - 1
	text, err := execute("policy.yaml", struct {
		Version                         Version
		Name, ConflictAnnotation, Patch string
		Variables                       []variable
	}{version, name, m.ConflictAnnotation, variables[last].Expression, variables[:last]})
	if err != nil {
		return nil, err
	}
	return text, checkSize(variables, text)
}

func execute(name string, data any) ([]byte, error) {
	parsed, err := templates()
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	err = parsed.ExecuteTemplate(&text, name, data)
	return text.Bytes(), err
}

var notInNames = lazyPattern(`[^a-z0-9]+`)

// objectName is also a part of an annotation's key, so it has at most 63 characters. Where the config's name has to be
// changed, a hash keeps it apart from others that would come out the same.
func objectName(configName string) string {
	name := "set-scheduling-" + configName
	if len(name) <= validation.DNS1123LabelMaxLength && len(validation.IsDNS1123Subdomain(name)) == 0 {
		return name
	}
	hash := fmt.Sprintf("-%.4x", sha256.Sum256([]byte(configName)))
	name = notInNames().ReplaceAllString(strings.ToLower(name), "-")
	return strings.TrimSuffix(name[:min(len(name), validation.DNS1123LabelMaxLength-len(hash))], "-") + hash
}
