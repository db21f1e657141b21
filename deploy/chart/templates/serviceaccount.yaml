{{- include "reconcile-exporter.defaults" . -}}
{{- if .Values.serviceAccount.create }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ include "reconcile-exporter.serviceAccount" . | quote }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "reconcile-exporter.labels" (list .) | nindent 4 }}
  {{- with .Values.serviceAccount.annotations }}
  annotations: {{- include "reconcile-exporter.texts" (list .) | nindent 4 }}
  {{- end }}
# The exporter's Pods ask for the token themselves.
automountServiceAccountToken: false
{{- end }}
