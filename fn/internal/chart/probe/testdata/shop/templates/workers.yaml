{{- range $name, $worker := .Values.workers }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $.Release.Name }}-shop-{{ $name }}
spec:
  template:
    spec:
      {{- include "shop.containers" $ | nindent 6 }}
      {{- with $worker.nodeSelector | default $.Values.global.nodeSelector }}
      nodeSelector: {{ toJson . }}
      {{- end }}
      {{- with $worker.tolerations | default $.Values.global.tolerations }}
      tolerations: {{ toJson . }}
      {{- end }}
{{- end }}
