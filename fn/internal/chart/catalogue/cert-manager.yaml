- chart: cert-manager
  version: "1.21.1"
  defaults:
    cainjector: {enabled: true, nodeSelector: {kubernetes.io/os: linux}}
    nodeSelector: {kubernetes.io/os: linux}
    webhook: {nodeSelector: {kubernetes.io/os: linux}}
    startupapicheck: {enabled: true, nodeSelector: {kubernetes.io/os: linux}}
  pods:
  - component: cainjector
    kind: Deployment
    files: [templates/cainjector-deployment.yaml]
    when: [cainjector.enabled]
    fields:
      nodeSelector: {from: [cainjector.nodeSelector]}
      tolerations: {from: [cainjector.tolerations]}
      affinity: {from: [cainjector.affinity]}
      topologySpreadConstraints: {from: [cainjector.topologySpreadConstraints]}
      priorityClassName: {from: [global.priorityClassName]}
      runtimeClassName: {from: [cainjector.runtimeClassName, global.runtimeClassName]}
    cases:
    - when: [global.nodeSelector]
      fields:
        nodeSelector: {from: [cainjector.nodeSelector], opaque: true}
  - component: controller
    kind: Deployment
    files: [templates/deployment.yaml]
    fields:
      nodeSelector: {from: [nodeSelector]}
      tolerations: {from: [tolerations]}
      affinity: {from: [affinity]}
      topologySpreadConstraints: {from: [topologySpreadConstraints]}
      priorityClassName: {from: [global.priorityClassName]}
      runtimeClassName: {from: [runtimeClassName, global.runtimeClassName]}
    cases:
    - when: [global.nodeSelector]
      fields:
        nodeSelector: {from: [nodeSelector], opaque: true}
  - component: webhook
    kind: Deployment
    files: [templates/webhook-deployment.yaml]
    fields:
      nodeSelector: {from: [webhook.nodeSelector]}
      tolerations: {from: [webhook.tolerations]}
      affinity: {from: [webhook.affinity]}
      topologySpreadConstraints: {from: [webhook.topologySpreadConstraints]}
      priorityClassName: {from: [global.priorityClassName]}
      runtimeClassName: {from: [webhook.runtimeClassName, global.runtimeClassName]}
    cases:
    - when: [global.nodeSelector]
      fields:
        nodeSelector: {from: [webhook.nodeSelector], opaque: true}
  - component: startupapicheck
    kind: Job
    files: [templates/startupapicheck-job.yaml]
    when: [startupapicheck.enabled]
    fields:
      nodeSelector: {from: [startupapicheck.nodeSelector]}
      tolerations: {from: [startupapicheck.tolerations]}
      affinity: {from: [startupapicheck.affinity]}
      priorityClassName: {from: [global.priorityClassName]}
      runtimeClassName: {from: [startupapicheck.runtimeClassName, global.runtimeClassName]}
    cases:
    - when: [global.nodeSelector]
      fields:
        nodeSelector: {from: [startupapicheck.nodeSelector], opaque: true}
