{{- include "reconcile-exporter.defaults" . -}}
{{- with .Values.networkPolicy }}
{{- if .enabled }}
{{- /* To Kubernetes, a rule with no peers admits everybody. */}}
{{- $ingress := list }}
{{- with .metricsFrom }}{{ $ingress = append $ingress (dict "from" . "ports" (list (dict "port" 9741))) }}{{ end }}
{{- if $.Values.audit.enabled }}
{{- if not .auditFrom }}{{ fail "networkPolicy.auditFrom: say who sends audit events, such as the API servers' ipBlock" }}{{ end }}
{{- $ingress = append $ingress (dict "from" .auditFrom "ports" (list (dict "port" 9742))) }}
{{- end }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ include "reconcile-exporter.name" $ }}
  namespace: {{ quote $.Release.Namespace }}
  labels: {{- include "reconcile-exporter.labels" (list $) | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- include "reconcile-exporter.selector" $ | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress: {{- toYaml $ingress | nindent 4 }}
  egress: {{- toYaml .egress | nindent 4 }}
{{- end }}
{{- end }}
