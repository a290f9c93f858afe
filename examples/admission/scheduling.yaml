apiVersion: set-scheduling.fn/v1
kind: SetScheduling
metadata:
  name: platform
spec:
  nodeSelector:
    example.com/pool: general
  rules:
  - name: ci-on-spot
    include:
    - namespaceLabelSelector: example.com/use=ci
    nodeSelector:
      example.com/pool: spot
    tolerations:
    - {key: example.com/spot, operator: Exists, effect: NoSchedule}
