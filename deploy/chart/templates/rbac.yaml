{{- include "reconcile-exporter.defaults" . -}}
{{- if .Values.rbac.create }}
{{- /* With the namespace in it, two releases of one name do not share a role. */}}
{{- $name := print (include "reconcile-exporter.name" .) ":" .Release.Namespace }}
{{- range $namespace, $rules := include "reconcile-exporter.roles" . | fromJson }}
{{- $kind := empty $namespace | ternary "ClusterRole" "Role" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata:
  name: {{ quote $name }}
  {{- with $namespace }}
  namespace: {{ quote . }}
  {{- end }}
  labels: {{- include "reconcile-exporter.labels" (list $) | nindent 4 }}
rules: {{- toYaml $rules | nindent 2 }}
{{ include "reconcile-exporter.binding" (list $ $namespace $name $kind $name) }}
{{- end }}
{{- if .Values.rbac.view }}
{{- range (include "reconcile-exporter.watch" . | fromJson).namespaces | default (list "") }}
{{ include "reconcile-exporter.binding" (list $ . (print $name ":view") "ClusterRole" "view") }}
{{- end }}
{{- end }}
{{- end }}
