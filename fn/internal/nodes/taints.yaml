# These taints mark a state that ends: the node recovers, or a like one replaces it. They say nothing of where a pod
# belongs, so they are ignored. A key that ends in a slash stands for all that start with it.

# Kubernetes sets these for a node's conditions, and while it is cordoned or shut down.
- node.kubernetes.io/not-ready
- node.kubernetes.io/unreachable
- node.kubernetes.io/unschedulable
- node.kubernetes.io/memory-pressure
- node.kubernetes.io/disk-pressure
- node.kubernetes.io/pid-pressure
- node.kubernetes.io/network-unavailable
- node.kubernetes.io/out-of-service

# The cloud providers.
- node.cloudprovider.kubernetes.io/uninitialized
- node.cloudprovider.kubernetes.io/shutdown
- cloud.google.com/impending-node-termination
- NodeWithImpairedVolumes

# The cluster autoscaler.
- ToBeDeletedByClusterAutoscaler
- DeletionCandidateOfClusterAutoscaler
- startup-taint.cluster-autoscaler.kubernetes.io/
- status-taint.cluster-autoscaler.kubernetes.io/
- ignore-taint.cluster-autoscaler.kubernetes.io/

# Karpenter. Its v1beta1 says "disruption".
- karpenter.sh/unregistered
- karpenter.sh/disrupted
- karpenter.sh/disruption
- readiness.k8s.io/
