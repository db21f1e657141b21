{{- include "reconcile-exporter.defaults" . -}}
{{- with .Values.audit }}
{{- if .enabled }}
{{- $pods := 0 }}
{{- range include "reconcile-exporter.shards" $ | fromJsonArray }}{{ $pods = add $pods (int .replicas) }}{{ end }}
{{- if and (gt $pods 1) (not .fanOut) }}
{{- fail (printf "audit: each of the %d Pods needs every event, and a Service would hand it to one; run one Pod, or set audit.fanOut and have a log shipper post to them all" $pods) }}
{{- end }}
{{- if and .fanOut (or (ne .service.type "ClusterIP") .service.clusterIP) }}
{{- fail "audit.fanOut makes the Service headless, so it takes neither audit.service.type nor audit.service.clusterIP" }}
{{- end }}
apiVersion: v1
kind: Service
metadata:
  {{- /* Two names, because a Service cannot be made headless in place. */}}
  name: {{ include "reconcile-exporter.service" $ }}-{{ ternary "pods" "audit" .fanOut }}
  namespace: {{ quote $.Release.Namespace }}
  labels: {{- include "reconcile-exporter.labels" (list $ (dict "app.kubernetes.io/component" "audit")) | nindent 4 }}
  {{- with .service.annotations }}
  annotations: {{- include "reconcile-exporter.texts" (list .) | nindent 4 }}
  {{- end }}
spec:
  type: {{ .service.type }}
  {{- with ternary "None" .service.clusterIP .fanOut }}
  clusterIP: {{ quote . }}
  {{- end }}
  selector: {{- include "reconcile-exporter.selector" $ | nindent 4 }}
  ports:
    - name: audit
      port: 9742
      targetPort: audit
{{- end }}
{{- end }}
