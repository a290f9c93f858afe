apiVersion: v1
kind: List
items:
- apiVersion: actions.github.com/v1alpha1
  kind: AutoscalingRunnerSet
  metadata:
    name: builders
    annotations:
      set-scheduling.fn/applied.test: '{"v":1,"pods":[{"at":"spec/template/spec","changes":[{"field":"nodeSelector","key":"pool","was":"old","now":"new"},{"field":"nodeSelector","key":"rack","was":"r1"},{"field":"tolerations","index":0,"was":{"key":"retired","operator":"Exists"}},{"field":"tolerations","index":1,"was":{"key":"spot","operator":"Exists","effect":"NoExecute"},"now":{"key":"spot","operator":"Exists","effect":"NoExecute","tolerationSeconds":30}},{"field":"affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms","was":[{"matchExpressions":[{"key":"disk","operator":"Exists"}]}],"now":[{"matchExpressions":[{"key":"disk","operator":"Exists"},{"key":"zone","operator":"In","values":["z1"]}]}]},{"field":"priorityClassName","was":"low","now":"high"},{"field":"priority","was":10}]},{"at":"spec","changes":[{"field":"listenerTemplate.spec.nodeSelector","key":"pool","now":"new"},{"field":"listenerTemplate.spec.tolerations","now":{"key":"spot","operator":"Exists","effect":"NoExecute","tolerationSeconds":30}},{"field":"listenerTemplate.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms","now":[{"matchExpressions":[{"key":"zone","operator":"In","values":["z1"]}]}]},{"field":"listenerTemplate.spec.priorityClassName","now":"high"},{"field":"listenerTemplate.spec.nodeSelector","made":{"kubernetes.io/os":"linux"}},{"field":"listenerTemplate.spec","made":{"containers":[{"name":"listener"}],"terminationGracePeriodSeconds":60}}]}]}'
  spec:
    template:
      spec:
        containers: [{name: runner}]
        nodeSelector: {pool: new}
        priorityClassName: high
        tolerations:
        - {key: spot, operator: Exists, effect: NoExecute, tolerationSeconds: 30}
        affinity:
          nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms:
              - matchExpressions: [{key: disk, operator: Exists}, {key: zone, operator: In, values: [z1]}]
    listenerTemplate:
      spec:
        containers:
        - name: listener
        terminationGracePeriodSeconds: 60
        nodeSelector:
          kubernetes.io/os: linux
          pool: new
        tolerations:
        - key: spot
          operator: Exists
          effect: NoExecute
          tolerationSeconds: 30
        affinity:
          nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms:
              - matchExpressions:
                - key: zone
                  operator: In
                  values:
                  - z1
        priorityClassName: high
- apiVersion: ray.io/v1
  kind: RayCluster
  metadata:
    name: ray
    annotations:
      set-scheduling.fn/applied.test: '{"v":1,"pods":[{"at":"spec/workerGroupSpecs/[groupName=gpu~1large]/template/spec","changes":[{"field":"nodeSelector","key":"pool","now":"new"},{"field":"tolerations","now":{"key":"spot","operator":"Exists","effect":"NoExecute","tolerationSeconds":30}},{"field":"affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms","now":[{"matchExpressions":[{"key":"zone","operator":"In","values":["z1"]}]}]},{"field":"priorityClassName","now":"high"}]},{"at":"spec/workerGroupSpecs/[1]/template/spec","changes":[{"field":"nodeSelector","key":"pool","now":"new"},{"field":"tolerations","now":{"key":"spot","operator":"Exists","effect":"NoExecute","tolerationSeconds":30}},{"field":"affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms","now":[{"matchExpressions":[{"key":"zone","operator":"In","values":["z1"]}]}]},{"field":"priorityClassName","now":"high"}]}]}'
  spec:
    workerGroupSpecs:
    - groupName: gpu/large
      template: {spec: {containers: [{name: ray}], nodeSelector: {pool: new}, tolerations: [{key: spot, operator: Exists, effect: NoExecute, tolerationSeconds: 30}], affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [z1]}]}]}}}, priorityClassName: high}}
    - template: {spec: {containers: [{name: ray}], nodeSelector: {pool: new}, tolerations: [{key: spot, operator: Exists, effect: NoExecute, tolerationSeconds: 30}], affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [z1]}]}]}}}, priorityClassName: high}}
