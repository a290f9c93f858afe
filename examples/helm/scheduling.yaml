apiVersion: set-scheduling.fn/v1
kind: SetScheduling
metadata:
  name: storage
spec:
  tolerations:
  - key: dedicated
    value: storage
    effect: NoSchedule
  - key: node-role.kubernetes.io/control-plane
    operator: Exists
    effect: NoSchedule
