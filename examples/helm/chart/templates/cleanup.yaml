apiVersion: batch/v1
kind: Job
metadata:
  name: {{ .Release.Name }}-cleanup
  annotations:
    helm.sh/hook: pre-delete
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: cleanup
        image: {{ .Values.image }}
        args:
        - --delete-unbound={{ .Values.storageClass }}
