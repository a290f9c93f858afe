apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: prod
spec:
  selector:
    matchLabels:
      app: web
  template:
    metadata:
      labels:
        app: web
    spec:
      containers:
      - image: example.com/shop/web:1.4.0
        name: web
      nodeSelector:
        example.com/pool: shop
        nodetype: caas_worker
      priorityClassName: important
      tolerations:
      - effect: NoSchedule
        key: dedicated
        value: shop
