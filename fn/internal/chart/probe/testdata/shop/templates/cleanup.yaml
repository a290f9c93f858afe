{{- if .Values.cleanup.enabled }}
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ .Release.Name }}-shop-cleanup
  annotations:
    helm.sh/hook: pre-delete
spec:
  template:
    spec:
      {{- include "shop.containers" . | nindent 6 }}
      restartPolicy: Never
{{- end }}
