- chart: node-feature-discovery
  version: "0.17.4"
  since: "0.10.0"
  before: "0.18.0"
  defaults:
    worker: {enable: true}
    master: {enable: true, tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/master, operator: Equal, value: ""}, {effect: NoSchedule, key: node-role.kubernetes.io/control-plane, operator: Equal, value: ""}], affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{preference: {matchExpressions: [{key: node-role.kubernetes.io/master, operator: In, values: [""]}]}, weight: 1}, {preference: {matchExpressions: [{key: node-role.kubernetes.io/control-plane, operator: In, values: [""]}]}, weight: 1}]}}}
    gc: {enable: true}
  pods:
  - component: worker
    kind: DaemonSet
    files: [templates/worker.yaml]
    when: [worker.enable]
    fields:
      nodeSelector: {from: [worker.nodeSelector]}
      tolerations: {from: [worker.tolerations]}
      affinity: {from: [worker.affinity]}
      priorityClassName: {from: [worker.priorityClassName, priorityClassName]}
  - component: master
    kind: Deployment
    files: [templates/master.yaml]
    when: [master.enable]
    fields:
      nodeSelector: {from: [master.nodeSelector]}
      tolerations: {from: [master.tolerations]}
      affinity: {from: [master.affinity]}
      priorityClassName: {from: [priorityClassName]}
  - component: gc
    kind: Deployment
    files: [templates/nfd-gc.yaml]
    when: [gc.enable]
    fields:
      nodeSelector: {from: [gc.nodeSelector]}
      tolerations: {from: [gc.tolerations]}
      affinity: {from: [gc.affinity]}
      priorityClassName: {from: [priorityClassName]}
  - component: prune
    kind: Job
    files: [templates/post-delete-job.yaml]
    fields:
      nodeSelector: {from: [master.nodeSelector]}
      tolerations: {from: [master.tolerations]}
      affinity: {from: [master.affinity]}
  - component: topology-updater
    kind: DaemonSet
    files: [templates/topologyupdater.yaml]
    when: [topologyUpdater.enable]
    hostPaths: ["/var/lib/kubelet/pod-resources/kubelet.sock"]
    fields:
      nodeSelector: {from: [topologyUpdater.nodeSelector]}
      tolerations: {from: [topologyUpdater.tolerations]}
      affinity: {from: [topologyUpdater.affinity]}
      priorityClassName: {from: [priorityClassName]}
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
    files: [templates/worker.yaml]
    when: [worker.enable]
    fields:
      nodeSelector: {from: [worker.nodeSelector]}
      tolerations: {from: [worker.tolerations]}
      affinity: {from: [worker.affinity]}
      priorityClassName: {from: [worker.priorityClassName, priorityClassName]}
  - component: master
    kind: Deployment
    files: [templates/master.yaml]
    when: [master.enable]
    fields:
      nodeSelector: {from: [master.nodeSelector]}
      tolerations: {from: [master.tolerations]}
      affinity: {from: [master.affinity]}
      priorityClassName: {from: [priorityClassName]}
  - component: gc
    kind: Deployment
    files: [templates/nfd-gc.yaml]
    when: [gc.enable]
    fields:
      nodeSelector: {from: [gc.nodeSelector]}
      tolerations: {from: [gc.tolerations]}
      affinity: {from: [gc.affinity]}
      priorityClassName: {from: [priorityClassName]}
  - component: prune
    kind: Job
    files: [templates/post-delete-job.yaml]
    when: [postDeleteCleanup]
    fields:
      nodeSelector: {from: [master.nodeSelector]}
      tolerations: {from: [master.tolerations]}
      affinity: {from: [master.affinity]}
  - component: topology-updater
    kind: DaemonSet
    files: [templates/topologyupdater.yaml]
    when: [topologyUpdater.enable]
    hostPaths: ["/var/lib/kubelet/pod-resources/kubelet.sock"]
    fields:
      nodeSelector: {from: [topologyUpdater.nodeSelector]}
      tolerations: {from: [topologyUpdater.tolerations]}
      affinity: {from: [topologyUpdater.affinity]}
      priorityClassName: {from: [priorityClassName]}
