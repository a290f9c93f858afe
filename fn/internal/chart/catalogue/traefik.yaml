- chart: traefik
  version: "41.3.0"
  defaults:
    deployment: {enabled: true, kind: Deployment}
  pods:
  - component: traefik
    kind: Deployment
    files: [templates/deployment.yaml, templates/daemonset.yaml]
    when: [deployment.enabled]
    fields:
      nodeSelector: {from: [nodeSelector]}
      tolerations: {from: [tolerations]}
      affinity: {from: [affinity]}
      topologySpreadConstraints: {from: [topologySpreadConstraints]}
      priorityClassName: {from: [priorityClassName]}
      runtimeClassName: {from: [deployment.runtimeClassName]}
    cases:
    - when: ["deployment.kind=DaemonSet"]
      kind: DaemonSet
