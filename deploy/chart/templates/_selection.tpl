{{/* Which kinds each shard watches. It mirrors exporter/kube/selection.py, and a test holds the two together. */}}

{{/* config.watch, with each list present, also where it was given as one word. */}}
{{- define "reconcile-exporter.watch" -}}
{{- $watch := deepCopy ((.Values.config | default dict).watch | default dict) }}
{{- range $key := list "namespaces" "include" "exclude" }}
{{- $given := get $watch $key | default list }}
{{- $_ := set $watch $key (kindIs "slice" $given | ternary $given (list $given) | toStrings | uniq) }}
{{- end }}
{{- /* Not a key of `watch`, but like some of those it has a further kind watched. */}}
{{- $_ := set $watch "team_keys" (.Values.config | default dict).team_keys }}
{{- toJson $watch }}
{{- end }}

{{/* A list of globs as one regular expression, which for no globs matches no kind. */}}
{{- define "reconcile-exporter.pattern" -}}
{{- $patterns := list }}
{{- range . }}
{{- $wild := regexQuoteMeta . | replace "\\*" ".*" | replace "\\?" "." }}
{{- $patterns = append $patterns (regexReplaceAll "\\\\\\[(.+?)\\\\\\]" $wild "[${1}]" | replace "[!" "[^") }}
{{- end }}
{{- printf "(?i)^(%s)$" (join "|" $patterns) }}
{{- end }}

{{/* The same for an exclude, in which the name of a core kind, such as Service, means only that one. */}}
{{- define "reconcile-exporter.excludePattern" -}}
{{- $core := list }}
{{- range (first .).builtIn }}{{ if not .group }}{{ $core = append $core (lower .kind) }}{{ end }}{{ end }}
{{- $globs := list }}
{{- range last . }}{{ $globs = append $globs (has (lower .) $core | ternary (print . ".") .) }}{{ end }}
{{- include "reconcile-exporter.pattern" $globs }}
{{- end }}

{{/* The named shards and then the catch-all, each with its globs, their patterns and its config file. */}}
{{- define "reconcile-exporter.shards" -}}
{{- $name := include "reconcile-exporter.name" . }}
{{- $watch := include "reconcile-exporter.watch" . | fromJson }}
{{- $kinds := .Files.Get "files/kinds.yaml" | fromYaml }}
{{- $config := .Values.config | default dict }}
{{- if $config.thresholds }}
  {{- fail "config.thresholds: set prometheusRule.thresholds instead. The chart gives those to the rules and to the exporter, so that the two agree" }}
{{- end }}
{{- if $config.severities }}
  {{- fail "config.severities: set prometheusRule.severities instead. The chart gives those to the rules and to the exporter, so that the two agree" }}
{{- end }}
{{- $canaries := $config.canaries | default list }}
{{- $shards := list }}
{{- $names := list "default" }}
{{- $taken := list }}
{{- range $given := append (.Values.shards | default list) (dict "name" "default") }}
  {{- $shard := dict "name" .name "deployment" $name "include" $watch.include "exclude" (concat $watch.exclude $taken) }}
  {{- $own := "" }}
  {{- if .groups }}
    {{- if has .name $names }}
      {{- fail (printf "shards: the name %q is taken" .name) }}
    {{- end }}
    {{- $names = append $names .name }}
    {{- $globs := list }}
    {{- range .groups }}
      {{- if regexMatch (include "reconcile-exporter.pattern" $taken) (print "Kind." .) }}
        {{- fail (printf "shards: an earlier shard already covers %s; put the shard %s ahead of it" . $given.name) }}
      {{- end }}
      {{- $globs = append $globs (print "*." .) }}
    {{- end }}
    {{- $own = include "reconcile-exporter.pattern" $globs }}
    {{- range $kinds.builtIn }}
      {{- if regexMatch $own (print .kind "." .group) }}
        {{- fail (printf "shards: %s covers the built-in %s, which every shard needs; name narrower groups" $given.name .kind) }}
      {{- end }}
    {{- end }}
    {{- /* --include would otherwise bring in the groups' bulky reports. */}}
    {{- $bulky := $kinds.bulky }}
    {{- range $globs }}{{ $bulky = without $bulky . }}{{ end }}
    {{- $_ := set $shard "exclude" (concat $shard.exclude $bulky) }}
    {{- $_ := set $shard "include" $globs }}
    {{- $_ := set $shard "deployment" (print $name "-" .name) }}
    {{- $taken = concat $taken $globs }}
  {{- end }}
  {{- $mine := list }}
  {{- $others := list }}
  {{- range $canaries }}
    {{- if regexMatch $own .kind }}{{ $mine = append $mine . }}{{ else }}{{ $others = append $others . }}{{ end }}
  {{- end }}
  {{- $canaries = $others }}
  {{- $file := omit $config "canaries" }}
  {{- with include "reconcile-exporter.tunedThresholds" $ | fromJson }}{{ $_ := set $file "thresholds" . }}{{ end }}
  {{- with $.Values.prometheusRule.severities }}{{ $_ := set $file "severities" . }}{{ end }}
  {{- with $mine }}{{ $_ := set $file "canaries" . }}{{ end }}
  {{- $pointed := list }}
  {{- range $shard.include }}{{ if trimAll "*.?" . }}{{ $pointed = append $pointed . }}{{ end }}{{ end }}
  {{- $_ := set $shard "config" $file }}
  {{- $_ := set $shard "replicas" (hasKey . "replicas" | ternary .replicas $.Values.replicas) }}
  {{- $_ := set $shard "resources" (.resources | default $.Values.resources) }}
  {{- $_ := set $shard "included" (include "reconcile-exporter.pattern" ($shard.include | default (list "*"))) }}
  {{- $_ := set $shard "includedIfBulky" (include "reconcile-exporter.pattern" $pointed) }}
  {{- $_ := set $shard "excluded" (include "reconcile-exporter.excludePattern" (list $kinds $shard.exclude)) }}
  {{- $shards = append $shards $shard }}
{{- end }}
{{- toJson $shards }}
{{- end }}

