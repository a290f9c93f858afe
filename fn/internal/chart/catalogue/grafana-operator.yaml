- chart: grafana-operator
  version: "5.24.0"
  pods:
  - component: operator
    kind: Deployment
    fields:
      nodeSelector: {from: [nodeSelector]}
      tolerations: {from: [tolerations]}
      affinity: {from: [affinity]}
      priorityClassName: {from: [priorityClassName]}
