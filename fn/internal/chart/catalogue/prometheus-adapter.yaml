- chart: prometheus-adapter
  version: "5.3.0"
  pods:
  - component: metrics
    kind: Deployment
    fields:
      nodeSelector: {from: [nodeSelector]}
      tolerations: {from: [tolerations]}
      affinity: {from: [affinity]}
      topologySpreadConstraints: {from: [topologySpreadConstraints]}
      priorityClassName: {from: [priorityClassName]}
  - component: certmanager
    when: [certManager.enabled]
