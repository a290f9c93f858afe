apiVersion: apps/v1
kind: Deployment
metadata:
  name: cache
  namespace: ci
  annotations:
    set-scheduling.fn/skip: "true"
spec:
  selector:
    matchLabels: {app: cache}
  template:
    metadata:
      labels: {app: cache}
    spec:
      containers:
      - {name: cache, image: example.com/cache}
