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
        nodename: caas_worker1 # not on a master
      containers:
      - name: cache
        image: example.com/cache:7.4
