- chart: keda
  version: "2.20.2"
  defaults:
    metricsServer: {enabled: true}
    webhooks: {enabled: true}
  pods:
  - component: operator
    kind: Deployment
    fields:
      nodeSelector: {from: [operator.nodeSelector, nodeSelector], fixed: {kubernetes.io/os: linux}}
      tolerations: {from: [operator.tolerations, tolerations]}
      affinity: {from: [operator.affinity, affinity]}
      priorityClassName: {from: [priorityClassName]}
  - component: operator-metrics-apiserver
    kind: Deployment
    when: [metricsServer.enabled]
    fields:
      nodeSelector: {from: [metricsServer.nodeSelector, nodeSelector], fixed: {kubernetes.io/os: linux}}
      tolerations: {from: [metricsServer.tolerations, tolerations]}
      affinity: {from: [metricsServer.affinity, affinity]}
      priorityClassName: {from: [priorityClassName]}
  - component: admission-webhooks
    kind: Deployment
    when: [webhooks.enabled]
    fields:
      nodeSelector: {from: [webhooks.nodeSelector, nodeSelector], fixed: {kubernetes.io/os: linux}}
      tolerations: {from: [webhooks.tolerations, tolerations]}
      affinity: {from: [webhooks.affinity, affinity]}
      priorityClassName: {from: [priorityClassName]}
  - component: cert-manager-keda-issuer
    kind: Issuer
    when: [certificates.certManager.enabled]
  - component: cert-manager-self-issuer
    kind: Issuer
    when: [certificates.certManager.enabled]
