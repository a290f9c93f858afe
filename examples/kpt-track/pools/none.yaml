apiVersion: set-scheduling.fn/v1
kind: SetScheduling
metadata:
  name: pool
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  track: true
