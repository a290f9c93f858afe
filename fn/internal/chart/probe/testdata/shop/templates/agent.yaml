{{- if .Values.agent.enabled }}
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: {{ .Release.Name }}-shop-agent
spec:
  template:
    spec:
      {{- include "shop.containers" . | nindent 6 }}
      nodeSelector: {{ toJson (merge (dict) .Values.agent.nodeSelector .Values.global.nodeSelector) }}
      tolerations:
      {{- if .Values.agent.tolerateAll }}
      - operator: Exists
      {{- else }}
      - {key: node.kubernetes.io/not-ready, operator: Exists}
      {{- range .Values.agent.tolerations }}
      - {{ toJson . }}
      {{- end }}
      {{- end }}
{{- end }}
