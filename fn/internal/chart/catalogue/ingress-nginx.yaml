- chart: ingress-nginx
  version: "4.15.1"
  defaults:
    controller: {nodeSelector: {kubernetes.io/os: linux}, admissionWebhooks: {enabled: true, patch: {enabled: true, nodeSelector: {kubernetes.io/os: linux}}}, kind: Deployment}
    defaultBackend: {nodeSelector: {kubernetes.io/os: linux}}
  pods:
  - component: controller
    kind: Deployment
    fields:
      nodeSelector: {from: [controller.nodeSelector]}
      tolerations: {from: [controller.tolerations]}
      affinity: {from: [controller.affinity]}
      topologySpreadConstraints: {from: [controller.topologySpreadConstraints]}
      priorityClassName: {from: [controller.priorityClassName]}
      runtimeClassName: {from: [controller.runtimeClassName]}
  - component: admission-create
    kind: Job
    when: [controller.admissionWebhooks.enabled, controller.admissionWebhooks.patch.enabled, "!controller.admissionWebhooks.certManager.enabled"]
    fields:
      nodeSelector: {from: [controller.admissionWebhooks.patch.nodeSelector]}
      tolerations: {from: [controller.admissionWebhooks.patch.tolerations]}
      priorityClassName: {from: [controller.admissionWebhooks.patch.priorityClassName]}
      runtimeClassName: {from: [controller.admissionWebhooks.patch.runtimeClassName]}
  - component: admission-patch
    kind: Job
    when: [controller.admissionWebhooks.enabled, controller.admissionWebhooks.patch.enabled, "!controller.admissionWebhooks.certManager.enabled"]
    fields:
      nodeSelector: {from: [controller.admissionWebhooks.patch.nodeSelector]}
      tolerations: {from: [controller.admissionWebhooks.patch.tolerations]}
      priorityClassName: {from: [controller.admissionWebhooks.patch.priorityClassName]}
      runtimeClassName: {from: [controller.admissionWebhooks.patch.runtimeClassName]}
  - component: defaultbackend
    kind: Deployment
    when: [defaultBackend.enabled]
    fields:
      nodeSelector: {from: [defaultBackend.nodeSelector]}
      tolerations: {from: [defaultBackend.tolerations]}
      affinity: {from: [defaultBackend.affinity]}
      topologySpreadConstraints: {from: [defaultBackend.topologySpreadConstraints]}
      priorityClassName: {from: [defaultBackend.priorityClassName]}
      runtimeClassName: {from: [defaultBackend.runtimeClassName]}
  - component: controller-daemonset
    kind: DaemonSet
    fields:
      nodeSelector: {from: [controller.nodeSelector]}
      tolerations: {from: [controller.tolerations]}
      affinity: {from: [controller.affinity]}
      topologySpreadConstraints: {from: [controller.topologySpreadConstraints]}
      priorityClassName: {from: [controller.priorityClassName]}
      runtimeClassName: {from: [controller.runtimeClassName]}
    cases:
    - when: ["controller.kind!=DaemonSet"]
      kind: Deployment
  - component: admission-webhooks-cert-manager
    when: [controller.admissionWebhooks.certManager.enabled, controller.admissionWebhooks.certManager.issuerRef]
