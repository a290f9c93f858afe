apiVersion: apps/v1
kind: Deployment
metadata:
  name: checkout
  annotations:
    set-scheduling.fn/applied.pool: '{"v":1,"pods":[{"at":"spec/template/spec","changes":[{"field":"nodeSelector","key":"example.com/pool","now":"blue"},{"field":"tolerations","now":{"key":"example.com/blue","operator":"Exists"}}]}]}'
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
      - key: example.com/blue
        operator: Exists
      containers:
      - name: checkout
        image: example.com/checkout:2.7
      nodeSelector:
        example.com/pool: blue
