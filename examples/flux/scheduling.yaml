apiVersion: set-scheduling.fn/v1
kind: SetScheduling
metadata:
  name: platform
spec:
  tolerations:
  - key: dedicated
    value: platform
    effect: NoSchedule
  rules:
  - name: pool
    exclude:
    - kind: DaemonSet
    nodeSelector:
      example.com/pool: platform
