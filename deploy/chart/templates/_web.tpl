{{/* The text of --web.config.file, or nothing. */}}
{{- define "reconcile-exporter.webConfig" -}}
{{- $file := dict }}
{{- if .Values.web.tlsSecret }}
{{- $_ := set $file "tls_server_config" (dict "cert_file" "/etc/reconcile-exporter/web-tls/tls.crt" "key_file" "/etc/reconcile-exporter/web-tls/tls.key") }}
{{- end }}
{{- with .Values.web.basicAuthUsers }}{{ $_ := set $file "basic_auth_users" . }}{{ end }}
{{- with $file }}{{ toYaml . }}{{ end }}
{{- end }}
