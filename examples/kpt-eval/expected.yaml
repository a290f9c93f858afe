apiVersion: apps/v1
kind: Deployment
metadata:
  name: worker
spec:
  selector:
    matchLabels:
      app: worker
  template:
    metadata:
      labels:
        app: worker
    spec:
      containers:
      - name: worker
        image: example.com/worker:5.0
      nodeSelector:
        example.com/pool: batch
      tolerations:
      - key: dedicated
        operator: Equal
        value: batch
        effect: NoSchedule
