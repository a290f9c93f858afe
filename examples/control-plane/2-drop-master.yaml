apiVersion: set-scheduling.fn/v1
kind: SetScheduling
metadata:
  name: control-plane
spec:
  migrate:
    presets: [control-plane]
  remove:
    tolerations: [node-role.kubernetes.io/master]
