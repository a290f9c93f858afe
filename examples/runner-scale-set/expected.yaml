apiVersion: actions.github.com/v1alpha1
kind: AutoscalingRunnerSet
metadata:
  name: builders
  namespace: ci
spec:
  githubConfigUrl: https://github.example.com/platform
  githubConfigSecret: github-app
  maxRunners: 20
  template:
    spec:
      containers:
      - name: runner
        image: example.com/actions-runner:2.330.0
        command: [/home/runner/run.sh]
      nodeSelector:
        example.com/pool: spot
      tolerations:
      - key: spot
        operator: Exists
  listenerTemplate:
    spec:
      containers:
      - name: listener
      terminationGracePeriodSeconds: 60
      nodeSelector:
        kubernetes.io/os: linux
        example.com/pool: system
