{{- include "reconcile-exporter.defaults" . -}}
{{- with include "reconcile-exporter.webConfig" . }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ include "reconcile-exporter.name" $ }}-web-config
  namespace: {{ quote $.Release.Namespace }}
  labels: {{- include "reconcile-exporter.labels" (list $) | nindent 4 }}
data:
  web.yaml: {{ b64enc . }}
{{- end }}
