apiVersion: set-scheduling.fn/v1
kind: SetScheduling
metadata:
  name: shop
spec:
  nodeSelector:
    example.com/pool: shop
  tolerations:
  - {key: dedicated, value: shop, effect: NoSchedule}
  rules:
  - name: production
    include:
    - namespace: prod
    priorityClassName: important
