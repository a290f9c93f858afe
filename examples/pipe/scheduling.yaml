apiVersion: set-scheduling.fn/v1
kind: SetScheduling
metadata:
  name: platform
spec:
  nodeSelector:
    example.com/pool: platform
  tolerations:
  - key: dedicated
    operator: Equal
    value: platform
    effect: NoSchedule
