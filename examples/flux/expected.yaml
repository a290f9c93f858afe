---
# Source: ledger/templates/api.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: books-api
spec:
  selector:
    matchLabels:
      app: books-api
  template:
    metadata:
      labels:
        app: books-api
    spec:
      containers:
      - name: api
        image: example.com/ledger:2.1
      nodeSelector:
        example.com/pool: platform
        kubernetes.io/os: linux
      tolerations:
      - key: CriticalAddonsOnly
        operator: Exists
      - effect: NoSchedule
        key: dedicated
        value: platform
