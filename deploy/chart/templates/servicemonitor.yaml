{{- include "reconcile-exporter.defaults" . -}}
{{- if include "reconcile-exporter.monitored" . }}
{{- $monitor := .Values.serviceMonitor }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "reconcile-exporter.name" . }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "reconcile-exporter.labels" (list . (include "reconcile-exporter.releaseLabel" . | fromYaml) $monitor.labels) | nindent 4 }}
spec:
  # ReconcileExporterDown looks for this job, and for each shard in it.
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels:
      {{- include "reconcile-exporter.selector" . | nindent 6 }}
      app.kubernetes.io/component: metrics
  endpoints:
    - port: metrics
      interval: {{ $monitor.interval }}
      {{- with $monitor.scrapeTimeout }}
      scrapeTimeout: {{ . }}
      {{- end }}
      {{- with .Values.web.tlsSecret }}
      {{- $serverName := printf "%s.%s.svc" (include "reconcile-exporter.service" $) $.Release.Namespace }}
      {{- $trust := dict "serverName" $serverName "ca" (dict "secret" (dict "name" . "key" "ca.crt")) }}
      scheme: https
      tlsConfig: {{- $monitor.tlsConfig | default $trust | toYaml | nindent 8 }}
      {{- end }}
      {{- if .Values.web.basicAuthUsers }}
      {{- $secret := required "serviceMonitor.basicAuthSecret: with web.basicAuthUsers, name a Secret with Prometheus's `username` and `password`" $monitor.basicAuthSecret }}
      basicAuth:
        username: {name: {{ quote $secret }}, key: username}
        password: {name: {{ quote $secret }}, key: password}
      {{- end }}
      relabelings:
        - action: replace
          sourceLabels: [__meta_kubernetes_pod_label_reconcile_exporter_shard]
          targetLabel: shard
        {{- with $monitor.relabelings }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
      {{- with $monitor.metricRelabelings }}
      metricRelabelings: {{- toYaml . | nindent 8 }}
      {{- end }}
{{- end }}
