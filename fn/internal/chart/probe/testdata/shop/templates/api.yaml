apiVersion: apps/v1
kind: {{ .Values.api.kind }}
metadata:
  name: {{ .Release.Name }}-shop-api
spec:
  template:
    spec:
      {{- include "shop.containers" . | nindent 6 }}
      {{- with .Values.api.nodeSelector | default .Values.global.nodeSelector }}
      nodeSelector: {{ toJson . }}
      {{- end }}
      {{- with .Values.api.tolerations | default .Values.global.tolerations }}
      tolerations: {{ toJson . }}
      {{- end }}
      {{- if .Values.api.affinity }}
      affinity: {{ toJson .Values.api.affinity }}
      {{- else }}
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {release: {{ .Release.Name }}}}}
      {{- end }}
      priorityClassName: {{ .Values.api.priorityClassName | default "shop" }}
      {{- with .Values.api.schedulerName }}
      schedulerName: {{ . }}
      {{- end }}
