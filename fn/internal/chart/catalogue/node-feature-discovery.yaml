- chart: node-feature-discovery
  version: "0.19.0"
  defaults:
    worker: {enable: true}
    master: {enable: true, tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/control-plane, operator: Equal, value: ""}], affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{preference: {matchExpressions: [{key: node-role.kubernetes.io/control-plane, operator: In, values: [""]}]}, weight: 1}]}}}
    gc: {enable: true}
    postDeleteCleanup: true
  pods:
  - component: worker
    kind: DaemonSet
    when: [worker.enable]
    fields:
      nodeSelector: {from: [worker.nodeSelector]}
      tolerations: {from: [worker.tolerations]}
      affinity: {from: [worker.affinity]}
      priorityClassName: {from: [worker.priorityClassName, priorityClassName]}
  - component: master
    kind: Deployment
    when: [master.enable]
    fields:
      nodeSelector: {from: [master.nodeSelector]}
      tolerations: {from: [master.tolerations]}
      affinity: {from: [master.affinity]}
      priorityClassName: {from: [priorityClassName]}
  - component: gc
    kind: Deployment
    when: [gc.enable]
    fields:
      nodeSelector: {from: [gc.nodeSelector]}
      tolerations: {from: [gc.tolerations]}
      affinity: {from: [gc.affinity]}
      priorityClassName: {from: [priorityClassName]}
  - component: prune
    kind: Job
    when: [postDeleteCleanup]
    fields:
      nodeSelector: {from: [master.nodeSelector]}
      tolerations: {from: [master.tolerations]}
      affinity: {from: [master.affinity]}
  - component: topology-updater
    kind: DaemonSet
    when: [topologyUpdater.enable]
    fields:
      nodeSelector: {from: [topologyUpdater.nodeSelector]}
      tolerations: {from: [topologyUpdater.tolerations]}
      affinity: {from: [topologyUpdater.affinity]}
      priorityClassName: {from: [priorityClassName]}
