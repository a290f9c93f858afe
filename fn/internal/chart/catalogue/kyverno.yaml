- chart: kyverno
  version: "3.2.9"
  since: "3.0.0"
  before: "3.3.0"
  defaults:
    admissionController: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{podAffinityTerm: {labelSelector: {matchExpressions: [{key: app.kubernetes.io/component, operator: In, values: [admission-controller]}]}, topologyKey: kubernetes.io/hostname}, weight: 1}]}, antiAffinity: {enabled: true}}
    backgroundController: {enabled: true, podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{podAffinityTerm: {labelSelector: {matchExpressions: [{key: app.kubernetes.io/component, operator: In, values: [background-controller]}]}, topologyKey: kubernetes.io/hostname}, weight: 1}]}, antiAffinity: {enabled: true}}
    cleanupController: {enabled: true, podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{podAffinityTerm: {labelSelector: {matchExpressions: [{key: app.kubernetes.io/component, operator: In, values: [cleanup-controller]}]}, topologyKey: kubernetes.io/hostname}, weight: 1}]}, antiAffinity: {enabled: true}}
    reportsController: {enabled: true, podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{podAffinityTerm: {labelSelector: {matchExpressions: [{key: app.kubernetes.io/component, operator: In, values: [reports-controller]}]}, topologyKey: kubernetes.io/hostname}, weight: 1}]}, antiAffinity: {enabled: true}}
    cleanupJobs: {admissionReports: {enabled: true}, clusterAdmissionReports: {enabled: true}, clusterEphemeralReports: {enabled: true}, ephemeralReports: {enabled: true}}
    policyReportsCleanup: {enabled: true}
    crds: {migration: {enabled: true}}
    config: {preserve: true}
    webhooksCleanup: {enabled: true}
  pods:
  - component: admission-controller
    kind: Deployment
    files: [templates/admission-controller/deployment.yaml]
    when: ["!templating.debug"]
    fields:
      nodeSelector: {from: [admissionController.nodeSelector, global.nodeSelector]}
      tolerations: {from: [admissionController.tolerations]}
      nodeAffinity: {from: [admissionController.nodeAffinity]}
      podAffinity: {from: [admissionController.podAffinity]}
      podAntiAffinity: {from: [admissionController.podAntiAffinity]}
      topologySpreadConstraints: {from: [admissionController.topologySpreadConstraints]}
      priorityClassName: {from: [admissionController.priorityClassName]}
    cases:
    - when: ["!admissionController.antiAffinity.enabled"]
      fields:
        podAntiAffinity: {}
  - component: background-controller
    kind: Deployment
    files: [templates/background-controller/deployment.yaml]
    when: [backgroundController.enabled, "!templating.debug"]
    fields:
      nodeSelector: {from: [backgroundController.nodeSelector, global.nodeSelector]}
      tolerations: {from: [backgroundController.tolerations]}
      nodeAffinity: {from: [backgroundController.nodeAffinity]}
      podAffinity: {from: [backgroundController.podAffinity]}
      podAntiAffinity: {from: [backgroundController.podAntiAffinity]}
      topologySpreadConstraints: {from: [backgroundController.topologySpreadConstraints]}
      priorityClassName: {from: [backgroundController.priorityClassName]}
    cases:
    - when: ["!backgroundController.antiAffinity.enabled"]
      fields:
        podAntiAffinity: {}
  - component: cleanup-controller
    kind: Deployment
    files: [templates/cleanup-controller/deployment.yaml]
    when: [cleanupController.enabled, "!templating.debug"]
    fields:
      nodeSelector: {from: [cleanupController.nodeSelector, global.nodeSelector]}
      tolerations: {from: [cleanupController.tolerations]}
      nodeAffinity: {from: [cleanupController.nodeAffinity]}
      podAffinity: {from: [cleanupController.podAffinity]}
      podAntiAffinity: {from: [cleanupController.podAntiAffinity]}
      topologySpreadConstraints: {from: [cleanupController.topologySpreadConstraints]}
      priorityClassName: {from: [cleanupController.priorityClassName]}
    cases:
    - when: ["!cleanupController.antiAffinity.enabled"]
      fields:
        podAntiAffinity: {}
  - component: reports-controller
    kind: Deployment
    files: [templates/reports-controller/deployment.yaml]
    when: [reportsController.enabled, "!templating.debug"]
    fields:
      nodeSelector: {from: [reportsController.nodeSelector, global.nodeSelector]}
      tolerations: {from: [reportsController.tolerations]}
      nodeAffinity: {from: [reportsController.nodeAffinity]}
      podAffinity: {from: [reportsController.podAffinity]}
      podAntiAffinity: {from: [reportsController.podAntiAffinity]}
      topologySpreadConstraints: {from: [reportsController.topologySpreadConstraints]}
      priorityClassName: {from: [reportsController.priorityClassName]}
    cases:
    - when: ["!reportsController.antiAffinity.enabled"]
      fields:
        podAntiAffinity: {}
  - component: cleanup-admission-reports
    kind: CronJob
    files: [templates/cleanup/cleanup-admission-reports.yaml]
    when: [cleanupJobs.admissionReports.enabled]
    fields:
      nodeSelector: {from: [cleanupJobs.admissionReports.nodeSelector, global.nodeSelector]}
      tolerations: {from: [cleanupJobs.admissionReports.tolerations]}
      nodeAffinity: {from: [cleanupJobs.admissionReports.nodeAffinity]}
      podAffinity: {from: [cleanupJobs.admissionReports.podAffinity]}
      podAntiAffinity: {from: [cleanupJobs.admissionReports.podAntiAffinity]}
      priorityClassName: {from: [cleanupJobs.admissionReports.priorityClassName]}
  - component: cleanup-cluster-admission-reports
    kind: CronJob
    files: [templates/cleanup/cleanup-cluster-admission-reports.yaml]
    when: [cleanupJobs.clusterAdmissionReports.enabled]
    fields:
      nodeSelector: {from: [cleanupJobs.clusterAdmissionReports.nodeSelector, global.nodeSelector]}
      tolerations: {from: [cleanupJobs.clusterAdmissionReports.tolerations]}
      nodeAffinity: {from: [cleanupJobs.clusterAdmissionReports.nodeAffinity]}
      podAffinity: {from: [cleanupJobs.clusterAdmissionReports.podAffinity]}
      podAntiAffinity: {from: [cleanupJobs.clusterAdmissionReports.podAntiAffinity]}
      priorityClassName: {from: [cleanupJobs.clusterAdmissionReports.priorityClassName]}
  - component: cleanup-cluster-ephemeral-reports
    kind: CronJob
    files: [templates/cleanup/cleanup-cluster-ephemeral-reports.yaml]
    when: [cleanupJobs.clusterEphemeralReports.enabled]
    fields:
      nodeSelector: {from: [cleanupJobs.clusterEphemeralReports.nodeSelector, global.nodeSelector]}
      tolerations: {from: [cleanupJobs.clusterEphemeralReports.tolerations]}
      nodeAffinity: {from: [cleanupJobs.clusterEphemeralReports.nodeAffinity]}
      podAffinity: {from: [cleanupJobs.clusterEphemeralReports.podAffinity]}
      podAntiAffinity: {from: [cleanupJobs.clusterEphemeralReports.podAntiAffinity]}
      priorityClassName: {from: [cleanupJobs.clusterEphemeralReports.priorityClassName]}
  - component: cleanup-ephemeral-reports
    kind: CronJob
    files: [templates/cleanup/cleanup-ephemeral-reports.yaml]
    when: [cleanupJobs.ephemeralReports.enabled]
    fields:
      nodeSelector: {from: [cleanupJobs.ephemeralReports.nodeSelector, global.nodeSelector]}
      tolerations: {from: [cleanupJobs.ephemeralReports.tolerations]}
      nodeAffinity: {from: [cleanupJobs.ephemeralReports.nodeAffinity]}
      podAffinity: {from: [cleanupJobs.ephemeralReports.podAffinity]}
      podAntiAffinity: {from: [cleanupJobs.ephemeralReports.podAntiAffinity]}
      priorityClassName: {from: [cleanupJobs.ephemeralReports.priorityClassName]}
  - component: clean-reports
    kind: Job
    files: [templates/hooks/post-upgrade-clean-reports.yaml]
    when: [policyReportsCleanup.enabled]
    fields:
      nodeSelector: {from: [policyReportsCleanup.nodeSelector, global.nodeSelector]}
      tolerations: {from: [policyReportsCleanup.tolerations]}
      nodeAffinity: {from: [policyReportsCleanup.nodeAffinity]}
      podAffinity: {from: [policyReportsCleanup.podAffinity]}
      podAntiAffinity: {from: [policyReportsCleanup.podAntiAffinity]}
  - component: migrate-resources
    kind: Job
    files: [templates/hooks/post-upgrade-migrate-resources.yaml]
    when: [crds.migration.enabled]
    fields:
      nodeSelector: {from: [crds.migration.nodeSelector, global.nodeSelector]}
      tolerations: {from: [crds.migration.tolerations]}
      nodeAffinity: {from: [crds.migration.nodeAffinity]}
      podAffinity: {from: [crds.migration.podAffinity]}
      podAntiAffinity: {from: [crds.migration.podAntiAffinity]}
  - component: remove-configmap
    kind: Job
    files: [templates/hooks/pre-delete-configmap.yaml]
    when: [config.preserve]
    fields:
      nodeSelector: {from: [webhooksCleanup.nodeSelector, global.nodeSelector]}
      tolerations: {from: [webhooksCleanup.tolerations]}
      nodeAffinity: {from: [webhooksCleanup.nodeAffinity]}
      podAffinity: {from: [webhooksCleanup.podAffinity]}
      podAntiAffinity: {from: [webhooksCleanup.podAntiAffinity]}
  - component: scale-to-zero
    kind: Job
    files: [templates/hooks/pre-delete-scale-to-zero.yaml]
    when: [webhooksCleanup.enabled]
    fields:
      nodeSelector: {from: [webhooksCleanup.nodeSelector, global.nodeSelector]}
      tolerations: {from: [webhooksCleanup.tolerations]}
      nodeAffinity: {from: [webhooksCleanup.nodeAffinity]}
      podAffinity: {from: [webhooksCleanup.podAffinity]}
      podAntiAffinity: {from: [webhooksCleanup.podAntiAffinity]}
  - component: cleanup-update-requests
    kind: CronJob
    files: [templates/cleanup/cleanup-update-requests.yaml]
    when: [cleanupJobs.updateRequests.enabled]
    fields:
      nodeSelector: {from: [cleanupJobs.updateRequests.nodeSelector, global.nodeSelector]}
      tolerations: {from: [cleanupJobs.updateRequests.tolerations]}
      nodeAffinity: {from: [cleanupJobs.updateRequests.nodeAffinity]}
      podAffinity: {from: [cleanupJobs.updateRequests.podAffinity]}
      podAntiAffinity: {from: [cleanupJobs.updateRequests.podAntiAffinity]}
      priorityClassName: {from: [cleanupJobs.updateRequests.priorityClassName]}
