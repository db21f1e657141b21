{{- include "reconcile-exporter.defaults" . -}}
{{- $claim := .Values.storage.claim }}
{{- if $claim.enabled }}
{{- range include "reconcile-exporter.shards" . | fromJsonArray }}
{{- if gt (int .replicas) 1 }}
{{- fail (printf "storage.claim: a history has one writer, and the shard %s has %d replicas. Set replicas to 1, or leave the claim off" .name (int .replicas)) }}
{{- end }}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ .deployment }}
  namespace: {{ quote $.Release.Namespace }}
  labels: {{- include "reconcile-exporter.labels" (list $ (dict "reconcile-exporter/shard" .name)) | nindent 4 }}
  annotations: {{- include "reconcile-exporter.texts" (list $claim.annotations) | nindent 4 }}
spec:
  accessModes: [ReadWriteOnce]
  {{- with $claim.storageClass }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources:
    requests:
      storage: {{ quote $claim.size }}
{{- end }}
{{- end }}
