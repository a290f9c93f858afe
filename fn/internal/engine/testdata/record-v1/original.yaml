apiVersion: v1
kind: List
items:
- apiVersion: actions.github.com/v1alpha1
  kind: AutoscalingRunnerSet
  metadata:
    name: builders
  spec:
    template:
      spec:
        containers: [{name: runner}]
        nodeSelector: {pool: old, rack: r1}
        priorityClassName: low
        priority: 10
        tolerations:
        - {key: retired, operator: Exists}
        - {key: spot, operator: Exists, effect: NoExecute}
        affinity:
          nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms:
              - matchExpressions: [{key: disk, operator: Exists}]
- apiVersion: ray.io/v1
  kind: RayCluster
  metadata:
    name: ray
  spec:
    workerGroupSpecs:
    - groupName: gpu/large
      template: {spec: {containers: [{name: ray}]}}
    - template: {spec: {containers: [{name: ray}]}}