- chart: kyverno
  version: "3.6.4"
  since: "3.3.0"
  before: "3.7.0"
  defaults:
    admissionController: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{podAffinityTerm: {labelSelector: {matchExpressions: [{key: app.kubernetes.io/component, operator: In, values: [admission-controller]}]}, topologyKey: kubernetes.io/hostname}, weight: 1}]}, antiAffinity: {enabled: true}}
    backgroundController: {enabled: true, podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{podAffinityTerm: {labelSelector: {matchExpressions: [{key: app.kubernetes.io/component, operator: In, values: [background-controller]}]}, topologyKey: kubernetes.io/hostname}, weight: 1}]}, antiAffinity: {enabled: true}}
    cleanupController: {enabled: true, podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{podAffinityTerm: {labelSelector: {matchExpressions: [{key: app.kubernetes.io/component, operator: In, values: [cleanup-controller]}]}, topologyKey: kubernetes.io/hostname}, weight: 1}]}, antiAffinity: {enabled: true}}
    reportsController: {enabled: true, podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{podAffinityTerm: {labelSelector: {matchExpressions: [{key: app.kubernetes.io/component, operator: In, values: [reports-controller]}]}, topologyKey: kubernetes.io/hostname}, weight: 1}]}, antiAffinity: {enabled: true}}
    crds: {migration: {enabled: true}}
    webhooksCleanup: {enabled: true}
  pods:
  - component: admission-controller
    kind: Deployment
    files: [templates/admission-controller/deployment.yaml]
    when: ["!global.templating.debug"]
    fields:
      nodeSelector: {from: [admissionController.nodeSelector, global.nodeSelector]}
      tolerations: {from: [admissionController.tolerations, global.tolerations]}
      nodeAffinity: {from: [admissionController.nodeAffinity]}
      podAffinity: {from: [admissionController.podAffinity]}
      podAntiAffinity: {from: [admissionController.podAntiAffinity]}
      topologySpreadConstraints: {from: [admissionController.topologySpreadConstraints]}
      priorityClassName: {from: [admissionController.priorityClassName]}
    cases:
    - when: ["!admissionController.antiAffinity.enabled"]
      fields:
        podAntiAffinity: {}
  - component: background-controller
    kind: Deployment
    files: [templates/background-controller/deployment.yaml]
    when: [backgroundController.enabled, "!global.templating.debug"]
    fields:
      nodeSelector: {from: [backgroundController.nodeSelector, global.nodeSelector]}
      tolerations: {from: [backgroundController.tolerations, global.tolerations]}
      nodeAffinity: {from: [backgroundController.nodeAffinity]}
      podAffinity: {from: [backgroundController.podAffinity]}
      podAntiAffinity: {from: [backgroundController.podAntiAffinity]}
      topologySpreadConstraints: {from: [backgroundController.topologySpreadConstraints]}
      priorityClassName: {from: [backgroundController.priorityClassName]}
    cases:
    - when: ["!backgroundController.antiAffinity.enabled"]
      fields:
        podAntiAffinity: {}
  - component: cleanup-controller
    kind: Deployment
    files: [templates/cleanup-controller/deployment.yaml]
    when: [cleanupController.enabled, "!global.templating.debug"]
    fields:
      nodeSelector: {from: [cleanupController.nodeSelector, global.nodeSelector]}
      tolerations: {from: [cleanupController.tolerations, global.tolerations]}
      nodeAffinity: {from: [cleanupController.nodeAffinity]}
      podAffinity: {from: [cleanupController.podAffinity]}
      podAntiAffinity: {from: [cleanupController.podAntiAffinity]}
      topologySpreadConstraints: {from: [cleanupController.topologySpreadConstraints]}
      priorityClassName: {from: [cleanupController.priorityClassName]}
    cases:
    - when: ["!cleanupController.antiAffinity.enabled"]
      fields:
        podAntiAffinity: {}
  - component: reports-controller
    kind: Deployment
    files: [templates/reports-controller/deployment.yaml]
    when: [reportsController.enabled, "!global.templating.debug"]
    fields:
      nodeSelector: {from: [reportsController.nodeSelector, global.nodeSelector]}
      tolerations: {from: [reportsController.tolerations, global.tolerations]}
      nodeAffinity: {from: [reportsController.nodeAffinity]}
      podAffinity: {from: [reportsController.podAffinity]}
      podAntiAffinity: {from: [reportsController.podAntiAffinity]}
      topologySpreadConstraints: {from: [reportsController.topologySpreadConstraints]}
      priorityClassName: {from: [reportsController.priorityClassName]}
    cases:
    - when: ["!reportsController.antiAffinity.enabled"]
      fields:
        podAntiAffinity: {}
  - component: migrate-resources
    kind: Job
    files: [templates/hooks/post-upgrade-migrate-resources.yaml]
    when: [crds.migration.enabled]
    fields:
      nodeSelector: {from: [crds.migration.nodeSelector, global.nodeSelector]}
      tolerations: {from: [crds.migration.tolerations, global.tolerations]}
      nodeAffinity: {from: [crds.migration.nodeAffinity]}
      podAffinity: {from: [crds.migration.podAffinity]}
      podAntiAffinity: {from: [crds.migration.podAntiAffinity]}
  - component: rm-mutatingwhconfig
    kind: Job
    files: [templates/hooks/pre-delete-remove-mutatingwebhookconfiguration.yaml]
    when: [webhooksCleanup.enabled]
    fields:
      nodeSelector: {from: [webhooksCleanup.nodeSelector, global.nodeSelector]}
      tolerations: {from: [webhooksCleanup.tolerations, global.tolerations]}
      nodeAffinity: {from: [webhooksCleanup.nodeAffinity]}
      podAffinity: {from: [webhooksCleanup.podAffinity]}
      podAntiAffinity: {from: [webhooksCleanup.podAntiAffinity]}
  - component: rm-validatingwhconfig
    kind: Job
    files: [templates/hooks/pre-delete-remove-validatingwebhookconfiguration.yaml]
    when: [webhooksCleanup.enabled]
    fields:
      nodeSelector: {from: [webhooksCleanup.nodeSelector, global.nodeSelector]}
      tolerations: {from: [webhooksCleanup.tolerations, global.tolerations]}
      nodeAffinity: {from: [webhooksCleanup.nodeAffinity]}
      podAffinity: {from: [webhooksCleanup.podAffinity]}
      podAntiAffinity: {from: [webhooksCleanup.podAntiAffinity]}
  - component: scale-to-zero
    kind: Job
    files: [templates/hooks/pre-delete-scale-to-zero.yaml]
    when: [webhooksCleanup.enabled]
    fields:
      nodeSelector: {from: [webhooksCleanup.nodeSelector, global.nodeSelector]}
      tolerations: {from: [webhooksCleanup.tolerations, global.tolerations]}
      nodeAffinity: {from: [webhooksCleanup.nodeAffinity]}
      podAffinity: {from: [webhooksCleanup.podAffinity]}
      podAntiAffinity: {from: [webhooksCleanup.podAntiAffinity]}
