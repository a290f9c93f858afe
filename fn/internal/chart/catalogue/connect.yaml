- chart: connect
  version: "2.4.1"
  defaults:
    connect: {create: true}
  pods:
  - component: onepassword-connect
    kind: Deployment
    when: [connect.create]
    fields:
      nodeSelector: {from: [connect.nodeSelector]}
      tolerations: {from: [connect.tolerations]}
      affinity: {from: [connect.affinity]}
      priorityClassName: {from: [connect.priorityClassName]}
  - component: onepassword-connect-operator
    kind: Deployment
    when: [operator.create]
    fields:
      nodeSelector: {from: [operator.nodeSelector]}
      tolerations: {from: [operator.tolerations]}
      affinity: {from: [operator.affinity]}
      priorityClassName: {from: [operator.priorityClassName]}
