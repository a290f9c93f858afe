apiVersion: apps/v1
kind: Deployment
metadata:
  name: cache
spec:
  selector:
    matchLabels:
      app: cache
  template:
    metadata:
      labels:
        app: cache
    spec:
      nodeSelector:
        nodetype: caas_worker # not on a master
      containers:
      - name: cache
        image: example.com/cache:7.4
      tolerations:
      - key: dedicated
        value: platform
        effect: NoSchedule
      priorityClassName: platform
