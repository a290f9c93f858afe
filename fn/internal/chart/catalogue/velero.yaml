- chart: velero
  version: "12.1.0"
  defaults:
    upgradeCRDs: true
  pods:
  - component: velero
    kind: Deployment
    files: [templates/deployment.yaml]
    fields:
      nodeSelector: {from: [nodeSelector]}
      tolerations: {from: [tolerations]}
      affinity: {from: [affinity]}
      priorityClassName: {from: [priorityClassName]}
      runtimeClassName: {from: [runtimeClassName]}
  - component: upgrade-crds
    kind: Job
    files: [templates/upgrade-crds/upgrade-crds.yaml]
    when: [upgradeCRDs]
    fields:
      nodeSelector: {from: [nodeSelector]}
      tolerations: {from: [tolerations]}
      affinity: {from: [affinity]}
  - component: cleanup-crds
    kind: Job
    files: [templates/cleanup-crds.yaml]
    when: [cleanUpCRDs]
    fields:
      nodeSelector: {from: [nodeSelector]}
      tolerations: {from: [tolerations]}
      affinity: {from: [affinity]}
  - component: node-agent
    kind: DaemonSet
    files: [templates/node-agent-daemonset.yaml]
    when: [deployNodeAgent]
    hostPaths: ["/var/lib/kubelet/pods", "/var/lib/kubelet/plugins"]
    fields:
      nodeSelector: {from: [nodeAgent.nodeSelector]}
      tolerations: {from: [nodeAgent.tolerations]}
      affinity: {from: [nodeAgent.affinity]}
      priorityClassName: {from: [nodeAgent.priorityClassName]}
      runtimeClassName: {from: [nodeAgent.runtimeClassName]}
  - component: label-namespace-labelnamespace
    kind: Job
    files: [templates/label-namespace/labelnamespace.yaml]
    when: [namespace.labels]
