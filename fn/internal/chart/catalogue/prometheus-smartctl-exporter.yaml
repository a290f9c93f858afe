- chart: prometheus-smartctl-exporter
  version: "0.17.1"
  defaults:
    tolerations: [{effect: NoSchedule, operator: Exists}]
  pods:
  - component: prometheus-smartctl-exporter
    kind: DaemonSet
    files: [templates/daemonset.yaml]
    fields:
      nodeSelector: {from: [nodeSelector]}
      tolerations: {from: [tolerations]}
      affinity: {from: [affinity]}
      priorityClassName: {from: [priorityClassName]}
    cases:
    - when: [extraArgs]
      fields:
        nodeSelector: {from: [nodeSelector], opaque: true}
        tolerations: {from: [tolerations], opaque: true}
        affinity: {from: [affinity], opaque: true}
        priorityClassName: {from: [priorityClassName], opaque: true}
    - when: [image.pullSecrets]
      fields:
        nodeSelector: {from: [nodeSelector], opaque: true}
        tolerations: {from: [tolerations], opaque: true}
        affinity: {from: [affinity], opaque: true}
        priorityClassName: {from: [priorityClassName], opaque: true}
