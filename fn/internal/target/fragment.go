package target

import "github.com/setscheduling/set-scheduling/fn/internal/policy"

// fragmentFacts are those of a pod of which only a patch shows a part.
type fragmentFacts struct {
	policy.Facts
	kindIsUnknown bool
}

// OfFragment returns the facts with all that they lack taken for unknown, and not for absent.
func OfFragment(facts policy.Facts, kindIsUnknown bool) policy.Facts {
	return fragmentFacts{facts, kindIsUnknown}
}

// Subject implements policy.Facts.
func (f fragmentFacts) Subject() *policy.Subject {
	subject := f.Facts.Subject()
	for _, text := range []*string{&subject.Name, &subject.Namespace} {
		if *text == "" {
			*text = policy.Unknown
		}
	}
	if f.kindIsUnknown {
		subject.Group = policy.Unknown
		subject.Version = policy.Unknown
		subject.Kind = policy.Unknown
	}
	for _, labels := range []*map[string]string{&subject.Labels, &subject.Annotations, &subject.PodLabels} {
		if *labels == nil {
			*labels = map[string]string{}
		}
		(*labels)[policy.Unknown] = policy.Unknown
	}
	subject.Images = append(subject.Images, policy.Unknown)
	subject.Requests = append(subject.Requests, policy.Unknown)
	return subject
}
