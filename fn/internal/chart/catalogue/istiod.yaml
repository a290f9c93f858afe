- chart: istiod
  version: "1.30.3"
  pods:
  - component: istiod
    kind: Deployment
    when: ["!istiodRemote.enabled"]
    fields:
      nodeSelector: {from: [nodeSelector]}
      tolerations: {from: [tolerations], fixed: [{key: cni.istio.io/not-ready, operator: Exists}]}
      affinity: {from: [affinity]}
      topologySpreadConstraints: {from: [topologySpreadConstraints]}
      priorityClassName: {from: [global.priorityClassName]}
