apiVersion: set-scheduling.fn/v1
kind: SetScheduling
metadata:
  name: zones
  annotations:
    config.kubernetes.io/function: |
      container:
        image: set-scheduling:latest
spec:
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchExpressions:
          - {key: topology.kubernetes.io/zone, operator: In, values: [east-a, east-b]}
