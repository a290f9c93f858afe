- chart: keda
  version: "2.19.0"
  before: "2.20.0"
  defaults:
    webhooks: {enabled: true}
  pods:
  - component: operator
    kind: Deployment
    files: [templates/manager/deployment.yaml]
    fields:
      nodeSelector: {from: [nodeSelector], fixed: {kubernetes.io/os: linux}}
      tolerations: {from: [tolerations]}
      affinity: {from: [operator.affinity, affinity]}
      priorityClassName: {from: [priorityClassName]}
    cases:
    - when: [podIdentity.gcp.enabled]
      fields:
        nodeSelector: {from: [nodeSelector], fixed: {kubernetes.io/os: linux, iam.gke.io/gke-metadata-server-enabled: "true"}}
  - component: operator-metrics-apiserver
    kind: Deployment
    files: [templates/metrics-server/deployment.yaml]
    fields:
      nodeSelector: {from: [nodeSelector], fixed: {kubernetes.io/os: linux}}
      tolerations: {from: [tolerations]}
      affinity: {from: [metricsServer.affinity, affinity]}
      priorityClassName: {from: [priorityClassName]}
  - component: admission-webhooks
    kind: Deployment
    files: [templates/webhooks/deployment.yaml]
    when: [webhooks.enabled]
    fields:
      nodeSelector: {from: [nodeSelector], fixed: {kubernetes.io/os: linux}}
      tolerations: {from: [tolerations]}
      affinity: {from: [webhooks.affinity, affinity]}
      priorityClassName: {from: [priorityClassName]}
- chart: keda
  version: "2.20.2"
  since: "2.20.0"
  defaults:
    metricsServer: {enabled: true}
    webhooks: {enabled: true}
  pods:
  - component: operator
    kind: Deployment
    files: [templates/manager/deployment.yaml]
    fields:
      nodeSelector: {from: [operator.nodeSelector, nodeSelector], fixed: {kubernetes.io/os: linux}}
      tolerations: {from: [operator.tolerations, tolerations]}
      affinity: {from: [operator.affinity, affinity]}
      priorityClassName: {from: [priorityClassName]}
    cases:
    - when: [podIdentity.gcp.enabled]
      fields:
        nodeSelector: {from: [operator.nodeSelector, nodeSelector], fixed: {kubernetes.io/os: linux, iam.gke.io/gke-metadata-server-enabled: "true"}}
  - component: operator-metrics-apiserver
    kind: Deployment
    files: [templates/metrics-server/deployment.yaml]
    when: [metricsServer.enabled]
    fields:
      nodeSelector: {from: [metricsServer.nodeSelector, nodeSelector], fixed: {kubernetes.io/os: linux}}
      tolerations: {from: [metricsServer.tolerations, tolerations]}
      affinity: {from: [metricsServer.affinity, affinity]}
      priorityClassName: {from: [priorityClassName]}
  - component: admission-webhooks
    kind: Deployment
    files: [templates/webhooks/deployment.yaml]
    when: [webhooks.enabled]
    fields:
      nodeSelector: {from: [webhooks.nodeSelector, nodeSelector], fixed: {kubernetes.io/os: linux}}
      tolerations: {from: [webhooks.tolerations, tolerations]}
      affinity: {from: [webhooks.affinity, affinity]}
      priorityClassName: {from: [priorityClassName]}
