- chart: local-static-provisioner
  version: "2.9.0"
  pods:
  - component: local-static-provisioner
    kind: DaemonSet
    files: [templates/daemonset_linux.yaml]
    fields:
      nodeSelector: {from: [nodeSelector], fixed: {kubernetes.io/os: linux}}
      tolerations: {from: [tolerations]}
      affinity: {from: [affinity]}
      priorityClassName: {from: [priorityClassName]}
    cases:
    - when: [removeNodeNotReadyTaint]
      fields:
        tolerations: {from: [tolerations], fixed: [{key: sig-storage-local-static-provisioner/agent-not-ready, operator: Exists}]}
  - component: win
    kind: DaemonSet
    files: [templates/daemonset_windows.yaml]
    when: [enableWindows]
    fields:
      nodeSelector: {fixed: {kubernetes.io/os: windows}}
      tolerations: {from: [tolerations], fixed: [{operator: Exists}]}
      affinity: {from: [affinity]}
      priorityClassName: {from: [priorityClassName]}
    cases:
    - when: [nodeSelectorWindows]
      fields:
        nodeSelector: {opaque: true}
