{{- include "reconcile-exporter.defaults" . -}}
{{- $values := .Values }}
{{- $webConfig := include "reconcile-exporter.webConfig" . }}
{{- $scheme := empty $values.web.tlsSecret | ternary "HTTP" "HTTPS" }}
{{- /* Each is mounted under /etc/reconcile-exporter, by its key. */}}
{{- $secrets := dict }}
{{- if $webConfig }}{{ $_ := set $secrets "web" (print (include "reconcile-exporter.name" .) "-web-config") }}{{ end }}
{{- with $values.web.tlsSecret }}{{ $_ := set $secrets "web-tls" . }}{{ end }}
{{- if $values.audit.enabled }}
{{- $_ := set $secrets "audit" (required "audit.tokenSecret: name a Secret whose key `token` holds the bearer token" $values.audit.tokenSecret) }}
{{- with $values.audit.tlsSecret }}{{ $_ := set $secrets "audit-tls" . }}{{ end }}
{{- end }}
{{- $claim := $values.storage.claim }}
{{- $podSecurity := $values.podSecurityContext | default dict }}
{{- /* A claimed volume belongs to root unless the Pod names a group. OpenShift names one itself. */}}
{{- if and $claim.enabled (not (.Capabilities.APIVersions.Has "security.openshift.io/v1")) }}
{{- $podSecurity = merge (deepCopy $podSecurity) (dict "fsGroup" 65532) }}
{{- end }}
{{- range include "reconcile-exporter.shards" . | fromJsonArray }}
{{- $shardLabel := dict "reconcile-exporter/shard" .name }}
{{- $selector := merge (include "reconcile-exporter.selector" $ | fromYaml) $shardLabel }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .deployment }}
  namespace: {{ quote $.Release.Namespace }}
  labels: {{- include "reconcile-exporter.labels" (list $ $shardLabel) | nindent 4 }}
spec:
  replicas: {{ int .replicas }}
  strategy:
    {{- if $claim.enabled }}
    {{- /* The new Pod needs the volume, and what the old one writes to it last. */}}
    type: Recreate
    {{- else }}
    type: RollingUpdate
    rollingUpdate:
      maxUnavailable: 0
    {{- end }}
  selector:
    matchLabels: {{- toYaml $selector | nindent 6 }}
  template:
    metadata:
      labels: {{- include "reconcile-exporter.labels" (list $ $values.podLabels $shardLabel) | nindent 8 }}
      {{- /* The exporter reloads its config. Only a change to one of these keys must replace the Pods. */}}
      {{- $fixed := dict }}
      {{- $config := .config }}
      {{- range ($.Files.Get "files/kinds.yaml" | fromYaml).needingRestart }}{{ $_ := set $fixed . (get $config .) }}{{ end }}
      {{- $checksum := dict "checksum/config" (print (toJson $fixed) $webConfig | sha256sum) }}
      annotations: {{- include "reconcile-exporter.texts" (list $values.podAnnotations $checksum) | nindent 8 }}
    spec:
      serviceAccountName: {{ include "reconcile-exporter.serviceAccount" $ | quote }}
      automountServiceAccountToken: true
      enableServiceLinks: false
      securityContext: {{- toYaml $podSecurity | nindent 8 }}
      {{- with $values.image.pullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ quote . }}
        {{- end }}
      {{- end }}
      containers:
        - name: exporter
          {{- with $values.image }}
          {{- /* A values file gives a number as a float, which would print with an exponent. */}}
          {{- $tag := kindIs "float64" .tag | ternary (int64 .tag) .tag }}
          {{- $version := empty .digest | ternary (printf ":%v" ($tag | default $.Chart.AppVersion)) (print "@" .digest) }}
          image: {{ print .repository $version | quote }}
          imagePullPolicy: {{ .pullPolicy }}
          {{- end }}
          args:
            - --web.listen-address=:9741
            - --config.file=/etc/reconcile-exporter/config/config.yaml
            - {{ print "--web.grant-command=" (include "reconcile-exporter.grantCommand" $) | quote }}
            - --storage.path=/var/lib/reconcile-exporter
            - --storage.retention.time={{ $values.storage.retentionTime }}
            - --storage.retention.size={{ $values.storage.retentionSize }}
            - --log.level={{ $values.log.level }}
            - --log.format={{ $values.log.format }}
            {{- if $values.shards }}
            {{- with .include }}
            - {{ print "--include=" (join "," .) | quote }}
            {{- end }}
            - {{ print "--exclude=" (join "," .exclude) | quote }}
            {{- end }}
            {{- if $webConfig }}
            - --web.config.file=/etc/reconcile-exporter/web/web.yaml
            {{- end }}
            {{- if $values.audit.enabled }}
            - --audit.listen-address=:9742
            - --audit.token-file=/etc/reconcile-exporter/audit/token
            {{- if $values.audit.tlsSecret }}
            - --audit.tls-cert-file=/etc/reconcile-exporter/audit-tls/tls.crt
            - --audit.tls-key-file=/etc/reconcile-exporter/audit-tls/tls.key
            {{- end }}
            {{- end }}
            {{- range $values.extraArgs }}
            - {{ quote . }}
            {{- end }}
          ports:
            - name: metrics
              containerPort: 9741
            {{- if $values.audit.enabled }}
            - name: audit
              containerPort: 9742
            {{- end }}
          startupProbe:
            httpGet: {path: /healthz, port: metrics, scheme: {{ $scheme }}}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 60
          # Patient, because a restart lists every kind again.
          livenessProbe:
            httpGet: {path: /healthz, port: metrics, scheme: {{ $scheme }}}
            periodSeconds: 20
            timeoutSeconds: 10
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: metrics, scheme: {{ $scheme }}}
            periodSeconds: 10
            timeoutSeconds: 5
          resources: {{- toYaml .resources | nindent 12 }}
          securityContext: {{- toYaml $values.securityContext | nindent 12 }}
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
            {{- range keys $secrets | sortAlpha | concat (list "config") }}
            - name: {{ . }}
              mountPath: /etc/reconcile-exporter/{{ . }}
              readOnly: true
            {{- end }}
            - name: history
              mountPath: /var/lib/reconcile-exporter
      volumes:
        - name: config
          configMap:
            name: {{ .deployment }}
        - name: history
          {{- if $claim.enabled }}
          persistentVolumeClaim:
            claimName: {{ .deployment }}
          {{- else }}
          emptyDir: {}
          {{- end }}
        {{- range $volume, $secret := $secrets }}
        - name: {{ $volume }}
          secret:
            secretName: {{ quote $secret }}
        {{- end }}
      {{- with $values.affinity }}
      affinity: {{- toYaml . | nindent 8 }}
      {{- else }}
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              podAffinityTerm:
                topologyKey: kubernetes.io/hostname
                labelSelector:
                  matchLabels: {{- toYaml $selector | nindent 20 }}
      {{- end }}
      nodeSelector: {{- include "reconcile-exporter.texts" (list (dict "kubernetes.io/os" "linux") $values.nodeSelector) | nindent 8 }}
      {{- range $key := list "priorityClassName" "tolerations" "topologySpreadConstraints" }}
      {{- with get $values $key }}
      {{ $key }}: {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- end }}
{{- end }}
