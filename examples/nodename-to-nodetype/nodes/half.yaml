apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Node
  metadata:
    name: w1
    labels:
      kubernetes.io/hostname: w1
      nodename: caas_worker1
- apiVersion: v1
  kind: Node
  metadata:
    name: w2
    labels:
      kubernetes.io/hostname: w2
      nodename: caas_worker2
      nodetype: caas_worker
