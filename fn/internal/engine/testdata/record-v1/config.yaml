apiVersion: set-scheduling.fn/v1
kind: SetScheduling
metadata:
  name: test
spec:
  track: true
  nodeSelector: {pool: new}
  priorityClassName: high
  tolerations:
  - {key: spot, operator: Exists, effect: NoExecute, tolerationSeconds: 30}
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchExpressions: [{key: zone, operator: In, values: [z1]}]
  remove:
    nodeLabels: [rack]
    tolerations: [retired]
