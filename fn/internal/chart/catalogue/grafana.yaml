- chart: grafana
  version: "12.11.1"
  pods:
  - component: grafana
    kind: Deployment
    files: [templates/deployment.yaml, templates/statefulset.yaml]
    fields:
      nodeSelector: {from: [nodeSelector]}
      tolerations: {from: [tolerations]}
      affinity: {from: [affinity]}
      topologySpreadConstraints: {from: [topologySpreadConstraints]}
      priorityClassName: {from: [priorityClassName]}
      schedulerName: {from: [schedulerName]}
    cases:
    - when: [useStatefulSet]
      kind: StatefulSet
  - component: image-renderer
    kind: Deployment
    files: [templates/image-renderer-deployment.yaml]
    when: [imageRenderer.enabled]
    fields:
      nodeSelector: {from: [imageRenderer.nodeSelector]}
      tolerations: {from: [imageRenderer.tolerations]}
      affinity: {from: [imageRenderer.affinity]}
      priorityClassName: {from: [imageRenderer.priorityClassName]}
      schedulerName: {from: [imageRenderer.schedulerName]}
