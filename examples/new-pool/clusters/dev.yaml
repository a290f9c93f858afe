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
  kind: Pod
  metadata:
    name: api-6d4b7c9f8-b7x2k
    namespace: shop
    labels: {pod-template-hash: 6d4b7c9f8}
    ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: api-6d4b7c9f8, controller: true}]
  spec:
    nodeName: general-1
    containers: [{name: main, resources: {requests: {cpu: 1500m, memory: 2Gi}}}]
  status: {phase: Running}
