apiVersion: set-scheduling.fn/v1
kind: SetScheduling
metadata:
  name: platform
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  priorityClassName: platform
  tolerations:
  - key: dedicated
    value: platform
    effect: NoSchedule
