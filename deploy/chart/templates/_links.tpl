{{/* Where the alerts link to. By default these are Services, as in kube-prometheus-stack's own links. */}}
{{- define "reconcile-exporter.links" -}}
{{- $values := .Values.prometheusRule }}
{{- $scheme := empty .Values.web.tlsSecret | ternary "http" "https" }}
{{- $page := printf "%s://%s.%s.svc:9741" $scheme (include "reconcile-exporter.service" .) .Release.Namespace }}
{{- $runbooks := trimSuffix "/" $values.runbookBase }}
{{- if hasSuffix "/runbooks" $runbooks }}{{ $page = trimSuffix "/runbooks" $runbooks }}{{ end }}
{{- $page = $values.pageBase | default $page | trimSuffix "/" }}
{{- /* Grafana's chart names its Service after the release, and serves on port 80. */}}
{{- $stack := .Values.prometheusRelease | default "grafana" }}
{{- $service := contains "grafana" $stack | ternary $stack (print $stack "-grafana") }}
{{- $grafana := printf "http://%s.%s.svc" $service (.Values.dashboards.namespace | default .Release.Namespace) }}
{{- $grafana = $values.grafanaBase | default $grafana | trimSuffix "/" }}
{{- toJson (dict "page" $page "runbook" ($runbooks | default (print $page "/runbooks")) "grafana" $grafana) }}
{{- end }}
