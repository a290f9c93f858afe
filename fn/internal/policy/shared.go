package policy

// Choices has the choice for each pod of one resource, by a name that tells the pods apart.
type Choices map[string]Choice

// Shared is what several builds of one resource agree on. A pod gets the rules that match it in all of them,
// and is left out if any leaves it out.
func Shared(builds []Choices) Choices {
	shared := Choices{}
	for _, choices := range builds {
		for name, choice := range choices {
			if earlier, seen := shared[name]; seen {
				choice = earlier.sharedWith(choice)
			}
			shared[name] = choice
		}
	}
	return shared
}

func (c Choice) sharedWith(other Choice) Choice {
	if c.inScope != Yes {
		return c
	}
	if other.inScope != Yes {
		return other
	}
	both := []byte(c.layers)
	for i := range both {
		both[i] &= other.layers[i]
	}
	return Choice{inScope: Yes, layers: layerSet(both), ruleUnknown: c.ruleUnknown || other.ruleUnknown}
}

// AgreeWith reports whether each pod that both have gets the same rules.
func (c Choices) AgreeWith(others Choices) bool {
	for name, choice := range c {
		other, found := others[name]
		if found && (choice.inScope != other.inScope || choice.layers != other.layers) {
			return false
		}
	}
	return true
}

// NeedNamespace reports whether a selector's answer for some pod depends on a namespace that it lacks.
func (c Choices) NeedNamespace() bool {
	for _, choice := range c {
		if choice.needsNamespace != nil {
			return true
		}
	}
	return false
}

// Surest returns the choices for a pod that is known only in part. It is in scope unless it surely is not,
// and gets the rules that surely match. The second result is false if a rule may match too.
func (c Choices) Surest() (Choices, bool) {
	surest, certain := Choices{}, true
	for name, choice := range c {
		if choice.inScope == Maybe {
			choice.inScope = Yes
		}
		certain = certain && !choice.ruleUnknown
		choice.ruleUnknown = false
		surest[name] = choice
	}
	return surest, certain
}
