- chart: gha-runner-scale-set
  version: "0.14.2"
  pods:
  - component: runner
    apiVersion: actions.github.com/v1alpha1
    kind: AutoscalingRunnerSet
    files: [templates/autoscalingrunnerset.yaml]
    fields:
      nodeSelector: {from: [template.spec.nodeSelector]}
      tolerations: {from: [template.spec.tolerations]}
      affinity: {from: [template.spec.affinity]}
      topologySpreadConstraints: {from: [template.spec.topologySpreadConstraints]}
      priorityClassName: {from: [template.spec.priorityClassName]}
      schedulerName: {from: [template.spec.schedulerName]}
      runtimeClassName: {from: [template.spec.runtimeClassName]}
  - component: listener
    apiVersion: actions.github.com/v1alpha1
    kind: AutoscalingRunnerSet
    files: [templates/autoscalingrunnerset.yaml]
    seed:
      listenerTemplate.spec: {containers: [{name: listener}], terminationGracePeriodSeconds: 60, nodeSelector: {kubernetes.io/os: linux}}
    fields:
      nodeSelector: {from: [listenerTemplate.spec.nodeSelector], implied: {kubernetes.io/os: linux}}
      tolerations: {from: [listenerTemplate.spec.tolerations]}
      affinity: {from: [listenerTemplate.spec.affinity]}
      topologySpreadConstraints: {from: [listenerTemplate.spec.topologySpreadConstraints]}
      priorityClassName: {from: [listenerTemplate.spec.priorityClassName]}
      schedulerName: {from: [listenerTemplate.spec.schedulerName]}
      runtimeClassName: {from: [listenerTemplate.spec.runtimeClassName]}
