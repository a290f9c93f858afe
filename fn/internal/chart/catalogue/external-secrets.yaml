- chart: external-secrets
  version: "0.9.13"
  before: "0.9.14"
  defaults:
    certController: {create: true}
    createOperator: true
    webhook: {create: true}
  pods:
  - component: cert-controller
    kind: Deployment
    files: [templates/cert-controller-deployment.yaml]
    when: [certController.create, "!webhook.certManager.enabled"]
    fields:
      nodeSelector: {from: [certController.nodeSelector]}
      tolerations: {from: [certController.tolerations]}
      affinity: {from: [certController.affinity]}
      topologySpreadConstraints: {from: [certController.topologySpreadConstraints]}
      priorityClassName: {from: [certController.priorityClassName]}
  - component: external-secrets
    kind: Deployment
    files: [templates/deployment.yaml]
    when: [createOperator]
    fields:
      nodeSelector: {from: [nodeSelector]}
      tolerations: {from: [tolerations]}
      affinity: {from: [affinity]}
      topologySpreadConstraints: {from: [topologySpreadConstraints]}
      priorityClassName: {from: [priorityClassName]}
  - component: webhook
    kind: Deployment
    files: [templates/webhook-deployment.yaml]
    when: [webhook.create]
    fields:
      nodeSelector: {from: [webhook.nodeSelector]}
      tolerations: {from: [webhook.tolerations]}
      affinity: {from: [webhook.affinity]}
      topologySpreadConstraints: {from: [webhook.topologySpreadConstraints]}
      priorityClassName: {from: [webhook.priorityClassName]}
- chart: external-secrets
  version: "2.9.0"
  since: "0.9.14"
  defaults:
    certController: {create: true}
    createOperator: true
    webhook: {create: true}
  pods:
  - component: cert-controller
    kind: Deployment
    files: [templates/cert-controller-deployment.yaml]
    when: [certController.create, "!webhook.certManager.enabled"]
    fields:
      nodeSelector: {from: [certController.nodeSelector, global.nodeSelector]}
      tolerations: {from: [certController.tolerations, global.tolerations]}
      affinity: {from: [certController.affinity, global.affinity]}
      topologySpreadConstraints: {from: [certController.topologySpreadConstraints, global.topologySpreadConstraints]}
      priorityClassName: {from: [certController.priorityClassName]}
      schedulerName: {from: [certController.schedulerName]}
      runtimeClassName: {from: [certController.runtimeClassName]}
  - component: external-secrets
    kind: Deployment
    files: [templates/deployment.yaml]
    when: [createOperator]
    fields:
      nodeSelector: {from: [nodeSelector, global.nodeSelector]}
      tolerations: {from: [tolerations, global.tolerations]}
      affinity: {from: [affinity, global.affinity]}
      topologySpreadConstraints: {from: [topologySpreadConstraints, global.topologySpreadConstraints]}
      priorityClassName: {from: [priorityClassName]}
      schedulerName: {from: [schedulerName]}
      runtimeClassName: {from: [runtimeClassName]}
  - component: webhook
    kind: Deployment
    files: [templates/webhook-deployment.yaml]
    when: [webhook.create]
    fields:
      nodeSelector: {from: [webhook.nodeSelector, global.nodeSelector]}
      tolerations: {from: [webhook.tolerations, global.tolerations]}
      affinity: {from: [webhook.affinity, global.affinity]}
      topologySpreadConstraints: {from: [webhook.topologySpreadConstraints, global.topologySpreadConstraints]}
      priorityClassName: {from: [webhook.priorityClassName]}
      schedulerName: {from: [webhook.schedulerName]}
      runtimeClassName: {from: [webhook.runtimeClassName]}
  - component: bitwarden-sdk-server
    kind: Deployment
    files: [charts/bitwarden-sdk-server/templates/deployment.yaml]
    when: [bitwarden-sdk-server.enabled]
    fields:
      nodeSelector: {from: [bitwarden-sdk-server.nodeSelector]}
      tolerations: {from: [bitwarden-sdk-server.tolerations]}
      affinity: {from: [bitwarden-sdk-server.affinity]}
