- chart: gateway-helm
  version: "1.1.4"
  before: "1.2.0"
  pods:
  - component: envoy-gateway
    kind: Deployment
    files: [templates/envoy-gateway-deployment.yaml]
    fields:
      tolerations: {from: [deployment.pod.tolerations]}
      affinity: {from: [deployment.pod.affinity]}
      topologySpreadConstraints: {from: [deployment.pod.topologySpreadConstraints]}
  - component: certgen
    kind: Job
    files: [templates/certgen.yaml]
- chart: gateway-helm
  version: "1.9.0"
  since: "1.2.0"
  pods:
  - component: envoy-gateway
    kind: Deployment
    files: [templates/envoy-gateway-deployment.yaml]
    fields:
      nodeSelector: {from: [deployment.pod.nodeSelector]}
      tolerations: {from: [deployment.pod.tolerations]}
      affinity: {from: [deployment.pod.affinity]}
      topologySpreadConstraints: {from: [deployment.pod.topologySpreadConstraints]}
      priorityClassName: {from: [deployment.priorityClassName]}
  - component: certgen
    kind: Job
    files: [templates/certgen.yaml]
    fields:
      nodeSelector: {from: [certgen.job.nodeSelector]}
      tolerations: {from: [certgen.job.tolerations]}
      affinity: {from: [certgen.job.affinity]}
