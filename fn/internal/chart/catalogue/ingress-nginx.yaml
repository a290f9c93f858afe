- chart: ingress-nginx
  version: "4.15.1"
  defaults:
    controller: {nodeSelector: {kubernetes.io/os: linux}, kind: Deployment, admissionWebhooks: {enabled: true, patch: {enabled: true, nodeSelector: {kubernetes.io/os: linux}}}}
    defaultBackend: {nodeSelector: {kubernetes.io/os: linux}}
  pods:
  - component: controller
    kind: Deployment
    files: [templates/controller-deployment.yaml, templates/controller-daemonset.yaml]
    fields:
      nodeSelector: {from: [controller.nodeSelector]}
      tolerations: {from: [controller.tolerations]}
      affinity: {from: [controller.affinity]}
      topologySpreadConstraints: {from: [controller.topologySpreadConstraints]}
      priorityClassName: {from: [controller.priorityClassName]}
      runtimeClassName: {from: [controller.runtimeClassName]}
    cases:
    - when: ["controller.kind=DaemonSet"]
      kind: DaemonSet
  - component: admission-create
    kind: Job
    files: [templates/admission-webhooks/job-patch/job-createSecret.yaml]
    when: [controller.admissionWebhooks.enabled, controller.admissionWebhooks.patch.enabled, "!controller.admissionWebhooks.certManager.enabled"]
    fields:
      nodeSelector: {from: [controller.admissionWebhooks.patch.nodeSelector]}
      tolerations: {from: [controller.admissionWebhooks.patch.tolerations]}
      priorityClassName: {from: [controller.admissionWebhooks.patch.priorityClassName]}
      runtimeClassName: {from: [controller.admissionWebhooks.patch.runtimeClassName]}
  - component: admission-patch
    kind: Job
    files: [templates/admission-webhooks/job-patch/job-patchWebhook.yaml]
    when: [controller.admissionWebhooks.enabled, controller.admissionWebhooks.patch.enabled, "!controller.admissionWebhooks.certManager.enabled"]
    fields:
      nodeSelector: {from: [controller.admissionWebhooks.patch.nodeSelector]}
      tolerations: {from: [controller.admissionWebhooks.patch.tolerations]}
      priorityClassName: {from: [controller.admissionWebhooks.patch.priorityClassName]}
      runtimeClassName: {from: [controller.admissionWebhooks.patch.runtimeClassName]}
  - component: defaultbackend
    kind: Deployment
    files: [templates/default-backend-deployment.yaml]
    when: [defaultBackend.enabled]
    fields:
      nodeSelector: {from: [defaultBackend.nodeSelector]}
      tolerations: {from: [defaultBackend.tolerations]}
      affinity: {from: [defaultBackend.affinity]}
      topologySpreadConstraints: {from: [defaultBackend.topologySpreadConstraints]}
      priorityClassName: {from: [defaultBackend.priorityClassName]}
      runtimeClassName: {from: [defaultBackend.runtimeClassName]}
