package probe

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"text/template/parse"

	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
)

// podFile is a template file that may render a pod.
type podFile struct {
	chart *chartUse
	lib   library
	// whole is its text with all that it includes.
	whole *excerpt
	// name is its path in the chart.
	name string
	// kinds are those that it spells out.
	kinds []string
	// references are all the values that it uses, and influences those that may decide about its pods.
	references []reference
	influences []influence
	// collections are the values for each of whose members it may render a pod.
	collections []reference
}

// influence is a value in the condition of a guard.
type influence struct {
	reference
	// direct means that the condition names it, rather than a template that the condition includes.
	direct bool
	// fields are the scheduling fields that the guard encloses. None means that it encloses a whole resource.
	fields []string
}

// library holds the named templates, which a chart shares with its subcharts.
type library struct {
	named  map[string]*excerpt
	stored map[string]*excerpt
	kinds  *sites.Catalogue
}

var (
	kindLine   = regexp.MustCompile(`(?m)^kind:[ "']*(\w*)`)
	testHook   = regexp.MustCompile(`helm\.sh/hook["']?: *["']?test`)
	definition = regexp.MustCompile(`{{-?\s*define\s`)
	// changesValues matches the actions by which a template may change the values for the templates after it.
	changesValues = regexp.MustCompile(`\b(set|unset|merge|mergeOverwrite|mustMergeOverwrite) +[$.(]`)
)

// readTemplates sorts the templates into those that may render a pod, and others.
func (l *layout) readTemplates(kinds *sites.Catalogue) {
	texts := map[string]string{}
	for _, m := range l.charts {
		for _, file := range m.Raw {
			if strings.HasPrefix(file.Name, "templates/") {
				texts[m.folder+file.Name] = string(file.Data)
			}
		}
	}
	lib := library{named: map[string]*excerpt{}, stored: map[string]*excerpt{}, kinds: kinds}
	names := slices.Sorted(maps.Keys(texts))
	for _, name := range names {
		lib.read(name, texts[name])
	}
	l.irrelevant = map[string]bool{}
	for _, m := range l.charts {
		for _, name := range names {
			inner, isTemplate := strings.CutPrefix(name, m.folder+"templates/")
			if !isTemplate || lib.named[name] == nil || strings.HasPrefix(path.Base(name), "_") {
				continue
			}
			whole := lib.expand(lib.named[name])
			m.overlays = append(m.overlays, whole.overlays...)
			file := &podFile{chart: m, lib: lib, whole: whole, name: name, kinds: kindsIn(whole)}
			if !lib.mayHoldPod(file.kinds, whole) || strings.HasPrefix(inner, "tests/") {
				l.irrelevant[name] = isIrrelevant(name, texts[name], file.kinds)
				continue
			}
			file.references = distinctReferences(whole.references)
			file.influences = lib.influences(whole)
			file.collections = lib.collections(whole)
			l.podFiles = append(l.podFiles, file)
		}
	}
	shareTexts(l.podFiles)
}

// shareTexts lets each file know all texts that a value is compared with. A chart often has a file for each.
func shareTexts(files []*podFile) {
	texts := map[string][]string{}
	each := func(visit func(path string, used *influence)) {
		for _, file := range files {
			for i := range file.influences {
				if used := &file.influences[i]; used.rooted {
					visit(file.chart.pathOf(used.keys).String(), used)
				}
			}
		}
	}
	each(func(path string, used *influence) { texts[path] = union(texts[path], used.texts) })
	each(func(path string, used *influence) { used.texts = texts[path] })
}

// isIrrelevant reports whether a template without a pod makes other resources or checks the values, and does no more.
func isIrrelevant(name, text string, kinds []string) bool {
	switch {
	case definition.MatchString(text):
		return false
	case len(kinds) > 0 || path.Base(name) == "NOTES.txt":
		return true
	default:
		return strings.Contains(text, "fail ") && !changesValues.MatchString(text)
	}
}

