# What kubectl prints, cut down to what matters here.
apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Node
  metadata:
    name: general-1
    labels: {example.com/pool: general}
  status:
    allocatable: {cpu: "16", memory: 64Gi, pods: "110"}
- apiVersion: v1
  kind: Node
  metadata:
    name: shop-1
    labels: {example.com/pool: shop}
  spec:
    taints: [{key: dedicated, value: shop, effect: NoSchedule}]
  status:
    allocatable: {cpu: "4", memory: 16Gi, pods: "110"}
- apiVersion: v1
  kind: Node
  metadata:
    name: shop-2
    labels: {example.com/pool: shop}
  spec:
    taints: [{key: dedicated, value: shop, effect: NoSchedule}]
  status:
    allocatable: {cpu: "4", memory: 16Gi, pods: "110"}
- apiVersion: v1
  kind: Pod
  metadata:
    name: api-6d4b7c9f8-f4q8z
    namespace: shop
    labels: {pod-template-hash: 6d4b7c9f8}
    ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: api-6d4b7c9f8, controller: true}]
  spec:
    nodeName: general-1
    containers: [{name: main, resources: {requests: {cpu: 1500m, memory: 2Gi}}}]
  status: {phase: Running}
- apiVersion: v1
  kind: Pod
  metadata:
    name: api-6d4b7c9f8-m2c5w
    namespace: shop
    labels: {pod-template-hash: 6d4b7c9f8}
    ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: api-6d4b7c9f8, controller: true}]
  spec:
    nodeName: general-1
    containers: [{name: main, resources: {requests: {cpu: 1500m, memory: 2Gi}}}]
  status: {phase: Running}
- apiVersion: v1
  kind: Pod
  metadata:
    name: api-6d4b7c9f8-t9h6n
    namespace: shop
    labels: {pod-template-hash: 6d4b7c9f8}
    ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: api-6d4b7c9f8, controller: true}]
  spec:
    nodeName: general-1
    containers: [{name: main, resources: {requests: {cpu: 1500m, memory: 2Gi}}}]
  status: {phase: Running}
- apiVersion: v1
  kind: Pod
  metadata:
    name: ledger-0
    namespace: shop
    ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: ledger, controller: true}]
  spec:
    nodeName: shop-1
    nodeSelector: {example.com/pool: shop}
    tolerations: [{key: dedicated, value: shop, effect: NoSchedule}]
    containers: [{name: main, resources: {requests: {cpu: "1", memory: 4Gi}}}]
  status: {phase: Running}
- apiVersion: v1
  kind: Pod
  metadata:
    name: metrics-k3v8j
    namespace: monitoring
    ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: metrics, controller: true}]
  spec:
    nodeName: general-1
    tolerations: [{key: dedicated, value: shop, effect: NoSchedule}]
    containers: [{name: main, resources: {requests: {cpu: 100m, memory: 128Mi}}}]
  status: {phase: Running}
- apiVersion: v1
  kind: Pod
  metadata:
    name: metrics-p6w2d
    namespace: monitoring
    ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: metrics, controller: true}]
  spec:
    nodeName: shop-1
    tolerations: [{key: dedicated, value: shop, effect: NoSchedule}]
    containers: [{name: main, resources: {requests: {cpu: 100m, memory: 128Mi}}}]
  status: {phase: Running}
- apiVersion: v1
  kind: Pod
  metadata:
    name: metrics-x9n4c
    namespace: monitoring
    ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: metrics, controller: true}]
  spec:
    nodeName: shop-2
    tolerations: [{key: dedicated, value: shop, effect: NoSchedule}]
    containers: [{name: main, resources: {requests: {cpu: 100m, memory: 128Mi}}}]
  status: {phase: Running}
