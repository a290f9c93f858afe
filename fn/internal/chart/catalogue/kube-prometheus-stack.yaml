- chart: kube-prometheus-stack
  version: "88.5.3"
  defaults:
    nodeExporter: {enabled: true}
    prometheus-node-exporter: {nodeSelector: {kubernetes.io/os: linux}, tolerations: [{effect: NoSchedule, operator: Exists}]}
    grafana: {enabled: true}
    kubeStateMetrics: {enabled: true}
    prometheusOperator: {enabled: true, admissionWebhooks: {enabled: true, patch: {enabled: true}}}
    alertmanager: {enabled: true, alertmanagerSpec: {podAntiAffinity: soft}}
    prometheus: {enabled: true, prometheusSpec: {podAntiAffinity: soft}}
    crds: {enabled: true}
    thanosRuler: {thanosRulerSpec: {podAntiAffinity: soft}}
    prometheus-windows-exporter: {nodeSelector: {kubernetes.io/os: windows}, tolerations: [{effect: NoSchedule, operator: Exists}]}
  pods:
  - component: prometheus-node-exporter
    kind: DaemonSet
    files: [charts/prometheus-node-exporter/templates/daemonset.yaml]
    when: [nodeExporter.enabled]
    fields:
      nodeSelector: {from: [prometheus-node-exporter.nodeSelector]}
      tolerations: {from: [prometheus-node-exporter.tolerations]}
      affinity: {from: [prometheus-node-exporter.affinity], implied: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: eks.amazonaws.com/compute-type, operator: NotIn, values: [fargate]}, {key: type, operator: NotIn, values: [virtual-kubelet]}]}]}}}}
      priorityClassName: {from: [prometheus-node-exporter.priorityClassName]}
  - component: grafana
    kind: Deployment
    files: [charts/grafana/templates/deployment.yaml, charts/grafana/templates/statefulset.yaml]
    when: [grafana.enabled]
    fields:
      nodeSelector: {from: [grafana.nodeSelector]}
      tolerations: {from: [grafana.tolerations]}
      affinity: {from: [grafana.affinity]}
      topologySpreadConstraints: {from: [grafana.topologySpreadConstraints]}
      priorityClassName: {from: [grafana.priorityClassName]}
      schedulerName: {from: [grafana.schedulerName]}
    cases:
    - when: [grafana.useStatefulSet]
      kind: StatefulSet
  - component: kube-state-metrics
    kind: Deployment
    files: [charts/kube-state-metrics/templates/deployment.yaml]
    when: [kubeStateMetrics.enabled]
    fields:
      nodeSelector: {from: [kube-state-metrics.nodeSelector]}
      tolerations: {from: [kube-state-metrics.tolerations]}
      affinity: {from: [kube-state-metrics.affinity]}
      topologySpreadConstraints: {from: [kube-state-metrics.topologySpreadConstraints]}
      priorityClassName: {from: [kube-state-metrics.priorityClassName]}
    cases:
    - when: [kube-state-metrics.autosharding.enabled]
      kind: StatefulSet
  - component: kube-promethe-operator
    kind: Deployment
    files: [templates/prometheus-operator/deployment.yaml]
    when: [prometheusOperator.enabled]
    fields:
      nodeSelector: {from: [prometheusOperator.nodeSelector]}
      tolerations: {from: [prometheusOperator.tolerations]}
      affinity: {from: [prometheusOperator.affinity]}
      priorityClassName: {from: [prometheusOperator.priorityClassName]}
  - component: kube-promethe-alertmanager
    apiVersion: monitoring.coreos.com/v1
    kind: Alertmanager
    files: [templates/alertmanager/alertmanager.yaml]
    when: [alertmanager.enabled]
    fields:
      nodeSelector: {from: [alertmanager.alertmanagerSpec.nodeSelector]}
      tolerations: {from: [alertmanager.alertmanagerSpec.tolerations]}
      affinity: {from: [alertmanager.alertmanagerSpec.affinity], ignores: [podAntiAffinity], fixed: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, podAffinityTerm: {topologyKey: kubernetes.io/hostname, labelSelector: {matchExpressions: [{key: app.kubernetes.io/name, operator: In, values: [alertmanager]}, {key: alertmanager, operator: In, values: [release-name-kube-promethe-alertmanager]}]}}}]}}}
      topologySpreadConstraints: {from: [alertmanager.alertmanagerSpec.topologySpreadConstraints]}
      priorityClassName: {from: [alertmanager.alertmanagerSpec.priorityClassName]}
      schedulerName: {from: [alertmanager.alertmanagerSpec.schedulerName]}
    cases:
    - when: ["alertmanager.alertmanagerSpec.podAntiAffinity=hard"]
      fields:
        affinity: {from: [alertmanager.alertmanagerSpec.affinity], ignores: [podAntiAffinity], fixed: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname, labelSelector: {matchExpressions: [{key: app.kubernetes.io/name, operator: In, values: [alertmanager]}, {key: alertmanager, operator: In, values: [release-name-kube-promethe-alertmanager]}]}}]}}}
  - component: kube-promethe-prometheus
    apiVersion: monitoring.coreos.com/v1
    kind: Prometheus
    files: [templates/prometheus/prometheus.yaml]
    when: [prometheus.enabled]
    fields:
      nodeSelector: {from: [prometheus.prometheusSpec.nodeSelector]}
      tolerations: {from: [prometheus.prometheusSpec.tolerations]}
      affinity: {from: [prometheus.prometheusSpec.affinity], ignores: [podAntiAffinity], fixed: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, podAffinityTerm: {topologyKey: kubernetes.io/hostname, labelSelector: {matchExpressions: [{key: app.kubernetes.io/name, operator: In, values: [prometheus]}, {key: app.kubernetes.io/instance, operator: In, values: [release-name-kube-promethe-prometheus]}]}}}]}}}
      topologySpreadConstraints: {from: [prometheus.prometheusSpec.topologySpreadConstraints]}
      priorityClassName: {from: [prometheus.prometheusSpec.priorityClassName]}
      schedulerName: {from: [prometheus.prometheusSpec.schedulerName]}
    cases:
    - when: [prometheus.agentMode]
      kind: PrometheusAgent
      fields:
        affinity: {from: [prometheus.prometheusSpec.affinity], ignores: [podAntiAffinity], fixed: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, podAffinityTerm: {topologyKey: kubernetes.io/hostname, labelSelector: {matchExpressions: [{key: app.kubernetes.io/name, operator: In, values: [prometheus-agent]}, {key: app.kubernetes.io/instance, operator: In, values: [release-name-kube-promethe-prometheus]}]}}}]}}}
    - when: ["prometheus.prometheusSpec.podAntiAffinity=hard"]
      fields:
        affinity: {from: [prometheus.prometheusSpec.affinity], ignores: [podAntiAffinity], fixed: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname, labelSelector: {matchExpressions: [{key: app.kubernetes.io/name, operator: In, values: [prometheus]}, {key: app.kubernetes.io/instance, operator: In, values: [release-name-kube-promethe-prometheus]}]}}]}}}
  - component: kube-promethe-admission-create
    kind: Job
    files: [templates/prometheus-operator/admission-webhooks/job-patch/job-createSecret.yaml]
    when: [prometheusOperator.enabled, prometheusOperator.admissionWebhooks.enabled, prometheusOperator.admissionWebhooks.patch.enabled, "!prometheusOperator.admissionWebhooks.certManager.enabled"]
    fields:
      nodeSelector: {from: [prometheusOperator.admissionWebhooks.patch.nodeSelector]}
      tolerations: {from: [prometheusOperator.admissionWebhooks.patch.tolerations]}
      affinity: {from: [prometheusOperator.admissionWebhooks.patch.affinity]}
      priorityClassName: {from: [prometheusOperator.admissionWebhooks.patch.priorityClassName]}
  - component: kube-promethe-admission-patch
    kind: Job
    files: [templates/prometheus-operator/admission-webhooks/job-patch/job-patchWebhook.yaml]
    when: [prometheusOperator.enabled, prometheusOperator.admissionWebhooks.enabled, prometheusOperator.admissionWebhooks.patch.enabled, "!prometheusOperator.admissionWebhooks.certManager.enabled"]
    fields:
      nodeSelector: {from: [prometheusOperator.admissionWebhooks.patch.nodeSelector]}
      tolerations: {from: [prometheusOperator.admissionWebhooks.patch.tolerations]}
      affinity: {from: [prometheusOperator.admissionWebhooks.patch.affinity]}
      priorityClassName: {from: [prometheusOperator.admissionWebhooks.patch.priorityClassName]}
  - component: crds-upgrade
    kind: Job
    files: [charts/crds/templates/upgrade/job.yaml]
    when: [crds.enabled, crds.upgradeJob.enabled]
    fields:
      nodeSelector: {from: [crds.upgradeJob.nodeSelector]}
      tolerations: {from: [crds.upgradeJob.tolerations]}
      affinity: {from: [crds.upgradeJob.affinity]}
      topologySpreadConstraints: {from: [crds.upgradeJob.topologySpreadConstraints]}
  - component: grafana-image-renderer
    kind: Deployment
    files: [charts/grafana/templates/image-renderer-deployment.yaml]
    when: [grafana.enabled, grafana.imageRenderer.enabled]
    fields:
      nodeSelector: {from: [grafana.imageRenderer.nodeSelector]}
      tolerations: {from: [grafana.imageRenderer.tolerations]}
      affinity: {from: [grafana.imageRenderer.affinity]}
      priorityClassName: {from: [grafana.imageRenderer.priorityClassName]}
      schedulerName: {from: [grafana.imageRenderer.schedulerName]}
  - component: kube-promethe-operator-webhook
    kind: Deployment
    files: [templates/prometheus-operator/admission-webhooks/deployment/deployment.yaml]
    when: [prometheusOperator.enabled, prometheusOperator.admissionWebhooks.deployment.enabled]
    fields:
      nodeSelector: {from: [prometheusOperator.admissionWebhooks.deployment.nodeSelector]}
      tolerations: {from: [prometheusOperator.admissionWebhooks.deployment.tolerations]}
      affinity: {from: [prometheusOperator.admissionWebhooks.deployment.affinity]}
      priorityClassName: {from: [prometheusOperator.admissionWebhooks.deployment.priorityClassName]}
  - component: kube-prometh-thanos-ruler
    apiVersion: monitoring.coreos.com/v1
    kind: ThanosRuler
    files: [templates/thanos-ruler/ruler.yaml]
    when: [thanosRuler.enabled]
    fields:
      nodeSelector: {from: [thanosRuler.thanosRulerSpec.nodeSelector]}
      tolerations: {from: [thanosRuler.thanosRulerSpec.tolerations]}
      affinity: {from: [thanosRuler.thanosRulerSpec.affinity], ignores: [podAntiAffinity], fixed: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, podAffinityTerm: {topologyKey: kubernetes.io/hostname, labelSelector: {matchExpressions: [{key: app.kubernetes.io/name, operator: In, values: [thanos-ruler]}, {key: thanos-ruler, operator: In, values: [release-name-kube-prometh-thanos-ruler]}]}}}]}}}
      topologySpreadConstraints: {from: [thanosRuler.thanosRulerSpec.topologySpreadConstraints]}
      priorityClassName: {from: [thanosRuler.thanosRulerSpec.priorityClassName]}
    cases:
    - when: ["thanosRuler.thanosRulerSpec.podAntiAffinity=hard"]
      fields:
        affinity: {from: [thanosRuler.thanosRulerSpec.affinity], ignores: [podAntiAffinity], fixed: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname, labelSelector: {matchExpressions: [{key: app.kubernetes.io/name, operator: In, values: [thanos-ruler]}, {key: thanos-ruler, operator: In, values: [release-name-kube-prometh-thanos-ruler]}]}}]}}}
  - component: prometheus-windows-exporter
    kind: DaemonSet
    files: [charts/prometheus-windows-exporter/templates/daemonset.yaml]
    when: [windowsMonitoring.enabled]
    fields:
      nodeSelector: {from: [prometheus-windows-exporter.nodeSelector]}
      tolerations: {from: [prometheus-windows-exporter.tolerations]}
      affinity: {from: [prometheus-windows-exporter.affinity]}
      priorityClassName: {from: [prometheus-windows-exporter.priorityClassName]}
