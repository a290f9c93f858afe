- chart: prometheus-node-exporter
  version: "4.56.1"
  defaults:
    nodeSelector: {kubernetes.io/os: linux}
    tolerations: [{effect: NoSchedule, operator: Exists}]
  pods:
  - component: prometheus-node-exporter
    kind: DaemonSet
    files: [templates/daemonset.yaml]
    fields:
      nodeSelector: {from: [nodeSelector]}
      tolerations: {from: [tolerations]}
      affinity: {from: [affinity], implied: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: eks.amazonaws.com/compute-type, operator: NotIn, values: [fargate]}, {key: type, operator: NotIn, values: [virtual-kubelet]}]}]}}}}
      priorityClassName: {from: [priorityClassName]}
