apiVersion: apps/v1
kind: Deployment
metadata:
  name: api
spec:
  replicas: 1
  selector:
    matchLabels: {app: api}
  template:
    metadata:
      labels: {app: api}
    spec:
      containers:
      - name: api
        image: example.com/api:3.2
        resources:
          requests: {cpu: 1500m, memory: 2Gi}
      nodeSelector:
        example.com/pool: shop
      tolerations:
      - key: dedicated
        value: shop
        effect: NoSchedule
---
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
      tolerations:
      - key: dedicated
        value: shop
        effect: NoSchedule
