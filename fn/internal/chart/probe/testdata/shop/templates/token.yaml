{{- if .Values.agent.enabled }}
{{- if not .Values.agent.token }}{{ fail "the agent needs agent.token" }}{{ end }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ .Release.Name }}-shop-agent
stringData:
  token: {{ .Values.agent.token }}
{{- end }}
