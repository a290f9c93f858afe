apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 2
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      # Next to the ingress.
      nodeSelector:
        nodename: caas_worker1

      containers:
      - name: web
        image: example.com/web:1.4
---
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  selector: {app: web}
  ports:
  - port: 80
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: report
spec:
  schedule: "0 3 * * *"
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: Never
          tolerations:
            - key: spot  # it can start again
              operator: Exists
          containers:
            - name: report
              image: example.com/report:2.0
