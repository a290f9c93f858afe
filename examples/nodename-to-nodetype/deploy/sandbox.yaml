apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata:
  name: sandbox
handler: runsc
scheduling:
  nodeSelector:
    nodename: caas_worker1
