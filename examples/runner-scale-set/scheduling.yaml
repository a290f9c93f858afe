apiVersion: set-scheduling.fn/v1
kind: SetScheduling
metadata:
  name: ci
spec:
  rules:
  - name: runners-on-spot
    include: [{kind: AutoscalingRunnerSet, component: runner}]
    nodeSelector:
      example.com/pool: spot
    tolerations:
    - key: spot
      operator: Exists
  - name: listener-on-system
    include: [{kind: AutoscalingRunnerSet, component: listener}]
    nodeSelector:
      example.com/pool: system
