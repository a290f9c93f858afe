apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: db
spec:
  serviceName: db
  selector:
    matchLabels: {app: db}
  template:
    metadata:
      labels: {app: db}
    spec:
      nodeSelector:
        nodename: caas_worker2
      containers:
      - name: db
        image: example.com/db:16
        volumeMounts:
        - {name: data, mountPath: /var/lib/db}
      volumes:
      - name: data
        hostPath: {path: /srv/db}