- chart: kyverno
  version: "3.8.2"
  since: "3.7.0"
  before: "3.9.0"
  defaults:
    admissionController: {nodeSelector: {kubernetes.io/os: linux}, podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{podAffinityTerm: {labelSelector: {matchExpressions: [{key: app.kubernetes.io/component, operator: In, values: [admission-controller]}]}, topologyKey: kubernetes.io/hostname}, weight: 1}]}, antiAffinity: {enabled: true}}
    backgroundController: {enabled: true, nodeSelector: {kubernetes.io/os: linux}, podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{podAffinityTerm: {labelSelector: {matchExpressions: [{key: app.kubernetes.io/component, operator: In, values: [background-controller]}]}, topologyKey: kubernetes.io/hostname}, weight: 1}]}, antiAffinity: {enabled: true}}
    cleanupController: {enabled: true, nodeSelector: {kubernetes.io/os: linux}, podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{podAffinityTerm: {labelSelector: {matchExpressions: [{key: app.kubernetes.io/component, operator: In, values: [cleanup-controller]}]}, topologyKey: kubernetes.io/hostname}, weight: 1}]}, antiAffinity: {enabled: true}}
    reportsController: {enabled: true, nodeSelector: {kubernetes.io/os: linux}, podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{podAffinityTerm: {labelSelector: {matchExpressions: [{key: app.kubernetes.io/component, operator: In, values: [reports-controller]}]}, topologyKey: kubernetes.io/hostname}, weight: 1}]}, antiAffinity: {enabled: true}}
    crds: {migration: {enabled: true}}
    webhooksCleanup: {enabled: true}
  pods:
  - component: admission-controller
    kind: Deployment
    files: [templates/admission-controller/deployment.yaml]
    when: ["!global.templating.debug"]
    fields:
      nodeSelector: {from: [admissionController.nodeSelector, global.nodeSelector]}
      tolerations: {from: [admissionController.tolerations, global.tolerations]}
      nodeAffinity: {from: [admissionController.nodeAffinity]}
      podAffinity: {from: [admissionController.podAffinity]}
      podAntiAffinity: {from: [admissionController.podAntiAffinity]}
      topologySpreadConstraints: {from: [admissionController.topologySpreadConstraints]}
      priorityClassName: {from: [admissionController.priorityClassName, global.priorityClassName]}
    cases:
    - when: ["!admissionController.antiAffinity.enabled"]
      fields:
        podAntiAffinity: {}
  - component: background-controller
    kind: Deployment
    files: [templates/background-controller/deployment.yaml]
    when: [backgroundController.enabled, "!global.templating.debug"]
    fields:
      nodeSelector: {from: [backgroundController.nodeSelector, global.nodeSelector]}
      tolerations: {from: [backgroundController.tolerations, global.tolerations]}
      nodeAffinity: {from: [backgroundController.nodeAffinity]}
      podAffinity: {from: [backgroundController.podAffinity]}
      podAntiAffinity: {from: [backgroundController.podAntiAffinity]}
      topologySpreadConstraints: {from: [backgroundController.topologySpreadConstraints]}
      priorityClassName: {from: [backgroundController.priorityClassName, global.priorityClassName]}
    cases:
    - when: ["!backgroundController.antiAffinity.enabled"]
      fields:
        podAntiAffinity: {}
  - component: cleanup-controller
    kind: Deployment
    files: [templates/cleanup-controller/deployment.yaml]
    when: [cleanupController.enabled, "!global.templating.debug"]
    fields:
      nodeSelector: {from: [cleanupController.nodeSelector, global.nodeSelector]}
      tolerations: {from: [cleanupController.tolerations, global.tolerations]}
      nodeAffinity: {from: [cleanupController.nodeAffinity]}
      podAffinity: {from: [cleanupController.podAffinity]}
      podAntiAffinity: {from: [cleanupController.podAntiAffinity]}
      topologySpreadConstraints: {from: [cleanupController.topologySpreadConstraints]}
      priorityClassName: {from: [cleanupController.priorityClassName, global.priorityClassName]}
    cases:
    - when: ["!cleanupController.antiAffinity.enabled"]
      fields:
        podAntiAffinity: {}
  - component: reports-controller
    kind: Deployment
    files: [templates/reports-controller/deployment.yaml]
    when: [reportsController.enabled, "!global.templating.debug"]
    fields:
      nodeSelector: {from: [reportsController.nodeSelector, global.nodeSelector]}
      tolerations: {from: [reportsController.tolerations, global.tolerations]}
      nodeAffinity: {from: [reportsController.nodeAffinity]}
      podAffinity: {from: [reportsController.podAffinity]}
      podAntiAffinity: {from: [reportsController.podAntiAffinity]}
      topologySpreadConstraints: {from: [reportsController.topologySpreadConstraints]}
      priorityClassName: {from: [reportsController.priorityClassName, global.priorityClassName]}
    cases:
    - when: ["!reportsController.antiAffinity.enabled"]
      fields:
        podAntiAffinity: {}
  - component: migrate-resources
    kind: Job
    files: [templates/hooks/post-upgrade-migrate-resources.yaml]
    when: [crds.migration.enabled]
    fields:
      nodeSelector: {from: [crds.migration.nodeSelector, global.nodeSelector]}
      tolerations: {from: [crds.migration.tolerations, global.tolerations]}
      nodeAffinity: {from: [crds.migration.nodeAffinity]}
      podAffinity: {from: [crds.migration.podAffinity]}
      podAntiAffinity: {from: [crds.migration.podAntiAffinity]}
  - component: rm-webhooks
    kind: Job
    files: [templates/hooks/pre-delete-remove-webhooks.yaml]
    when: [webhooksCleanup.enabled]
    fields:
      nodeSelector: {from: [webhooksCleanup.nodeSelector, global.nodeSelector]}
      tolerations: {from: [webhooksCleanup.tolerations, global.tolerations]}
      nodeAffinity: {from: [webhooksCleanup.nodeAffinity]}
      podAffinity: {from: [webhooksCleanup.podAffinity]}
      podAntiAffinity: {from: [webhooksCleanup.podAntiAffinity]}
  - component: scale-to-zero
    kind: Job
    files: [templates/hooks/pre-delete-scale-to-zero.yaml]
    when: [webhooksCleanup.enabled]
    fields:
      nodeSelector: {from: [webhooksCleanup.nodeSelector, global.nodeSelector]}
      tolerations: {from: [webhooksCleanup.tolerations, global.tolerations]}
      nodeAffinity: {from: [webhooksCleanup.nodeAffinity]}
      podAffinity: {from: [webhooksCleanup.podAffinity]}
      podAntiAffinity: {from: [webhooksCleanup.podAntiAffinity]}
  - component: reports-server-deployment
    kind: Deployment
    files: [charts/reports-server/templates/deployment.yaml]
    when: [reportsServer.enabled]
  - component: reports-server-etcd
    files: [charts/reports-server/templates/etcd.yaml]
    when: [reportsServer.enabled, reports-server.config.etcd.enabled]
  - component: reports-server-hooks-pre-delete-api-service-cleanup
    kind: Job
    files: [charts/reports-server/templates/hooks/pre-delete-api-service-cleanup.yaml]
    when: [reportsServer.enabled, reports-server.templating.enabled]
  - component: reports-server-postgresql-backup-cronjob
    kind: CronJob
    files: [charts/reports-server/charts/postgresql/templates/backup/cronjob.yaml]
    when: [reportsServer.enabled, reports-server.postgresql.backup.enabled]
  - component: reports-server-postgresql-primary-statefulset
    kind: StatefulSet
    files: [charts/reports-server/charts/postgresql/templates/primary/statefulset.yaml]
    when: [reportsServer.enabled]
  - component: reports-server-postgresql-read-statefulset
    kind: StatefulSet
    files: [charts/reports-server/charts/postgresql/templates/read/statefulset.yaml]
    when: [reportsServer.enabled]
