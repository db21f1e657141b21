{{/*
Gives each missing value its default. `helm upgrade --reuse-values` takes the old chart's defaults in place of this
one's, and so lacks every value that was added since. Each template starts with this.
*/}}
{{- define "reconcile-exporter.defaults" -}}
{{- include "reconcile-exporter.fillIn" (list .Values (.Files.Get "files/defaults.yaml" | fromYaml)) }}
{{- end }}

{{/* Takes a map and its defaults. Not `merge`, which would also replace false, 0 and "". */}}
{{- define "reconcile-exporter.fillIn" -}}
{{- $given := first . }}
{{- range $key, $default := last . }}
  {{- if not (hasKey $given $key) }}
    {{- $_ := set $given $key $default }}
  {{- else if kindIs "map" $default }}
    {{- include "reconcile-exporter.fillIn" (list (get $given $key) $default) }}
  {{- end }}
{{- end }}
{{- end }}
