- chart: aws-load-balancer-controller
  version: "3.5.0"
  defaults:
    priorityClassName: system-cluster-critical
    configureDefaultAffinity: true
  pods:
  - component: aws-load-balancer-controller
    kind: Deployment
    files: [templates/deployment.yaml]
    fields:
      nodeSelector: {from: [nodeSelector]}
      tolerations: {from: [tolerations]}
      affinity: {from: [affinity], implied: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, podAffinityTerm: {labelSelector: {matchExpressions: [{key: app.kubernetes.io/name, operator: In, values: [aws-load-balancer-controller]}]}, topologyKey: kubernetes.io/hostname}}]}}}
      topologySpreadConstraints: {from: [topologySpreadConstraints]}
      priorityClassName: {from: [priorityClassName]}
    cases:
    - when: ["!configureDefaultAffinity"]
      fields:
        affinity: {from: [affinity]}
    - when: [nameOverride]
      fields:
        affinity: {from: [affinity], computed: true}
