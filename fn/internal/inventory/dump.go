package inventory

import (
	"errors"
	"regexp"
	"slices"
	"sync"

	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/live"
	"github.com/setscheduling/set-scheduling/fn/internal/nodes"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// item is what one resource of a dump adds. Any part may be missing.
type item struct {
	ofNodes *nodes.Object
	pod     *live.Pod
	object  *live.Object
}

var errCutShort = errors.New("the list has items but no kind, which kubectl prints last, so it seems cut short; save it again")

// addDump reads a file as kubectl prints it. Each resource is parsed once, and dropped.
func (g *given) addDump(input workspace.Input) error {
	pods := newPodReader(input.Name)
	items, err := nodes.ScanDump(input.Data, func(root *yamltree.Node) (item, error) { return readItem(root, pods) })
	if err != nil {
		return err
	}
	first := len(g.objects)
	for _, item := range items {
		if item.ofNodes != nil {
			item.ofNodes.File = input.Name
			g.objects = append(g.objects, *item.ofNodes)
		}
		if item.pod != nil {
			g.dump.Pods = append(g.dump.Pods, item.pod)
		}
		if item.object != nil {
			g.dump.Objects = append(g.dump.Objects, item.object)
		}
	}
	return nodes.CheckDistinct(g.objects[first:])
}

var kindsOfNodes = nodes.Kinds(true)

func readItem(root *yamltree.Node, pods *podReader) (item, error) {
	header := krm.HeaderOf(root)
	if header == podHeader {
		pod, err := pods.read(root)
		return item{pod: pod}, err
	}
	if header.Kind == "" && root.Get("items").IsSequence() {
		return item{}, errCutShort
	}
	object, err := nodes.ReadObject(header, root)
	read := item{ofNodes: &object}
	// Any other kind with a spec may own pods.
	if header.Kind == "Namespace" || root.Get("spec") != nil && !slices.Contains(kindsOfNodes, header.Kind) {
		read.object = live.ReadObject(root)
	}
	return read, err
}

// Dumps names the files of the arguments that have live pods. One that lies in a given folder is no manifest.
func Dumps(arguments []Argument) []string {
	var paths []string
	for _, argument := range arguments {
		for _, file := range argument.Files {
			if isDump(file) {
				paths = append(paths, file.Path)
			}
		}
	}
	return paths
}

// isDump reports whether a file seems to have pods that an API server has stored. It parses nothing.
func isDump(input workspace.Input) bool {
	stream, err := krm.Decode(input.Data)
	if err != nil {
		return false // Reading it names the cause.
	}
	isMissing := func(sign *regexp.Regexp) bool { return !sign.MatchString(stream.Source()) }
	return !slices.ContainsFunc(signsOfDump(), isMissing)
}

var signsOfDump = sync.OnceValue(func() []*regexp.Regexp {
	return []*regexp.Regexp{
		regexp.MustCompile(`phase"?: ?"?(Running|Pending|Succeeded|Failed)`),
		regexp.MustCompile(`kind"?: ?"?Pod(List)?\b`),
		regexp.MustCompile(`uid"?: ?"?\w`),
	}
})
