{{- include "reconcile-exporter.defaults" . -}}
{{- if include "reconcile-exporter.alerted" . }}
{{- $values := .Values.prometheusRule }}
{{- $groups := (include "reconcile-exporter.rules" . | fromYaml).groups }}
{{- $added := include "reconcile-exporter.texts" (list $values.alertLabels) | fromYaml }}
{{- range $label := omit $added "team" | keys | sortAlpha }}
  {{- /* A firing alert is matched against its series, which would lack the label. */}}
  {{- if regexMatch (printf `(by|on) \(([a-z_]+, )*%s[,)]` (regexQuoteMeta $label)) (toJson $groups) }}
    {{- fail (printf "prometheusRule.alertLabels.%s: the rules match on this label. Set it in serviceMonitor.relabelings, or as an external label of Prometheus" $label) }}
  {{- end }}
{{- end }}
{{- range $group := $groups }}
  {{- $kept := list }}
  {{- range .rules }}
    {{- if not .alert }}
      {{- $kept = append $kept . }}
    {{- else if not (has .alert ($values.disabled | default list)) }}
      {{- $labels := include "reconcile-exporter.texts" (list $values.alertLabels .labels) | fromYaml }}
      {{- if and $added.severity (not (hasKey ($values.severities | default dict) .alert)) }}
        {{- $_ := set $labels "severity" $added.severity }}
      {{- end }}
      {{- /* For the alerts that name no team of their own. */}}
      {{- with $added.team }}
        {{- $_ := set $labels "team" (printf "{{ or $labels.team %q }}" .) }}
      {{- end }}
      {{- if eq (get $labels "form") "not_granted" }}
        {{- /* Prometheus would take braces in a glob for a template. */}}
        {{- $_ := set .annotations "command" (include "reconcile-exporter.grantCommand" $ | replace "{{" "{{ `{{` }}") }}
      {{- end }}
      {{- $kept = append $kept (set . "labels" $labels) }}
    {{- end }}
  {{- end }}
  {{- $_ := set $group "rules" $kept }}
{{- end }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ include "reconcile-exporter.name" . }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "reconcile-exporter.labels" (list . (include "reconcile-exporter.releaseLabel" . | fromYaml) $values.labels) | nindent 4 }}
spec:
  groups: {{- toYaml $groups | nindent 4 }}
{{- end }}
