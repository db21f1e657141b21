{{/* Seconds, or a duration such as 1h30m, as seconds. */}}
{{- define "reconcile-exporter.seconds" -}}
{{- if regexMatch "[wdhms]$" (toString .) }}
{{- $units := dict "w" 604800 "d" 86400 "h" 3600 "m" 60 "s" 1 }}
{{- $total := 0 }}
{{- range regexFindAll "[0-9]+[wdhms]" . -1 }}
{{- $total = add $total (mul (trimAll "wdhms" . | atoi) (get $units (trunc -1 .))) }}
{{- end }}
{{- $total }}
{{- else }}
{{- int64 . }}
{{- end }}
{{- end }}

{{/* Seconds in the largest units that fit, as exporter/durations.py spells them. */}}
{{- define "reconcile-exporter.duration" -}}
{{- $rest := int64 . }}
{{- if not $rest }}0s{{ end }}
{{- range list (list "d" 86400) (list "h" 3600) (list "m" 60) (list "s" 1) }}
{{- $unit := first . }}
{{- with div $rest (last .) }}{{ . }}{{ $unit }}{{ end }}
{{- $rest = mod $rest (last .) }}
{{- end }}
{{- end }}

{{/* files/rules.yaml with the values in place of its @{placeholders}. */}}
{{- define "reconcile-exporter.rules" -}}
{{- $values := .Values.prometheusRule }}
{{- $text := .Files.Get "files/rules.yaml" }}
{{- range $name, $address := include "reconcile-exporter.links" . | fromJson }}
  {{- $text = replace (printf "@{%s_base}" $name) $address $text }}
{{- end }}
{{- $text = replace "@{own_fault_severity}" $values.objectFaultSeverity $text }}
{{- range $alert, $severity := $values.severities }}
  {{- $text = regexReplaceAll (printf `@\{(warning|critical)_%s\}` $alert) $text $severity }}
{{- end }}
{{- $text = regexReplaceAll `@\{(warning|critical)_[A-Z]\w+\}` $text "${1}" }}
{{- range $name, $sort := (fromYaml $text).thresholds }}
  {{- $value := get $values.thresholds $name }}
  {{- if eq $sort "time" }}
    {{- $value = include "reconcile-exporter.seconds" $value }}
    {{- $text = replace (printf "@{%s:t}" $name) (include "reconcile-exporter.duration" $value) $text }}
  {{- else if eq $sort "count" }}
    {{- $value = int64 $value | toString }}
  {{- else }}
    {{- $value = regexReplaceAll "^[0-9]+$" (float64 $value | toJson) "${0}.0" }}
  {{- end }}
  {{- $text = replace (printf "@{%s}" $name) $value $text }}
{{- end }}
{{- $text }}
{{- end }}

{{/* The thresholds that differ from the exporter's own defaults, for its config file. */}}
{{- define "reconcile-exporter.tunedThresholds" -}}
{{- $defaults := .Files.Get "files/thresholds.yaml" | fromYaml }}
{{- $tuned := dict }}
{{- range $name, $value := .Values.prometheusRule.thresholds }}
  {{- if ne (toString $value) (get $defaults $name | toString) }}{{ $_ := set $tuned $name $value }}{{ end }}
{{- end }}
{{- toJson $tuned }}
{{- end }}
