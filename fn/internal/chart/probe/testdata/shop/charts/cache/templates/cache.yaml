apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: {{ .Release.Name }}-sessions
spec:
  template:
    spec:
      containers:
      - {name: main, image: example.com/cache}
      nodeSelector: {{ toJson .Values.placement.extraNodeSelector }}
      tolerations: {{ toJson .Values.placement.tolerations }}
