apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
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
      - name: web
        image: example.com/web:1.4
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: inference
spec:
  selector:
    matchLabels:
      app: inference
  template:
    metadata:
      labels:
        app: inference
    spec:
      containers:
      - name: inference
        image: example.com/inference:0.6
        resources:
          limits:
            nvidia.com/gpu: 1
      nodeSelector:
        example.com/pool: gpu
      tolerations:
      - key: nvidia.com/gpu
        operator: Exists
