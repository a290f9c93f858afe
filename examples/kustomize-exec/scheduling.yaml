apiVersion: set-scheduling.fn/v1
kind: SetScheduling
metadata:
  name: shop
  annotations:
    config.kubernetes.io/function: |
      exec:
        path: set-scheduling
spec:
  tolerations:
  - {key: dedicated, value: shop, effect: NoSchedule}
  rules:
  - name: spread-services
    include: [{kind: Deployment}]
    # Each workload's own selector becomes the labelSelector.
    topologySpreadConstraints:
    - {maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: ScheduleAnyway}
