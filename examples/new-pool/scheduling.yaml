apiVersion: set-scheduling.fn/v1
kind: SetScheduling
metadata:
  name: new-pool
spec:
  tolerations:
  - {key: dedicated, value: shop, effect: NoSchedule}
  rules:
  - name: move
    exclude:
    - kind: DaemonSet
    nodeSelector:
      example.com/pool: shop
