{{/* The rules of each role by its namespace, "" being the cluster. It mirrors exporter/cli/rbac.py. */}}
{{- define "reconcile-exporter.roles" -}}
{{- $watch := include "reconcile-exporter.watch" . | fromJson }}
{{- $watched := include "reconcile-exporter.watchedKinds" . | fromJsonArray }}
{{- $builtInGroups := (.Files.Get "files/kinds.yaml" | fromYaml).builtInGroups }}

{{- $read := concat $watched (include "reconcile-exporter.popularKinds" . | fromJsonArray) }}
{{- if .Values.rbac.everything }}{{ $read = append $read (dict "group" "*" "plural" "*") }}{{ end }}
{{- if not $watch.namespaces }}
  {{- $read = append $read (dict "group" "apiextensions.k8s.io" "plural" "customresourcedefinitions") }}
{{- end }}
{{- range .Values.rbac.resources }}
  {{- $parts := splitn "." 2 . }}
  {{- $read = append $read (dict "group" $parts._1 "plural" $parts._0) }}
{{- end }}
{{- range .Values.rbac.groups }}
  {{- if hasPrefix "*." . }}
    {{- fail (printf "rbac.groups: RBAC has no partial wildcards. For the values to write in place of %s, run: reconcile-exporter rbac --output values --include '%s'" . .) }}
  {{- else if has . $builtInGroups }}
    {{- fail (printf "rbac.groups: %s is built into Kubernetes; name its custom kinds in rbac.resources" .) }}
  {{- end }}
  {{- $read = append $read (dict "group" . "plural" "*") }}
{{- end }}
{{- $plurals := dict }}
{{- range $read }}
  {{- $_ := set $plurals .group (append (get $plurals .group | default list) .plural) }}
{{- end }}
{{- $rules := list }}
{{- range $group, $names := $plurals }}
  {{- $resources := has "*" $names | ternary (list "*") (uniq $names | sortAlpha) }}
  {{- $rules = append $rules (dict "apiGroups" (list $group) "resources" $resources "verbs" (list "list" "watch")) }}
{{- end }}
{{- $roles := dict }}
{{- range $watch.namespaces | default (list "") }}{{ $_ := set $roles . $rules }}{{ end }}

{{- range $canary := (.Values.config | default dict).canaries }}
  {{- $namespace := .namespace | default "" | toString }}
  {{- $kind := dict }}
  {{- range $name, $plural := $.Values.rbac.plurals }}
    {{- if eq (lower $name) (lower $canary.kind) }}
      {{- $kind = dict "group" (splitn "." 2 (lower $name))._1 "plural" $plural "namespaced" (ne $namespace "") }}
    {{- end }}
  {{- end }}
  {{- range $watched }}
    {{- if eq (print .kind "." .group | trimSuffix "." | lower) (lower $canary.kind) }}{{ $kind = . }}{{ end }}
  {{- end }}
  {{- if not $kind }}
    {{- fail (printf "config.canaries: %s is not among the watched kinds that were looked up; if it is right, give its plural in rbac.plurals" .kind) }}
  {{- else if ne $kind.namespaced (ne $namespace "") }}
    {{- fail (printf "config.canaries: %s %v needs %s namespace" .kind .name (ternary "a" "no" $kind.namespaced)) }}
  {{- else if and $watch.namespaces (not (has $namespace $watch.namespaces)) }}
    {{- fail (printf "config.canaries: %s %v is outside config.watch.namespaces" .kind .name) }}
  {{- end }}
  {{- $rule := dict "apiGroups" (list $kind.group) "resources" (list $kind.plural) "resourceNames" (list (toString .name)) "verbs" (list "patch") }}
  {{- $_ := set $roles $namespace (append (get $roles $namespace | default list) $rule) }}
{{- end }}
{{- toJson $roles }}
{{- end }}

{{/* Takes the root, the binding's namespace and name, and the role's kind and name. */}}
{{- define "reconcile-exporter.binding" -}}
{{- $root := first . -}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ empty (index . 1) | ternary "ClusterRoleBinding" "RoleBinding" }}
metadata:
  name: {{ index . 2 | quote }}
  {{- with index . 1 }}
  namespace: {{ quote . }}
  {{- end }}
  labels: {{- include "reconcile-exporter.labels" (list $root) | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: {{ index . 3 }}
  name: {{ index . 4 | quote }}
subjects:
  - kind: ServiceAccount
    name: {{ include "reconcile-exporter.serviceAccount" $root | quote }}
    namespace: {{ quote $root.Release.Namespace }}
{{- end }}

{{/* The command that grants this release the kinds that it watches, also those installed after it. */}}
{{- define "reconcile-exporter.grantCommand" -}}
{{- $watch := include "reconcile-exporter.watch" . | fromJson }}
{{- $globs := $watch.include }}
{{- $also := list }}
{{- range (.Files.Get "files/kinds.yaml" | fromYaml).builtIn }}
{{- if and .optIn (get $watch (.optIn | default "")) }}{{ $also = append $also .plural }}{{ end }}
{{- end }}
{{- if $globs }}
{{- range .Values.shards }}{{ range .groups }}{{ $globs = append $globs (print "*." .) }}{{ end }}{{ end }}
{{- end -}}
reconcile-exporter rbac
{{- if ne .Release.Name "reconcile-exporter" }} --release {{ .Release.Name }}{{ end }}
{{- if ne .Release.Namespace "monitoring" }} --release-namespace {{ .Release.Namespace }}{{ end }}
{{- with .Values.serviceAccount.name }} --service-account {{ . }}{{ end }}
{{- with $watch.namespaces }} --namespaces {{ join "," . }}{{ end }}
{{- range $also }} --also {{ . }}{{ end }}
{{- with $globs }} --include {{ join "," . | replace "'" "" | squote }}{{ end }}
{{- with $watch.exclude }} --exclude {{ join "," . | replace "'" "" | squote }}{{ end }} | kubectl apply -f -
{{- end }}
