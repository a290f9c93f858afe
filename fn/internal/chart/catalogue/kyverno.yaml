- chart: kyverno
  version: "3.9.0"
  defaults:
    global: {nodeSelector: {kubernetes.io/os: linux}}
    backgroundController: {enabled: true}
    cleanupController: {enabled: true}
    reportsController: {enabled: true}
    crds: {migration: {enabled: true}}
    webhooksCleanup: {enabled: true}
    reports-server: {priorityClassName: system-cluster-critical, postgresql: {enabled: true, architecture: standalone}, apiServicesManagement: {enabled: true}}
  pods:
  - component: admission-controller
    kind: Deployment
    when: ["!global.templating.debug"]
    fields:
      nodeSelector: {from: [admissionController.nodeSelector, global.nodeSelector]}
      tolerations: {from: [admissionController.tolerations, global.tolerations]}
      podAffinity: {from: [admissionController.podAffinity]}
      podAntiAffinity: {opaque: true}
      topologySpreadConstraints: {from: [admissionController.topologySpreadConstraints]}
      priorityClassName: {from: [admissionController.priorityClassName, global.priorityClassName]}
    cases:
    - when: [admissionController.nodeAffinity]
      fields:
        podAffinity: {from: [admissionController.podAffinity], opaque: true}
        podAntiAffinity: {opaque: true}
  - component: background-controller
    kind: Deployment
    when: [backgroundController.enabled, "!global.templating.debug"]
    fields:
      nodeSelector: {from: [backgroundController.nodeSelector, global.nodeSelector]}
      tolerations: {from: [backgroundController.tolerations, global.tolerations]}
      podAffinity: {from: [backgroundController.podAffinity]}
      podAntiAffinity: {opaque: true}
      topologySpreadConstraints: {from: [backgroundController.topologySpreadConstraints]}
      priorityClassName: {from: [backgroundController.priorityClassName, global.priorityClassName]}
    cases:
    - when: [backgroundController.nodeAffinity]
      fields:
        podAffinity: {from: [backgroundController.podAffinity], opaque: true}
        podAntiAffinity: {opaque: true}
  - component: cleanup-controller
    kind: Deployment
    when: [cleanupController.enabled, "!global.templating.debug"]
    fields:
      nodeSelector: {from: [cleanupController.nodeSelector, global.nodeSelector]}
      tolerations: {from: [cleanupController.tolerations, global.tolerations]}
      podAffinity: {from: [cleanupController.podAffinity]}
      podAntiAffinity: {opaque: true}
      topologySpreadConstraints: {from: [cleanupController.topologySpreadConstraints]}
      priorityClassName: {from: [cleanupController.priorityClassName, global.priorityClassName]}
    cases:
    - when: [cleanupController.nodeAffinity]
      fields:
        podAffinity: {from: [cleanupController.podAffinity], opaque: true}
        podAntiAffinity: {opaque: true}
  - component: reports-controller
    kind: Deployment
    when: [reportsController.enabled, "!global.templating.debug"]
    fields:
      nodeSelector: {from: [reportsController.nodeSelector, global.nodeSelector]}
      tolerations: {from: [reportsController.tolerations, global.tolerations]}
      podAffinity: {from: [reportsController.podAffinity]}
      podAntiAffinity: {opaque: true}
      topologySpreadConstraints: {from: [reportsController.topologySpreadConstraints]}
      priorityClassName: {from: [reportsController.priorityClassName, global.priorityClassName]}
    cases:
    - when: [reportsController.nodeAffinity]
      fields:
        podAffinity: {from: [reportsController.podAffinity], opaque: true}
        podAntiAffinity: {opaque: true}
  - component: migrate-resources
    kind: Job
    when: [crds.migration.enabled]
    fields:
      nodeSelector: {from: [crds.migration.nodeSelector, global.nodeSelector]}
      tolerations: {from: [crds.migration.tolerations, global.tolerations]}
      nodeAffinity: {from: [crds.migration.nodeAffinity]}
      podAffinity: {from: [crds.migration.podAffinity]}
      podAntiAffinity: {from: [crds.migration.podAntiAffinity]}
  - component: rm-webhooks
    kind: Job
    when: [webhooksCleanup.enabled]
    fields:
      nodeSelector: {from: [webhooksCleanup.nodeSelector, global.nodeSelector]}
      tolerations: {from: [webhooksCleanup.tolerations, global.tolerations]}
      nodeAffinity: {from: [webhooksCleanup.nodeAffinity]}
      podAffinity: {from: [webhooksCleanup.podAffinity]}
      podAntiAffinity: {from: [webhooksCleanup.podAntiAffinity]}
  - component: scale-to-zero
    kind: Job
    when: [webhooksCleanup.enabled]
    fields:
      nodeSelector: {from: [webhooksCleanup.nodeSelector, global.nodeSelector]}
      tolerations: {from: [webhooksCleanup.tolerations, global.tolerations]}
      nodeAffinity: {from: [webhooksCleanup.nodeAffinity]}
      podAffinity: {from: [webhooksCleanup.podAffinity]}
      podAntiAffinity: {from: [webhooksCleanup.podAntiAffinity]}
  - component: reports-server
    kind: Deployment
    when: [reportsServer.enabled]
    fields:
      nodeSelector: {from: [reports-server.nodeSelector]}
      tolerations: {from: [reports-server.tolerations]}
      affinity: {from: [reports-server.affinity]}
      priorityClassName: {from: [reports-server.priorityClassName]}
  - component: postgresql
    kind: StatefulSet
    when: [reportsServer.enabled, reports-server.postgresql.enabled]
    fields:
      nodeSelector: {from: [reports-server.postgresql.primary.nodeSelector]}
      tolerations: {from: [reports-server.postgresql.primary.tolerations]}
      affinity: {from: [reports-server.postgresql.primary.affinity], computed: true}
      topologySpreadConstraints: {from: [reports-server.postgresql.primary.topologySpreadConstraints]}
      priorityClassName: {from: [reports-server.postgresql.primary.priorityClassName]}
      schedulerName: {from: [reports-server.postgresql.primary.schedulerName]}
  - component: reports-server-pre-delete-api-services-cleanup
    kind: Job
    when: [reportsServer.enabled, reports-server.apiServicesManagement.enabled, "!reports-server.templating.enabled"]
    fields:
      nodeSelector: {from: [reports-server.apiServicesManagement.nodeSelector, reports-server.nodeSelector]}
      tolerations: {from: [reports-server.apiServicesManagement.tolerations, reports-server.tolerations]}
      nodeAffinity: {from: [reports-server.apiServicesManagement.nodeAffinity]}
      podAffinity: {from: [reports-server.apiServicesManagement.podAffinity]}
      podAntiAffinity: {from: [reports-server.apiServicesManagement.podAntiAffinity]}
  - component: postgresql-pgdumpall
    kind: CronJob
    when: [reportsServer.enabled, reports-server.postgresql.enabled, reports-server.postgresql.backup.enabled]
    fields:
      nodeSelector: {from: [reports-server.postgresql.backup.cronjob.nodeSelector]}
  - component: etcd
    kind: StatefulSet
    when: [reportsServer.enabled, reports-server.config.etcd.enabled]
    fields:
      affinity: {fixed: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, podAffinityTerm: {labelSelector: {matchExpressions: [{key: app, operator: In, values: [etcd-reports-server]}]}, topologyKey: kubernetes.io/hostname}}]}}}
  - component: postgresql-primary
    kind: StatefulSet
    when: [reportsServer.enabled, reports-server.postgresql.enabled]
    fields:
      nodeSelector: {from: [reports-server.postgresql.primary.nodeSelector]}
      tolerations: {from: [reports-server.postgresql.primary.tolerations]}
      affinity: {from: [reports-server.postgresql.primary.affinity], computed: true}
      topologySpreadConstraints: {from: [reports-server.postgresql.primary.topologySpreadConstraints]}
      priorityClassName: {from: [reports-server.postgresql.primary.priorityClassName]}
      schedulerName: {from: [reports-server.postgresql.primary.schedulerName]}
  - component: postgresql-read
    kind: StatefulSet
    when: [reportsServer.enabled, reports-server.postgresql.enabled, "reports-server.postgresql.architecture=replication"]
    fields:
      nodeSelector: {from: [reports-server.postgresql.readReplicas.nodeSelector]}
      tolerations: {from: [reports-server.postgresql.readReplicas.tolerations]}
      affinity: {from: [reports-server.postgresql.readReplicas.affinity], computed: true}
      topologySpreadConstraints: {from: [reports-server.postgresql.readReplicas.topologySpreadConstraints]}
      priorityClassName: {from: [reports-server.postgresql.readReplicas.priorityClassName]}
      schedulerName: {from: [reports-server.postgresql.readReplicas.schedulerName]}
  - component: admission-controller-cert-manager-certificates
    when: [admissionController.certManager.enabled, admissionController.createSelfSignedCert]
  - component: cleanup-controller-cert-manager-certificates
    when: [cleanupController.certManager.enabled, cleanupController.createSelfSignedCert]
  - component: tests-admission-controller-liveness
    kind: Pod
    when: [admissionController.enabled]
  - component: tests-admission-controller-readiness
    kind: Pod
    when: [admissionController.enabled]