{{/* Takes the shards, a custom kind, its group and whether it is bulky. Empty unless some shard watches it. */}}
{{- define "reconcile-exporter.wanted" -}}
{{- $bare := index . 1 }}
{{- $name := print $bare "." (index . 2) }}
{{- $key := index . 3 | ternary "includedIfBulky" "included" }}
{{- range first . }}
  {{- $included := or (regexMatch (get . $key) $name) (regexMatch (get . $key) $bare) }}
  {{- if and $included (not (or (regexMatch .excluded $name) (regexMatch .excluded $bare))) }}true{{ end }}
{{- end }}
{{- end }}

{{/* The popular operators' kinds that some shard watches, each as its group and its plural or "*". */}}
{{- define "reconcile-exporter.popularKinds" -}}
{{- $found := list }}
{{- if include "reconcile-exporter.grantsPopular" . }}
  {{- $watch := include "reconcile-exporter.watch" . | fromJson }}
  {{- /* A glob may tell apart the kinds that a group gains later, and "*" could not follow it. */}}
  {{- $narrowed := or $watch.include $watch.exclude }}
  {{- $shards := include "reconcile-exporter.shards" . | fromJsonArray }}
  {{- range $group, $_ := .Files.Get "files/popular.yaml" | fromYaml }}
    {{- if and .whole (not $narrowed) }}
      {{- $found = append $found (dict "group" $group "plural" "*") }}
    {{- else }}
      {{- range $kind, $plural := .plurals }}
        {{- if include "reconcile-exporter.wanted" (list $shards $kind $group false) }}
          {{- $found = append $found (dict "group" $group "plural" $plural) }}
        {{- end }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end }}
{{- toJson $found }}
{{- end }}

{{- define "reconcile-exporter.grantsPopular" -}}
{{- include "reconcile-exporter.switchedOn" (list . .Values.rbac.popular "apiextensions.k8s.io/v1") }}
{{- end }}

{{/* Every kind that some shard watches, of the built-in ones and those that the lookup finds. */}}
{{- define "reconcile-exporter.watchedKinds" -}}
{{- $watch := include "reconcile-exporter.watch" . | fromJson }}
{{- $kinds := .Files.Get "files/kinds.yaml" | fromYaml }}
{{- $excluded := include "reconcile-exporter.excludePattern" (list $kinds $watch.exclude) }}
{{- $found := list }}
{{- range $kinds.builtIn }}
  {{- $name := print .kind "." .group }}
  {{- $refused := or (regexMatch $excluded $name) (regexMatch $excluded .kind) }}
  {{- if and (not $refused) (or (not .optIn) (get $watch (.optIn | default ""))) }}
    {{- $found = append $found . }}
  {{- end }}
{{- end }}
{{- if include "reconcile-exporter.looksUp" . }}
  {{- $shards := include "reconcile-exporter.shards" . | fromJsonArray }}
  {{- $bulky := include "reconcile-exporter.pattern" $kinds.bulky }}
  {{- range (lookup "apiextensions.k8s.io/v1" "CustomResourceDefinition" "" "").items }}
    {{- $isBulky := regexMatch $bulky (print .spec.names.kind "." .spec.group) }}
    {{- if include "reconcile-exporter.wanted" (list $shards .spec.names.kind .spec.group $isBulky) }}
      {{- $namespaced := eq .spec.scope "Namespaced" }}
      {{- $found = append $found (dict "group" .spec.group "kind" .spec.names.kind "plural" .spec.names.plural "namespaced" $namespaced) }}
    {{- end }}
  {{- end }}
{{- end }}
{{- $reachable := list }}
{{- range $found }}{{ if or .namespaced (not $watch.namespaces) }}{{ $reachable = append $reachable . }}{{ end }}{{ end }}
{{- toJson $reachable }}
{{- end }}

{{- define "reconcile-exporter.looksUp" -}}
{{- include "reconcile-exporter.switchedOn" (list . .Values.rbac.lookup "apiextensions.k8s.io/v1") }}
{{- end }}
