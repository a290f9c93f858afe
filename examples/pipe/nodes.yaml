apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Node
  metadata:
    name: w1
    labels: {nodename: caas_worker1, nodetype: caas_worker}
- apiVersion: v1
  kind: Node
  metadata:
    name: w2
    labels: {nodename: caas_worker2, nodetype: caas_worker}
