{{- include "reconcile-exporter.defaults" . -}}
{{- range include "reconcile-exporter.shards" . | fromJsonArray }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .deployment }}
  namespace: {{ quote $.Release.Namespace }}
  labels: {{- include "reconcile-exporter.labels" (list $) | nindent 4 }}
data:
  config.yaml: | {{- toYaml .config | nindent 4 }}
{{- end }}
