- chart: aws-ebs-csi-driver
  version: "2.64.0"
  defaults:
    node: {enableWindows: true, affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: eks.amazonaws.com/compute-type, operator: NotIn, values: [fargate, auto, hybrid]}]}]}}}, tolerateAllTaints: true, tolerations: [{effect: NoExecute, operator: Exists, tolerationSeconds: 300}], enableLinux: true}
    controller: {tolerations: [{key: CriticalAddonsOnly, operator: Exists}, {effect: NoExecute, operator: Exists, tolerationSeconds: 300}], affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{preference: {matchExpressions: [{key: eks.amazonaws.com/compute-type, operator: NotIn, values: [fargate, auto, hybrid]}]}, weight: 1}]}, podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{podAffinityTerm: {labelSelector: {matchExpressions: [{key: app, operator: In, values: [ebs-csi-controller]}]}, topologyKey: kubernetes.io/hostname}, weight: 100}]}}, priorityClassName: system-cluster-critical}
  pods:
  - component: ebs-csi-node-windows
    kind: DaemonSet
    files: [templates/node-windows.yaml]
    when: [node.enableWindows]
    fields:
      nodeSelector: {from: [node.nodeSelector], fixed: {kubernetes.io/os: windows}}
      tolerations: {fixed: [{operator: Exists}]}
      affinity: {from: [node.affinity]}
      priorityClassName: {from: [node.priorityClassName], implied: system-node-critical}
    cases:
    - when: ["!node.tolerateAllTaints"]
      fields:
        tolerations: {from: [node.tolerations], fixed: [{key: ebs.csi.aws.com/agent-not-ready, operator: Exists}, {key: ToBeDeletedByClusterAutoscaler, operator: Exists}, {key: karpenter.sh/disrupted, operator: Exists}, {key: karpenter.sh/disruption, operator: Exists}]}
  - component: ebs-csi-node
    kind: DaemonSet
    files: [templates/node.yaml]
    when: [node.enableLinux]
    hostPaths: ["/var/lib/kubelet"]
    fields:
      nodeSelector: {from: [node.nodeSelector], fixed: {kubernetes.io/os: linux}}
      tolerations: {fixed: [{operator: Exists}]}
      affinity: {from: [node.affinity]}
      priorityClassName: {from: [node.priorityClassName], implied: system-node-critical}
    cases:
    - when: ["!node.tolerateAllTaints"]
      fields:
        tolerations: {from: [node.tolerations], fixed: [{key: ebs.csi.aws.com/agent-not-ready, operator: Exists}, {key: ToBeDeletedByClusterAutoscaler, operator: Exists}, {key: karpenter.sh/disrupted, operator: Exists}, {key: karpenter.sh/disruption, operator: Exists}]}
  - component: ebs-csi-controller
    kind: Deployment
    files: [templates/controller.yaml]
    when: ["!nodeComponentOnly"]
    fields:
      nodeSelector: {from: [controller.nodeSelector], fixed: {kubernetes.io/os: linux}}
      tolerations: {from: [controller.tolerations]}
      affinity: {from: [controller.affinity]}
      topologySpreadConstraints: {from: [controller.topologySpreadConstraints], opaque: true}
      priorityClassName: {from: [controller.priorityClassName]}
  - each: additionalDaemonSets
