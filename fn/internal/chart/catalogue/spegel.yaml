- chart: spegel
  version: "0.7.4"
  defaults:
    nodeSelector: {kubernetes.io/os: linux}
    tolerations: [{key: CriticalAddonsOnly, operator: Exists}, {effect: NoExecute, operator: Exists}, {effect: NoSchedule, operator: Exists}]
    priorityClassName: system-node-critical
    spegel: {containerdMirrorAdd: true}
  pods:
  - component: spegel
    kind: DaemonSet
    files: [templates/daemonset.yaml]
    fields:
      nodeSelector: {from: [nodeSelector]}
      tolerations: {from: [tolerations]}
      affinity: {from: [affinity]}
      priorityClassName: {from: [priorityClassName]}
  - component: cleanup
    kind: DaemonSet
    files: [templates/post-delete-hook.yaml]
    when: [spegel.containerdMirrorAdd]
    fields:
      tolerations: {from: [tolerations]}
      priorityClassName: {from: [priorityClassName]}
  - component: cleanup-wait
    kind: Pod
    files: [templates/post-delete-hook.yaml]
    when: [spegel.containerdMirrorAdd]
