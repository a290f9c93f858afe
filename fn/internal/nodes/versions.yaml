# Which pods Karpenter ignores, by the API version of a pool. The type version describes the keys.
# From Validate in pkg/controllers/provisioning, and from pkg/apis, of kubernetes-sigs/karpenter.

# Releases 0.33 to 1.0.
- apiVersion: karpenter.sh/v1beta1
  reservedDomains: [karpenter.sh, kubernetes.io, k8s.io, x-k8s.io]
  freeDomains: [kops.k8s.io, node.kubernetes.io, node-restriction.kubernetes.io]
  checksPreferences: true
  wellKnown: &wellKnown [
    karpenter.sh/nodepool, karpenter.sh/capacity-type, kubernetes.io/os, kubernetes.io/arch, node.kubernetes.io/instance-type,
    node.kubernetes.io/windows-build, topology.kubernetes.io/zone, topology.kubernetes.io/region]

# Releases 1.9 to 1.14. The last entry also serves any other API version.
# A pool does not say its release: those before 1.9 reserve the domains above too, and those before 1.5 check preferences.
- apiVersion: karpenter.sh/v1
  reservedDomains: [karpenter.sh]
  checksValues: true
  wellKnown: *wellKnown
