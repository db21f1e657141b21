{{/* `reconcile-exporter rbac` derives the same name from --release. */}}
{{- define "reconcile-exporter.name" -}}
{{- ternary .Release.Name (printf "%s-reconcile-exporter" .Release.Name) (contains "reconcile-exporter" .Release.Name) -}}
{{- end }}

{{- define "reconcile-exporter.service" -}}
{{- include "reconcile-exporter.name" . | trunc 57 | trimSuffix "-" -}}
{{- end }}

{{- define "reconcile-exporter.serviceAccount" -}}
{{- .Values.serviceAccount.name | default (include "reconcile-exporter.name" .) -}}
{{- end }}

{{- define "reconcile-exporter.selector" -}}
app.kubernetes.io/name: reconcile-exporter
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{/* Takes the root, then any further labels, the weakest first. */}}
{{- define "reconcile-exporter.labels" -}}
{{- $root := first . }}
{{- $own := include "reconcile-exporter.selector" $root | fromYaml }}
{{- $_ := set $own "app.kubernetes.io/version" $root.Chart.AppVersion }}
{{- $_ := set $own "app.kubernetes.io/managed-by" $root.Release.Service }}
{{- include "reconcile-exporter.texts" (concat (list $root.Values.commonLabels) (rest .) (list $own)) }}
{{- end }}

{{/* Merges a list of maps, as text: `--set key=1` gives a number, which no label or annotation may be. */}}
{{- define "reconcile-exporter.texts" -}}
{{- $merged := dict }}
{{- range . }}
{{- range $key, $value := . }}
{{- if kindIs "invalid" $value | not }}
{{- $_ := set $merged $key (kindIs "string" $value | ternary $value (toJson $value)) }}
{{- end }}
{{- end }}
{{- end }}
{{- toYaml $merged }}
{{- end }}

{{- define "reconcile-exporter.releaseLabel" -}}
{{- with .Values.prometheusRelease }}release: {{ quote . }}{{ end }}
{{- end }}

{{/* Takes the root, a switch and the kind that it needs. `auto` asks for no right that a namespace's admin may lack. */}}
{{- define "reconcile-exporter.switchedOn" -}}
{{- $root := index . 0 }}
{{- $switch := index . 1 | toString }}
{{- $clusterWide := empty (include "reconcile-exporter.watch" $root | fromJson).namespaces }}
{{- if or (eq $switch "true") (and (eq $switch "auto") $clusterWide ($root.Capabilities.APIVersions.Has (index . 2))) }}true{{ end }}
{{- end }}

{{- define "reconcile-exporter.monitored" -}}
{{- include "reconcile-exporter.switchedOn" (list . .Values.serviceMonitor.enabled "monitoring.coreos.com/v1/ServiceMonitor") }}
{{- end }}

{{- define "reconcile-exporter.alerted" -}}
{{- include "reconcile-exporter.switchedOn" (list . .Values.prometheusRule.enabled "monitoring.coreos.com/v1/PrometheusRule") }}
{{- end }}
