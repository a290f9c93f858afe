apiVersion: apps/v1
kind: Deployment
metadata:
  name: checkout
spec:
  selector:
    matchLabels:
      app: checkout
  template:
    metadata:
      labels:
        app: checkout
    spec:
      tolerations:
      - key: spot
        operator: Exists
      containers:
      - name: checkout
        image: example.com/checkout:2.7
