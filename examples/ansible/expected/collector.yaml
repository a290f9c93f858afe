apiVersion: apps/v1
kind: Deployment
metadata:
  name: collector
  namespace: monitoring
spec:
  replicas: 1
  selector:
    matchLabels:
      app: collector
  template:
    metadata:
      labels:
        app: collector
    spec:
      nodeSelector:
        nodetype: caas_master
      containers:
        - name: collector
          image: example.com/collector:1.9
          args:
            - --scrape=nodes
            - --scrape=pods
