// Package leftover finds the old keys of migrations that still stand in the output of a run,
// so that a clean run means that the old labels and taints can come off the nodes.
package leftover

import (
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/audit/code"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/parallel"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Find returns a warning for each line of the outputs that has an old key, unless one of the result's findings names it.
// Files beyond the result's outputs are searched as they are. Only a document that has a key is parsed.
func Find(files []*workspace.File, result *workspace.Result, config *policy.Policy) []finding.Finding {
	search := search{keys: keysOf(config.Migrations), migrations: config.Migrations}
	found := make([][]use, len(files))
	parallel.For(len(files), func(i int) {
		file := files[i]
		// The config names the old keys in order to migrate them.
		isConfig := file.Name == config.File && len(files) > 1
		if file.Stream == nil || isConfig || !search.mayBeIn(file.Text) {
			return
		}
		var splices []yamledit.Splice
		if i < len(result.Outputs) {
			splices = result.Outputs[i].Splices()
		}
		found[i] = search.inFile(file, splices)
	})

	uses := slices.Concat(found...)
	if len(uses) == 0 {
		return nil
	}
	others := byResource(result.Findings)
	var findings []finding.Finding
	for _, use := range uses {
		if !slices.ContainsFunc(others[resourceKeyOf(&use.finding)], use.isNamedBy) {
			findings = append(findings, use.finding)
		}
	}
	return findings
}

// search is what one run looks for.
type search struct {
	keys       []oldKey
	migrations schedule.Migrations
}

func (s *search) mayBeIn(text string) bool {
	return slices.ContainsFunc(s.keys, func(key oldKey) bool { return key.mayBeIn(text) })
}

// use is one place where an old key stands.
type use struct {
	key     string
	finding finding.Finding
	// offset is that of the key in the output.
	offset int
	// hostFile is the file that a host says it took the resource from. The lines of that file are not known.
	hostFile string
}

func (s *search) inFile(file *workspace.File, splices []yamledit.Splice) []use {
	output := file.Text
	if len(splices) > 0 {
		output = yamledit.Apply(file.Text, splices)
	}
	if !s.mayBeIn(output) {
		return nil
	}
	var uses []use
	if code.IsCode(file.Name) {
		uses = s.inCode(file.Name, output)
	} else {
		for piece := range krm.Pieces(output) {
			uses = append(uses, s.inDocument(output, piece)...)
		}
	}
	slices.SortStableFunc(uses, func(a, b use) int { return a.offset - b.offset })

	lines := yamltree.Lines{Text: file.Text}
	inInput := inputOffsets{splices: splices}
	for i := range uses {
		f := &uses[i].finding
		f.File = uses[i].hostFile
		if f.File == "" {
			f.File = file.Name
			f.Line = lines.At(inInput.of(uses[i].offset))
		}
	}
	return slices.CompactFunc(uses, func(a, b use) bool {
		sameLine := a.finding.Line == b.finding.Line && (a.finding.Line > 0 || a.finding.Field == b.finding.Field)
		return sameLine && a.key == b.key && a.finding.Resource == b.finding.Resource
	})
}

// inputOffsets turns offsets in the output, given in ascending order, into offsets in the input.
type inputOffsets struct {
	// splices are those that end after the last offset that was asked for.
	splices []yamledit.Splice
	// growth is how much longer the earlier splices have made the text.
	growth int
}

// of gives the start of the splice for an offset in the text that a splice has written.
func (o *inputOffsets) of(offset int) int {
	for len(o.splices) > 0 {
		next := o.splices[0]
		if offset < next.Start+o.growth+len(next.Text) {
			return min(offset-o.growth, next.Start)
		}
		o.growth += len(next.Text) - (next.End - next.Start)
		o.splices = o.splices[1:]
	}
	return offset - o.growth
}

// resourceKey names a resource in a file.
type resourceKey struct{ file, kind, name string }

func resourceKeyOf(f *finding.Finding) resourceKey {
	return resourceKey{f.File, f.Resource.Kind, f.Resource.Name}
}

func byResource(findings []finding.Finding) map[resourceKey][]*finding.Finding {
	index := map[resourceKey][]*finding.Finding{}
	for i := range findings {
		if f := &findings[i]; f.Code.Severity() != finding.Info {
			index[resourceKeyOf(f)] = append(index[resourceKeyOf(f)], f)
		}
	}
	return index
}

// isNamedBy reports whether another finding about the same resource says that the key stays here.
func (u *use) isNamedBy(other *finding.Finding) bool {
	if other.Resource.Namespace != u.finding.Resource.Namespace {
		return false
	}
	switch other.Code {
	case finding.Conflict:
		return true // The resource was not edited at all.
	case finding.NotMigrated, finding.NodeLocalData:
		return isBelow(u.finding.Field, other.Field)
	case finding.Templated:
		return other.Field != "" && isBelow(u.finding.Field, other.Field)
	default:
		return false
	}
}

// isBelow reports whether a field is another, or lies in it.
func isBelow(field, outer string) bool {
	rest, found := strings.CutPrefix(field, outer)
	return found && (rest == "" || rest[0] == '.' || rest[0] == '[')
}
