- chart: descheduler
  version: "0.36.0"
  defaults:
    priorityClassName: system-cluster-critical
    kind: CronJob
  pods:
  - component: descheduler
    kind: CronJob
    files: [templates/cronjob.yaml, templates/deployment.yaml]
    fields:
      nodeSelector: {from: [nodeSelector]}
      tolerations: {from: [tolerations]}
      affinity: {from: [affinity]}
      topologySpreadConstraints: {from: [topologySpreadConstraints]}
      priorityClassName: {from: [priorityClassName]}
    cases:
    - when: ["kind=Deployment"]
      kind: Deployment
