apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: logs
spec:
  selector:
    matchLabels: {app: logs}
  template:
    metadata:
      labels: {app: logs}
    spec:
      containers:
      - name: logs
        image: example.com/logs:1.9
        resources:
          requests: {cpu: 200m, memory: 256Mi}
