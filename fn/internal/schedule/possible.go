package schedule

import corev1 "k8s.io/api/core/v1"

// Possible reports whether one label can meet all the requirements, with some value or by its absence.
// Their keys are not compared, so they may be different spellings of that label.
func Possible(onOneLabel []corev1.NodeSelectorRequirement) bool {
	requirements := make([]requirement, len(onOneLabel))
	for i, source := range onOneLabel {
		requirements[i] = newRequirement(source, false)
	}
	return possible(requirements)
}
