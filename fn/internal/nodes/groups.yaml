# The label keys by which explain groups nodes, the most telling first. The type keyClass describes the fields.
# A key is in the first class that it matches, or else in the one for all others.

# The pools of Karpenter, GKE, EKS, AKS and kOps, and the usual home-made ones.
- {endsWith: [pool, nodegroup, node-group, instancegroup, provisioner-name, nodetype]}
- {contains: [node-role.kubernetes.io/]}
- {allOthers: true, ifShared: true, unlessUniform: true}
- {endsWith: [/instance-type], ifShared: true}
- {contains: [kubernetes.io/, k8s.io/], ifShared: true, unlessUniform: true}
