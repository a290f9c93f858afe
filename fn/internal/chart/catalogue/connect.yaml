- chart: connect
  version: "2.4.1"
  defaults:
    connect: {create: true}
  pods:
  - component: connect
    kind: Deployment
    files: [templates/connect-deployment.yaml]
    when: [connect.create]
    fields:
      nodeSelector: {from: [connect.nodeSelector]}
      tolerations: {from: [connect.tolerations]}
      affinity: {from: [connect.affinity]}
      priorityClassName: {from: [connect.priorityClassName]}
  - component: operator
    kind: Deployment
    files: [templates/operator-deployment.yaml]
    when: [operator.create]
    fields:
      nodeSelector: {from: [operator.nodeSelector]}
      tolerations: {from: [operator.tolerations]}
      affinity: {from: [operator.affinity]}
      priorityClassName: {from: [operator.priorityClassName]}
