- chart: rook-ceph
  version: "1.17.9"
  before: "1.18.0"
  pods:
  - component: operator
    kind: Deployment
    files: [templates/deployment.yaml]
    fields:
      nodeSelector: {from: [nodeSelector]}
      tolerations: {from: [tolerations], fixed: [{effect: NoExecute, key: node.kubernetes.io/unreachable, operator: Exists, tolerationSeconds: 5}]}
      priorityClassName: {from: [priorityClassName]}
- chart: rook-ceph
  version: "1.20.6"
  since: "1.18.0"
  defaults:
    csi: {installCsiOperator: true}
  pods:
  - component: ceph-csi-controller-manager
    kind: Deployment
    files: [charts/ceph-csi-operator/templates/deployment.yaml]
    when: [csi.installCsiOperator]
    fields:
      nodeSelector: {from: [ceph-csi-operator.controllerManager.nodeSelector]}
      tolerations: {from: [ceph-csi-operator.controllerManager.tolerations]}
      topologySpreadConstraints: {from: [ceph-csi-operator.controllerManager.topologySpreadConstraints]}
      priorityClassName: {from: [ceph-csi-operator.controllerManager.priorityClassName]}
  - component: operator
    kind: Deployment
    files: [templates/deployment.yaml]
    fields:
      nodeSelector: {from: [nodeSelector]}
      tolerations: {from: [tolerations], fixed: [{effect: NoExecute, key: node.kubernetes.io/unreachable, operator: Exists, tolerationSeconds: 5}]}
      priorityClassName: {from: [priorityClassName]}
