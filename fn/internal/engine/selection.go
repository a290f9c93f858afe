package engine

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/setscheduling/set-scheduling/fn/internal/config"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
)

// selection decides which parts of the config apply to a pod, and remembers those that never did.
type selection struct {
	config *config.Config
	file   string
	// hasConstraints is false for a config that only migrates or takes back, and selective if it has a selector.
	hasConstraints, selective bool

	top   scope
	rules []scope
	// plans holds a folded for each set of matching rules.
	plans sync.Map
}

type scope struct {
	*config.Scope
	used atomic.Bool
	// includesUsed has an element for each of Include.
	includesUsed []atomic.Bool
}

type folded struct {
	plan  schedule.Plan
	rules []string
	err   error
}

func newSelection(c *config.Config, file string) *selection {
	s := &selection{config: c, file: file, rules: make([]scope, len(c.Rules))}
	add := func(target *scope, written *config.Scope, layer schedule.Layer) {
		target.Scope, target.includesUsed = written, make([]atomic.Bool, len(written.Include))
		s.selective = s.selective || len(written.Include)+len(written.Exclude) > 0
		s.hasConstraints = s.hasConstraints || !layer.IsZero()
	}
	add(&s.top, &c.Scope, c.Base)
	for i := range c.Rules {
		add(&s.rules[i], &c.Rules[i].Scope, c.Rules[i].Layer)
	}
	return s
}

// choice is what the selectors make of one pod.
type choice struct {
	*folded
	// verdict is Maybe if a template expression decides whether the config, or one of its rules, applies.
	verdict config.Verdict
	// inScope is the top level's own verdict, and excluded says that an exclude gave it.
	inScope  config.Verdict
	excluded bool
	// needsNamespace is a selector whose answer would depend on the namespace that the workload lacks.
	needsNamespace *config.Selector
}

func (s *selection) choose(subject *config.Subject) choice {
	var c choice
	c.inScope, c.excluded = s.top.match(subject, &c)
	if c.verdict = c.inScope; c.verdict == config.No {
		return c
	}
	matching := make([]byte, len(s.rules))
	for i := range s.rules {
		switch verdict, _ := s.rules[i].match(subject, &c); verdict {
		case config.Yes:
			matching[i] = 1
		case config.Maybe:
			c.verdict = config.Maybe
		case config.No:
		}
	}
	c.folded = s.fold(string(matching))
	return c
}

// excludes reports whether the top level surely leaves a subject out. Rules are not asked, so none counts as used.
func (s *selection) excludes(subject *config.Subject) bool {
	verdict, _ := s.top.match(subject, &choice{})
	return verdict == config.No
}

func (s *scope) match(subject *config.Subject, c *choice) (verdict config.Verdict, excluded bool) {
	ask := func(selector *config.Selector) config.Verdict {
		if c.needsNamespace == nil && subject.Namespace == "" && selector.NamesNamespace() && selector.MatchButNamespace(subject) == config.Yes {
			c.needsNamespace = selector
		}
		return selector.Match(subject)
	}
	if len(s.Include) == 0 {
		verdict = config.Yes
	}
	for i := range s.Include {
		answer := ask(&s.Include[i])
		if verdict = verdict.Or(answer); answer != config.No {
			s.includesUsed[i].Store(true)
		}
	}
	for i := 0; i < len(s.Exclude) && verdict != config.No; i++ {
		switch ask(&s.Exclude[i]) {
		case config.Yes:
			verdict, excluded = config.No, true
		case config.Maybe:
			verdict = config.Maybe
		case config.No:
		}
	}
	if verdict != config.No && !s.used.Load() {
		s.used.Store(true)
	}
	return verdict, excluded
}

// fold takes one byte for each rule, which is 1 if it matches.
func (s *selection) fold(matching string) *folded {
	if known, found := s.plans.Load(matching); found {
		if f, ok := known.(*folded); ok {
			return f
		}
	}
	f := &folded{}
	layers := []schedule.Layer{s.config.Base}
	for i := range len(matching) {
		if rule := &s.config.Rules[i]; matching[i] == 1 {
			layers, f.rules = append(layers, rule.Layer), append(f.rules, rule.Name)
		}
	}
	f.plan, f.err = schedule.Fold(layers...)
	f.rules = slices.Clip(f.rules)
	s.plans.Store(matching, f)
	return f
}

// unused reports what selected nothing, as that is most often a typing error.
func (s *selection) unused(workloads int) []finding.Finding {
	if workloads == 0 && s.hasConstraints {
		return []finding.Finding{inFile(s.file, finding.New(finding.NoMatch, "the input has no workload, so nothing was set; check the paths, and that the kinds are known"))}
	}
	var findings []finding.Finding
	report := func(place config.Place, what string) {
		f := inFile(place.File, finding.New(finding.NoMatch, "%s selected no pod; check it, and mind that a pattern must match the whole value", what))
		f.Field, f.Line = place.Field, place.Line
		findings = append(findings, f)
	}
	reportIncludes := func(scope *scope) {
		for i := range scope.Include {
			if !scope.includesUsed[i].Load() {
				report(scope.Include[i].Place, scope.Include[i].Field)
			}
		}
	}
	reportIncludes(&s.top)
	for i := range s.rules {
		if rule := &s.config.Rules[i]; s.rules[i].used.Load() {
			reportIncludes(&s.rules[i])
		} else {
			report(rule.Place, "the rule "+rule.Name)
		}
	}
	return findings
}
