apiVersion: argoproj.io/v1alpha1
kind: ConfigManagementPlugin
metadata:
  name: set-scheduling
spec:
  generate:
    command: [/set-scheduling, --config, scheduling.yaml, deploy]
