apiVersion: apps/v1
kind: Deployment
metadata:
  name: api
  namespace: shop
spec:
  selector:
    matchLabels:
      app: api
  template:
    metadata:
      labels:
        app: api
    spec:
      containers:
      - image: example.com/api:3.1
        name: api
      nodeSelector:
        nodetype: caas_worker
      tolerations:
      - effect: NoSchedule
        key: dedicated
        value: shop
      topologySpreadConstraints:
      - labelSelector:
          matchLabels:
            app: api
        maxSkew: 1
        topologyKey: topology.kubernetes.io/zone
        whenUnsatisfiable: ScheduleAnyway
---
apiVersion: batch/v1
kind: Job
metadata:
  name: migrate
  namespace: shop
spec:
  template:
    spec:
      containers:
      - image: example.com/api:3.1
        name: migrate
      restartPolicy: Never
      tolerations:
      - effect: NoSchedule
        key: dedicated
        value: shop
