{{- include "reconcile-exporter.defaults" . -}}
apiVersion: v1
kind: Service
metadata:
  name: {{ include "reconcile-exporter.service" . }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "reconcile-exporter.labels" (list . (dict "app.kubernetes.io/component" "metrics")) | nindent 4 }}
  {{- with .Values.service.annotations }}
  annotations: {{- include "reconcile-exporter.texts" (list .) | nindent 4 }}
  {{- end }}
spec:
  selector: {{- include "reconcile-exporter.selector" . | nindent 4 }}
  ports:
    - name: metrics
      port: 9741
      targetPort: metrics
