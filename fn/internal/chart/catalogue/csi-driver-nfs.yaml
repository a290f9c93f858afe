- chart: csi-driver-nfs
  version: "4.9.0"
  before: "4.10.0"
  defaults:
    node: {tolerations: [{operator: Exists}], priorityClassName: system-cluster-critical}
    controller: {tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/master, operator: Exists}, {effect: NoSchedule, key: node-role.kubernetes.io/controlplane, operator: Exists}, {effect: NoSchedule, key: node-role.kubernetes.io/control-plane, operator: Exists}], priorityClassName: system-cluster-critical}
    externalSnapshotter: {priorityClassName: system-cluster-critical}
  pods:
  - component: csi-nfs-node
    kind: DaemonSet
    files: [templates/csi-nfs-node.yaml]
    hostPaths: ["/var/lib/kubelet/pods"]
    fields:
      nodeSelector: {from: [node.nodeSelector], fixed: {kubernetes.io/os: linux}}
      tolerations: {from: [node.tolerations]}
      affinity: {from: [node.affinity]}
      priorityClassName: {from: [node.priorityClassName]}
  - component: csi-nfs-controller
    kind: Deployment
    files: [templates/csi-nfs-controller.yaml]
    fields:
      nodeSelector: {from: [controller.nodeSelector], fixed: {kubernetes.io/os: linux}}
      tolerations: {from: [controller.tolerations]}
      affinity: {from: [controller.affinity]}
      priorityClassName: {from: [controller.priorityClassName]}
    cases:
    - when: [controller.runOnMaster]
      fields:
        nodeSelector: {from: [controller.nodeSelector], fixed: {kubernetes.io/os: linux, node-role.kubernetes.io/master: ""}}
    - when: [controller.runOnControlPlane]
      fields:
        nodeSelector: {from: [controller.nodeSelector], fixed: {kubernetes.io/os: linux, node-role.kubernetes.io/control-plane: ""}}
  - component: snapshot-controller
    kind: Deployment
    files: [templates/csi-snapshot-controller.yaml]
    when: [externalSnapshotter.enabled]
    fields:
      nodeSelector: {fixed: {kubernetes.io/os: linux}}
      tolerations: {from: [controller.tolerations]}
      priorityClassName: {from: [externalSnapshotter.priorityClassName]}
- chart: csi-driver-nfs
  version: "4.13.4"
  since: "4.10.0"
  defaults:
    node: {tolerations: [{operator: Exists}], priorityClassName: system-cluster-critical}
    controller: {tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/master, operator: Exists}, {effect: NoSchedule, key: node-role.kubernetes.io/controlplane, operator: Exists}, {effect: NoSchedule, key: node-role.kubernetes.io/control-plane, operator: Exists}, {effect: NoSchedule, key: CriticalAddonsOnly, operator: Exists}], priorityClassName: system-cluster-critical}
    externalSnapshotter: {priorityClassName: system-cluster-critical}
  pods:
  - component: csi-nfs-node
    kind: DaemonSet
    files: [templates/csi-nfs-node.yaml]
    hostPaths: ["/var/lib/kubelet/pods"]
    fields:
      nodeSelector: {from: [node.nodeSelector], fixed: {kubernetes.io/os: linux}}
      tolerations: {from: [node.tolerations]}
      affinity: {from: [node.affinity]}
      priorityClassName: {from: [node.priorityClassName]}
  - component: csi-nfs-controller
    kind: Deployment
    files: [templates/csi-nfs-controller.yaml]
    fields:
      nodeSelector: {from: [controller.nodeSelector], fixed: {kubernetes.io/os: linux}}
      tolerations: {from: [controller.tolerations]}
      affinity: {from: [controller.affinity]}
      priorityClassName: {from: [controller.priorityClassName]}
    cases:
    - when: [controller.runOnControlPlane]
      fields:
        affinity: {from: [controller.affinity], implied: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: node-role.kubernetes.io/control-plane, operator: Exists}]}]}}}}
    - when: [controller.runOnMaster]
      fields:
        affinity: {from: [controller.affinity], implied: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: node-role.kubernetes.io/master, operator: Exists}]}]}}}}
  - component: snapshot-controller
    kind: Deployment
    files: [templates/csi-snapshot-controller.yaml]
    when: [externalSnapshotter.enabled]
    fields:
      nodeSelector: {fixed: {kubernetes.io/os: linux}}
      tolerations: {from: [controller.tolerations]}
      affinity: {from: [controller.affinity]}
      priorityClassName: {from: [externalSnapshotter.priorityClassName]}
    cases:
    - when: [controller.runOnControlPlane]
      fields:
        affinity: {from: [controller.affinity], implied: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: node-role.kubernetes.io/control-plane, operator: Exists}]}]}}}}
    - when: [controller.runOnMaster]
      fields:
        affinity: {from: [controller.affinity], implied: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: node-role.kubernetes.io/master, operator: Exists}]}]}}}}
