apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: {{ .Release.Name }}-provisioner
spec:
  selector:
    matchLabels:
      app: {{ .Release.Name }}-provisioner
  template:
    metadata:
      labels:
        app: {{ .Release.Name }}-provisioner
    spec:
      containers:
      - name: provisioner
        image: {{ .Values.image }}
        args:
        - --storage-class={{ .Values.storageClass }}
        volumeMounts:
        - name: disks
          mountPath: /disks
      volumes:
      - name: disks
        hostPath:
          path: {{ .Values.diskFolder }}
