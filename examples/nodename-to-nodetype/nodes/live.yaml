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
      nodetype: caas_worker
- apiVersion: v1
  kind: Node
  metadata:
    name: w2
    labels:
      kubernetes.io/hostname: w2
      nodename: caas_worker2
      nodetype: caas_worker
- apiVersion: v1
  kind: Pod
  metadata:
    name: db-0
    namespace: default
    labels: {app: db}
    ownerReferences:
    - {apiVersion: apps/v1, kind: StatefulSet, name: db, controller: true}
  spec:
    nodeName: w2
    nodeSelector:
      kubernetes.io/hostname: w2
    containers:
    - name: db
      image: example.com/db:16
  status:
    phase: Running
- apiVersion: v1
  kind: Pod
  metadata:
    name: web-6d4b7c9f8-x2x7q
    namespace: default
    labels: {app: web, pod-template-hash: 6d4b7c9f8}
    ownerReferences:
    - {apiVersion: apps/v1, kind: ReplicaSet, name: web-6d4b7c9f8, controller: true}
  spec:
    nodeName: w1
    nodeSelector:
      nodetype: caas_worker
    containers:
    - name: web
      image: example.com/web:1.4
  status:
    phase: Running
- apiVersion: v1
  kind: Pod
  metadata:
    name: reports-58f7c6d94b-k8w2n
    namespace: finance
    labels: {app: reports, pod-template-hash: 58f7c6d94b}
    ownerReferences:
    - {apiVersion: apps/v1, kind: ReplicaSet, name: reports-58f7c6d94b, controller: true}
  spec:
    nodeName: w1
    nodeSelector:
      nodename: caas_worker1
    containers:
    - name: reports
      image: example.com/reports:2.0
  status:
    phase: Running
