apiVersion: set-scheduling.fn/v1
kind: SetScheduling
metadata:
  name: environments
spec:
  nodeSelector:
    example.com/pool: general
  tolerations:
  - key: dedicated
    value: shop
    effect: NoSchedule
  rules:
  - include:
    - namespace: prod
    priorityClassName: shop-prod