// read adds a file and the templates that it defines. It passes over one that does not parse, as Helm reports that.
func (lib library) read(name, text string) {
	tree := parse.New(name)
	tree.Mode = parse.SkipFuncCheck
	trees := map[string]*parse.Tree{}
	if _, err := tree.Parse(text, "", "", trees); err != nil {
		return
	}
	for _, defined := range slices.Sorted(maps.Keys(trees)) {
		lib.named[defined] = scanTree(trees[defined], lib.stored)
	}
}

// expand adds all that an excerpt includes, at any depth.
func (lib library) expand(start *excerpt) *excerpt {
	whole := &excerpt{}
	whole.add(start)
	included := map[string]bool{}
	for i := 0; i < len(whole.calls); i++ {
		name := whole.calls[i]
		if called := lib.named[name]; called != nil && !included[name] {
			included[name] = true
			whole.add(called)
		}
	}
	return whole
}

// kindsIn lists the kinds that an excerpt renders. "" stands for one that an action prints.
func kindsIn(whole *excerpt) []string {
	var kinds []string
	for _, text := range whole.text {
		for _, match := range kindLine.FindAllStringSubmatch(text, -1) {
			kinds = union(kinds, match[1:])
		}
	}
	return kinds
}

func (lib library) mayHoldPod(kinds []string, whole *excerpt) bool {
	text := strings.Join(whole.text, " ")
	if testHook.MatchString(text) {
		return false
	}
	return slices.ContainsFunc(kinds, func(kind string) bool {
		if chart.BuiltInAPIVersion(kind) != "" {
			return true
		}
		for _, entry := range lib.kinds.ByKind(kind) {
			if entry.Group == "" || strings.Contains(text, entry.Group+"/") {
				// A kind that seldom has a pod, such as an Issuer, is not worth a search for one.
				return len(entry.Pods) > 0 && !entry.Optional
			}
		}
		return strings.Contains(text, "containers:")
	})
}

func (lib library) influences(whole *excerpt) []influence {
	var found []influence
	for _, guard := range whole.guards {
		body := lib.expand(guard.body)
		var fields []string
		if len(kindsIn(body)) == 0 {
			fields = fieldsIn(body)
			if len(fields) == 0 {
				continue
			}
		}
		for _, used := range guard.condition.references {
			found = append(found, influence{reference: used, direct: true, fields: fields})
		}
		for _, used := range lib.indirectReferences(guard.condition) {
			found = append(found, influence{reference: used, fields: fields})
		}
	}
	return found
}

func (lib library) collections(whole *excerpt) []reference {
	var found []reference
	for _, guard := range whole.guards {
		if !guard.isLoop || len(guard.condition.references) != 1 || !guard.condition.references[0].rooted {
			continue
		}
		if body := lib.expand(guard.body); lib.mayHoldPod(kindsIn(body), body) {
			found = append(found, guard.condition.references[0])
		}
	}
	return found
}

// indirectReferences lists the values that reach a condition through included templates, or through keys that a template set.
func (lib library) indirectReferences(condition *excerpt) []reference {
	indirect := &excerpt{calls: condition.calls}
	for _, used := range condition.references {
		if !used.rooted && len(used.keys) == 1 && lib.stored[used.keys[0]] != nil {
			indirect.add(lib.stored[used.keys[0]])
		}
	}
	return distinctReferences(lib.expand(indirect).references)
}

// fieldsIn lists the scheduling fields that an excerpt mentions. "affinity" stands for its parts too.
func fieldsIn(whole *excerpt) []string {
	words := slices.Clone(whole.text)
	for _, used := range whole.references {
		words = append(words, used.keys...)
	}
	text := strings.ToLower(strings.ReplaceAll(strings.Join(words, " "), "nodeSelectorTerms", chart.Affinity))
	return slices.DeleteFunc(slices.Clone(specKeys), func(field string) bool { return !strings.Contains(text, strings.ToLower(field)) })
}
