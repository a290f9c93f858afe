- chart: gateway-helm
  version: "1.9.0"
  pods:
  - component: envoy-gateway
    kind: Deployment
    fields:
      nodeSelector: {from: [deployment.pod.nodeSelector]}
      tolerations: {from: [deployment.pod.tolerations]}
      affinity: {from: [deployment.pod.affinity]}
      topologySpreadConstraints: {from: [deployment.pod.topologySpreadConstraints]}
      priorityClassName: {from: [deployment.priorityClassName]}
  - component: certgen
    kind: Job
    fields:
      nodeSelector: {from: [certgen.job.nodeSelector]}
      tolerations: {from: [certgen.job.tolerations]}
      affinity: {from: [certgen.job.affinity]}
