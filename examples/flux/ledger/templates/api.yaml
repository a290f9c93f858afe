apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}-api
spec:
  selector:
    matchLabels:
      app: {{ .Release.Name }}-api
  template:
    metadata:
      labels:
        app: {{ .Release.Name }}-api
    spec:
      containers:
      - name: api
        image: {{ .Values.api.image }}
      nodeSelector: {{- toYaml .Values.api.nodeSelector | nindent 8 }}
      tolerations:
      - key: CriticalAddonsOnly
        operator: Exists
      {{- with .Values.api.extraTolerations }}
      {{- toYaml . | nindent 6 }}
      {{- end }}
