- chart: snapshot-controller
  version: "5.2.0"
  since: "1.0.0"
  defaults:
    controller: {enabled: true}
  pods:
  - component: snapshot-controller
    kind: Deployment
    files: [templates/deployment_controller.yaml]
    when: [controller.enabled]
    fields:
      nodeSelector: {from: [controller.nodeSelector]}
      tolerations: {from: [controller.tolerations]}
      affinity: {from: [controller.affinity]}
      topologySpreadConstraints: {from: [controller.topologySpreadConstraints]}
      priorityClassName: {from: [controller.priorityClassName]}
  - component: conversion-webhook
    kind: Deployment
    files: [templates/deployment_webhook.yaml]
    when: [webhook.enabled]
    fields:
      nodeSelector: {from: [webhook.nodeSelector]}
      tolerations: {from: [webhook.tolerations]}
      affinity: {from: [webhook.affinity]}
      topologySpreadConstraints: {from: [webhook.topologySpreadConstraints]}
      priorityClassName: {from: [webhook.priorityClassName]}
