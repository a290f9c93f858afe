- chart: silence-operator
  version: "0.21.0"
  pods:
  - component: silence-operator
    kind: Deployment
    files: [templates/deployment.yaml]
    fields:
      nodeSelector: {from: [nodeSelector]}
      tolerations: {from: [tolerations]}
      affinity: {from: [affinity]}
      priorityClassName: {from: [priorityClassName]}
    cases:
    - when: [nodeAffinity]
      fields:
        affinity: {from: [affinity], opaque: true}
