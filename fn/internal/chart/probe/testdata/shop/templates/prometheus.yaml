{{- if .Values.monitoring.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: Prometheus
metadata:
  name: {{ .Release.Name }}-shop-prometheus
spec: {{ toJson .Values.monitoring.spec }}
{{- end }}