- chart: kyverno
  version: "3.9.0"
  since: "3.9.0"
  defaults:
    global: {nodeSelector: {kubernetes.io/os: linux}}
    admissionController: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{podAffinityTerm: {labelSelector: {matchExpressions: [{key: app.kubernetes.io/component, operator: In, values: [admission-controller]}]}, topologyKey: kubernetes.io/hostname}, weight: 1}]}, antiAffinity: {enabled: true}}
    backgroundController: {enabled: true, podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{podAffinityTerm: {labelSelector: {matchExpressions: [{key: app.kubernetes.io/component, operator: In, values: [background-controller]}]}, topologyKey: kubernetes.io/hostname}, weight: 1}]}, antiAffinity: {enabled: true}}
    cleanupController: {enabled: true, podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{podAffinityTerm: {labelSelector: {matchExpressions: [{key: app.kubernetes.io/component, operator: In, values: [cleanup-controller]}]}, topologyKey: kubernetes.io/hostname}, weight: 1}]}, antiAffinity: {enabled: true}}
    reportsController: {enabled: true, podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{podAffinityTerm: {labelSelector: {matchExpressions: [{key: app.kubernetes.io/component, operator: In, values: [reports-controller]}]}, topologyKey: kubernetes.io/hostname}, weight: 1}]}, antiAffinity: {enabled: true}}
    crds: {migration: {enabled: true}}
    webhooksCleanup: {enabled: true}
    reports-server: {priorityClassName: system-cluster-critical, postgresql: {enabled: true, architecture: standalone}, apiServicesManagement: {enabled: true}}
  pods:
  - component: admission-controller
    kind: Deployment
    files: [templates/admission-controller/deployment.yaml]
    when: ["!global.templating.debug"]
    fields:
      nodeSelector: {from: [admissionController.nodeSelector, global.nodeSelector]}
      tolerations: {from: [admissionController.tolerations, global.tolerations]}
      nodeAffinity: {from: [admissionController.nodeAffinity]}
      podAffinity: {from: [admissionController.podAffinity]}
      podAntiAffinity: {from: [admissionController.podAntiAffinity]}
      topologySpreadConstraints: {from: [admissionController.topologySpreadConstraints]}
      priorityClassName: {from: [admissionController.priorityClassName, global.priorityClassName]}
    cases:
    - when: ["!admissionController.antiAffinity.enabled"]
      fields:
        podAntiAffinity: {}
  - component: background-controller
    kind: Deployment
    files: [templates/background-controller/deployment.yaml]
    when: [backgroundController.enabled, "!global.templating.debug"]
    fields:
      nodeSelector: {from: [backgroundController.nodeSelector, global.nodeSelector]}
      tolerations: {from: [backgroundController.tolerations, global.tolerations]}
      nodeAffinity: {from: [backgroundController.nodeAffinity]}
      podAffinity: {from: [backgroundController.podAffinity]}
      podAntiAffinity: {from: [backgroundController.podAntiAffinity]}
      topologySpreadConstraints: {from: [backgroundController.topologySpreadConstraints]}
      priorityClassName: {from: [backgroundController.priorityClassName, global.priorityClassName]}
    cases:
    - when: ["!backgroundController.antiAffinity.enabled"]
      fields:
        podAntiAffinity: {}
  - component: cleanup-controller
    kind: Deployment
    files: [templates/cleanup-controller/deployment.yaml]
    when: [cleanupController.enabled, "!global.templating.debug"]
    fields:
      nodeSelector: {from: [cleanupController.nodeSelector, global.nodeSelector]}
      tolerations: {from: [cleanupController.tolerations, global.tolerations]}
      nodeAffinity: {from: [cleanupController.nodeAffinity]}
      podAffinity: {from: [cleanupController.podAffinity]}
      podAntiAffinity: {from: [cleanupController.podAntiAffinity]}
      topologySpreadConstraints: {from: [cleanupController.topologySpreadConstraints]}
      priorityClassName: {from: [cleanupController.priorityClassName, global.priorityClassName]}
    cases:
    - when: ["!cleanupController.antiAffinity.enabled"]
      fields:
        podAntiAffinity: {}
  - component: reports-controller
    kind: Deployment
    files: [templates/reports-controller/deployment.yaml]
    when: [reportsController.enabled, "!global.templating.debug"]
    fields:
      nodeSelector: {from: [reportsController.nodeSelector, global.nodeSelector]}
      tolerations: {from: [reportsController.tolerations, global.tolerations]}
      nodeAffinity: {from: [reportsController.nodeAffinity]}
      podAffinity: {from: [reportsController.podAffinity]}
      podAntiAffinity: {from: [reportsController.podAntiAffinity]}
      topologySpreadConstraints: {from: [reportsController.topologySpreadConstraints]}
      priorityClassName: {from: [reportsController.priorityClassName, global.priorityClassName]}
    cases:
    - when: ["!reportsController.antiAffinity.enabled"]
      fields:
        podAntiAffinity: {}
  - component: migrate-resources
    kind: Job
    files: [templates/hooks/post-upgrade-migrate-resources.yaml]
    when: [crds.migration.enabled]
    fields:
      nodeSelector: {from: [crds.migration.nodeSelector, global.nodeSelector]}
      tolerations: {from: [crds.migration.tolerations, global.tolerations]}
      nodeAffinity: {from: [crds.migration.nodeAffinity]}
      podAffinity: {from: [crds.migration.podAffinity]}
      podAntiAffinity: {from: [crds.migration.podAntiAffinity]}
  - component: rm-webhooks
    kind: Job
    files: [templates/hooks/pre-delete-remove-webhooks.yaml]
    when: [webhooksCleanup.enabled]
    fields:
      nodeSelector: {from: [webhooksCleanup.nodeSelector, global.nodeSelector]}
      tolerations: {from: [webhooksCleanup.tolerations, global.tolerations]}
      nodeAffinity: {from: [webhooksCleanup.nodeAffinity]}
      podAffinity: {from: [webhooksCleanup.podAffinity]}
      podAntiAffinity: {from: [webhooksCleanup.podAntiAffinity]}
  - component: scale-to-zero
    kind: Job
    files: [templates/hooks/pre-delete-scale-to-zero.yaml]
    when: [webhooksCleanup.enabled]
    fields:
      nodeSelector: {from: [webhooksCleanup.nodeSelector, global.nodeSelector]}
      tolerations: {from: [webhooksCleanup.tolerations, global.tolerations]}
      nodeAffinity: {from: [webhooksCleanup.nodeAffinity]}
      podAffinity: {from: [webhooksCleanup.podAffinity]}
      podAntiAffinity: {from: [webhooksCleanup.podAntiAffinity]}
  - component: reports-server
    kind: Deployment
    files: [charts/reports-server/templates/deployment.yaml]
    when: [reportsServer.enabled]
    fields:
      nodeSelector: {from: [reports-server.nodeSelector]}
      tolerations: {from: [reports-server.tolerations]}
      affinity: {from: [reports-server.affinity]}
      priorityClassName: {from: [reports-server.priorityClassName]}
  - component: postgresql
    kind: StatefulSet
    files: [charts/reports-server/charts/postgresql/templates/primary/statefulset.yaml]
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
    files: [charts/reports-server/templates/hooks/pre-delete-api-service-cleanup.yaml]
    when: [reportsServer.enabled, reports-server.apiServicesManagement.enabled, "!reports-server.templating.enabled"]
    fields:
      nodeSelector: {from: [reports-server.apiServicesManagement.nodeSelector, reports-server.nodeSelector]}
      tolerations: {from: [reports-server.apiServicesManagement.tolerations, reports-server.tolerations]}
      nodeAffinity: {from: [reports-server.apiServicesManagement.nodeAffinity]}
      podAffinity: {from: [reports-server.apiServicesManagement.podAffinity]}
      podAntiAffinity: {from: [reports-server.apiServicesManagement.podAntiAffinity]}
  - component: postgresql-pgdumpall
    kind: CronJob
    files: [charts/reports-server/charts/postgresql/templates/backup/cronjob.yaml]
    when: [reportsServer.enabled, reports-server.postgresql.enabled, reports-server.postgresql.backup.enabled]
    fields:
      nodeSelector: {from: [reports-server.postgresql.backup.cronjob.nodeSelector]}
  - component: etcd
    kind: StatefulSet
    files: [charts/reports-server/templates/etcd.yaml]
    when: [reportsServer.enabled, reports-server.config.etcd.enabled]
    fields:
      affinity: {fixed: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, podAffinityTerm: {labelSelector: {matchExpressions: [{key: app, operator: In, values: [etcd-reports-server]}]}, topologyKey: kubernetes.io/hostname}}]}}}
  - component: postgresql-primary
    kind: StatefulSet
    files: [charts/reports-server/charts/postgresql/templates/primary/statefulset.yaml]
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
    files: [charts/reports-server/charts/postgresql/templates/read/statefulset.yaml]
    when: [reportsServer.enabled, reports-server.postgresql.enabled, "reports-server.postgresql.architecture=replication"]
    fields:
      nodeSelector: {from: [reports-server.postgresql.readReplicas.nodeSelector]}
      tolerations: {from: [reports-server.postgresql.readReplicas.tolerations]}
      affinity: {from: [reports-server.postgresql.readReplicas.affinity], computed: true}
      topologySpreadConstraints: {from: [reports-server.postgresql.readReplicas.topologySpreadConstraints]}
      priorityClassName: {from: [reports-server.postgresql.readReplicas.priorityClassName]}
      schedulerName: {from: [reports-server.postgresql.readReplicas.schedulerName]}
