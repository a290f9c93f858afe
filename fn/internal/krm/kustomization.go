package krm

// KustomizeGroup is the API group of a kustomization and of a component.
const KustomizeGroup = "kustomize.config.k8s.io"

// IsKustomizationName reports whether kustomize takes a file of this name for its folder's kustomization.
func IsKustomizationName(base string) bool {
	return base == "kustomization.yaml" || base == "kustomization.yml" || base == "Kustomization"
}
