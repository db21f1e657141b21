# Written by `make generate`. Do not edit.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: reconcile-exporter
  namespace: monitoring
  labels:
    app.kubernetes.io/instance: reconcile-exporter
    app.kubernetes.io/name: reconcile-exporter
    app.kubernetes.io/version: 0.1.0
    release: kube-prometheus-stack
spec:
  groups:
  - name: reconcile-exporter
    rules:
    - expr: max by (cluster, group, kind) (sum without (state) (reconcile_objects{state=~"progressing|failing"}))
      record: kind:reconcile_unconverged_objects:count
    - expr: |-
        group by (cluster) (
          (last_over_time(reconcile_exporter_start_time_seconds[5m]) unless reconcile_exporter_start_time_seconds)
          or changes(reconcile_exporter_start_time_seconds[5m]) > 0
          or (
            cluster:reconcile_exporter_restarted:info
            and on (cluster) max_over_time(reconcile_exporter_first_lists[1m]) > 0
          )
        )
      record: cluster:reconcile_exporter_restarted:info
    - expr: |-
        group by (namespace, cluster, group, kind) (
          last_over_time(reconcile_exporter_watch_not_granted[5m])
          unless on (cluster, group, kind) max_over_time(reconcile_exporter_watch_up[1d]) == 1
        )
      record: kind:reconcile_not_granted:info
    - expr: |-
        group by (cluster, group, kind, operator_namespace, operator, team) (
          reconcile_operator_info * on (cluster, operator_namespace, operator) group_left (team) topk by (cluster, operator_namespace, operator) (1, reconcile_operator_team_info)
          or on (cluster, group, kind, operator_namespace, operator) reconcile_operator_info
        )
      record: kind:reconcile_routing:info
    - expr: |-
        group by (cluster, group, kind, object_namespace, object_name, operator_namespace, operator, team) (
          reconcile_object_team_info * on (cluster, group, kind) group_left (operator_namespace, operator) topk by (cluster, group, kind) (1, reconcile_operator_info)
          or on (cluster, group, kind, object_namespace, object_name) reconcile_object_team_info
        )
      record: object:reconcile_routing:info
    - expr: max by (cluster) (reconcile_exporter_cluster_time_seconds - timestamp(reconcile_exporter_cluster_time_seconds))
      record: cluster:clock_offset:seconds
    - expr: |-
        min by (namespace, cluster, operator_namespace, operator, lease) (
          time() - reconcile_operator_lease_renewed_timestamp_seconds
            + on (cluster) group_left () cluster:clock_offset:seconds
          or time() - reconcile_operator_lease_renewed_timestamp_seconds
        )
      record: lease:reconcile_operator_lease_age:seconds
    - expr: |-
        max by (cluster, operator_namespace, operator, verb, group, resource, code) (
          rate(reconcile_api_requests_total{code=~"400|403|413|422", operator!=""}[5m])
          - rate(reconcile_api_expected_refusals_total[5m])
          or rate(reconcile_api_requests_total{code=~"400|403|413|422", operator!=""}[5m])
        )
      record: operator:reconcile_api_refusals:rate
    - expr: |-
        max by (cluster, job, instance) (
          resets({__name__=~"apiserver_request_total|authorization_attempts_total"}[1h])
          or resets({__name__=~"rest_client_requests_total|controller_runtime_reconcile_total", pod=""}[1h])
        )
      record: instance:request_counters:resets1h
    - expr: |-
        group by (cluster, job, instance) (
          resets({__name__=~"apiserver_request_total|authorization_attempts_total"}[5m]) > 0
          or resets({__name__=~"rest_client_requests_total|controller_runtime_reconcile_total", pod=""}[5m]) > 0
          or (
            instance:request_counters:resets1h
            and on (cluster, job, instance) changes(process_start_time_seconds[5m]) > 0
          )
          or (
            instance:request_counters:resets1h > 1
            unless on (cluster, job, instance) changes(process_start_time_seconds[1h]) > 1
          )
        )
      record: instance:request_counters:untrusted
    - expr: |-
        max by (cluster, group, resource, code) (
          sum without (instance) (
            max by (cluster, job, service, endpoint, metrics_path, instance, group, resource, code) (
              sum without (verb, version, subresource, scope, component) (
                rate(apiserver_request_total{verb=~"PUT|PATCH|APPLY", code=~"200|409", dry_run=""}[5m])
              )
              unless on (cluster, job, instance) instance:request_counters:untrusted
            )
          )
        )
      record: resource:apiserver_updates:rate
    - expr: |-
        max by (cluster, group, resource) (
          sum without (event) (rate(reconcile_exporter_watch_events_total{event!="added"}[5m]))
          and reconcile_exporter_last_list_timestamp_seconds
            == reconcile_exporter_last_list_timestamp_seconds offset 5m
        )
      record: resource:reconcile_observed_updates:rate
    - expr: |-
        max by (cluster, namespace, group, kind, resource) (
          topk by (cluster, group, resource) (1, reconcile_exporter_watched_objects{resource!~"pods|leases"})
        )
      record: kind:reconcile_watched_objects:count
    - expr: |-
        clamp_min(
          resource:apiserver_updates:rate{code="200"} - ignoring (code) resource:reconcile_observed_updates:rate, 0
        )
        * on (cluster, group, resource) group_right () (kind:reconcile_watched_objects:count ^ 0)
      record: kind:reconcile_noop_writes:rate
    - expr: |-
        kind:reconcile_noop_writes:rate
        / on (cluster, group, resource) group_left () (resource:apiserver_updates:rate{code="200"} > 0)
      record: kind:reconcile_noop_writes:share
    - expr: kind:reconcile_noop_writes:rate / kind:reconcile_watched_objects:count
      record: kind:reconcile_noop_writes:rate_per_object
    - expr: |-
        resource:apiserver_updates:rate{code="409"}
        * on (cluster, group, resource) group_right () (kind:reconcile_watched_objects:count ^ 0)
      record: kind:reconcile_conflicts:rate
    - expr: |-
        max by (cluster) (
          sum without (instance) (
            max by (cluster, job, service, endpoint, metrics_path, instance) (
              sum without (result) (rate(authorization_attempts_total{result=~"no-opinion|denied"}[5m]))
              unless on (cluster, job, instance) instance:request_counters:untrusted
            )
          )
        )
      record: cluster:authorization_denials:rate
    - expr: |-
        max by (cluster, webhook) (
          sum by (cluster, job, service, endpoint, metrics_path, webhook) (
            label_replace(
              rate(apiserver_admission_webhook_rejection_count{error_type="calling_webhook_error"}[5m])
              unless on (cluster, job, instance) instance:request_counters:untrusted,
              "webhook", "$1", "name", "(.+)")
          )
        )
      record: webhook:admission_failures:rate
    - expr: |-
        max by (cluster, webhook) (
          sum by (cluster, job, service, endpoint, metrics_path, webhook) (
            label_replace(
              rate(apiserver_admission_webhook_admission_duration_seconds_count{rejected="false"}[5m])
              or rate(apiserver_admission_webhook_rejection_count{error_type="no_error"}[5m]),
              "webhook", "$1", "name", "(.+)")
            unless on (cluster, job, instance) instance:request_counters:untrusted
          )
        )
      record: webhook:admission_answers:rate
    - expr: |-
        max_over_time(webhook:admission_failures:rate[20m]) > 0
        and max_over_time(webhook:admission_failures:rate[20m] offset 20m) > 0
      record: webhook:admission_failures:recurring
    - expr: |-
        sum by (cluster, operator_namespace, operator, code, method) (
          max by (cluster, operator_namespace, operator, replica, code, method, host) (
            label_replace(label_replace(label_replace(label_replace(label_replace(
              rate(rest_client_requests_total{code=~"20.|401|403|413|422|500", job!~"kubelet|(kube-)?apiserver|kube-(controller-manager|scheduler|proxy)"}[5m])
              unless on (cluster, job, instance) (apiserver_request_total{group="", resource!=""} or kubelet_running_pods)
              unless on (cluster, job, instance, pod) instance:request_counters:untrusted
              unless on (cluster, instance, pod) group by (cluster, instance) (rest_client_requests_total{pod!=""}),
              "operator_namespace", "$1", "namespace", "(.+)"),
              "operator", "$1", "job", "(.+)"),
              "operator", "$1", "pod", "(.+?)(-[bcdfghjklmnpqrstvwxz2456789]{6,10})?-([bcdfghjklmnpqrstvwxz2456789]{5}|[0-9]+)"),
              "replica", "$1", "instance", "(.+)"),
              "replica", "$1", "pod", "(.+)")
          )
        )
      record: operator:rest_client_requests:rate
    - expr: sum without (method) (operator:rest_client_requests:rate{code=~"401|403"})
      record: operator:rest_client_denials:rate
    - expr: |-
        sum without (method) (
          operator:rest_client_requests:rate{code="413"}
          or operator:rest_client_requests:rate{code="403", method="PUT"}
          or (
            operator:rest_client_requests:rate{code=~"422|500", method=~"PUT|PATCH"}
            unless ignoring (code) max_over_time(operator:rest_client_requests:rate{code=~"20."}[20m]) > 0
          )
        )
      record: operator:rest_client_refused_writes:rate
    - expr: |-
        max_over_time(operator:rest_client_refused_writes:rate[20m]) > 0
        and max_over_time(operator:rest_client_refused_writes:rate[20m] offset 20m) > 0
      record: operator:rest_client_refused_writes:recurring
    - expr: |-
        sum by (cluster, operator_namespace, operator, controller, result) (
          max by (cluster, operator_namespace, operator, replica, controller, result) (
            label_replace(label_replace(label_replace(label_replace(label_replace(
              rate(controller_runtime_reconcile_total[5m])
              unless on (cluster, job, instance, pod) instance:request_counters:untrusted
              unless on (cluster, instance, pod) group by (cluster, instance) (controller_runtime_reconcile_total{pod!=""}),
              "operator_namespace", "$1", "namespace", "(.+)"),
              "operator", "$1", "job", "(.+)"),
              "operator", "$1", "pod", "(.+?)(-[bcdfghjklmnpqrstvwxz2456789]{6,10})?-([bcdfghjklmnpqrstvwxz2456789]{5}|[0-9]+)"),
              "replica", "$1", "instance", "(.+)"),
              "replica", "$1", "pod", "(.+)")
          )
        )
      record: operator:controller_runtime_reconciles:rate
    - expr: |-
        sum by (cluster, operator_namespace, operator) (
          max by (cluster, operator_namespace, operator, group, kind) (
            rate(reconcile_passes_total[5m]) * ignoring (operator_namespace, operator) group_right () reconcile_operator_info
          )
        )
      record: operator:reconcile_passes:rate
    - alert: OperatorChildMissing
      annotations:
        command: reconcile-exporter why {{ $labels.kind }}{{ with $labels.group }}.{{ . }}{{ end }}/{{ if match `^[A-Za-z0-9._:-]+$`
          $labels.object_name }}{{ $labels.object_name }}{{ else }}'{{ reReplaceAll "'" `'\''` $labels.object_name }}'{{ end
          }}{{ with $labels.object_namespace }} -n {{ . }}{{ end }}
        dashboard_url: http://kube-prometheus-stack-grafana.monitoring.svc/d/reconcile-exporter-object?var-group={{ $labels.group
          | urlquery }}&var-kind={{ $labels.kind | urlquery }}&var-object_namespace={{ $labels.object_namespace | urlquery
          }}&var-object_name={{ $labels.object_name | urlquery }}{{ with $labels.cluster }}&var-cluster={{ . | urlquery }}{{
          end }}
        description: Its owner still wants it, and the operator has not made it again.{{ if and $labels.operator (ne $labels.blame
          "object") }}{{ if printf `(time() - scalar(max(reconcile_child_missing_seconds{cluster=%q, group=%q, kind=%q, object_namespace=%q,
          object_name=%q, target_group=%q, target_kind=%q, target_namespace=%q, target_name=%q}))) + (max(cluster:clock_offset:seconds{cluster=%q})
          or vector(0)) - max(reconcile_operator_updated_timestamp_seconds{cluster=%q, operator_namespace=%q, operator=%q})
          >= -60 <= 3600` $labels.cluster $labels.group $labels.kind $labels.object_namespace $labels.object_name $labels.target_group
          $labels.target_kind $labels.target_namespace $labels.target_name $labels.cluster $labels.cluster $labels.operator_namespace
          $labels.operator | query }} The operator was rolled out shortly before this began{{ with printf `reconcile_operator_version_info{cluster=%q,
          operator_namespace=%q, operator=%q, version!=""}` $labels.cluster $labels.operator_namespace $labels.operator |
          query }}, at version {{ . | first | label "version" }}{{ end }}.{{ end }}{{ end }}
        page_url: http://reconcile-exporter.monitoring.svc:9741/objects/{{ or $labels.group "_" | urlquery | reReplaceAll
          `\+` "%20" }}/{{ or $labels.kind "_" | urlquery | reReplaceAll `\+` "%20" }}/{{ or $labels.object_namespace "_"
          | urlquery | reReplaceAll `\+` "%20" }}/{{ or $labels.object_name "_" | urlquery | reReplaceAll `\+` "%20" }}
        runbook_url: http://reconcile-exporter.monitoring.svc:9741/runbooks/OperatorChildMissing.md
        summary: '{{ $labels.target_kind }}{{ with $labels.target_group }}.{{ . }}{{ end }} {{ with $labels.target_namespace
          }}{{ . }}/{{ end }}{{ $labels.target_name }}, a child of {{ $labels.kind }} {{ with $labels.object_namespace }}{{
          . }}/{{ end }}{{ $labels.object_name }}, has been gone for over 15m.{{ if $labels.operator }} Operator: {{ with
          $labels.operator_namespace }}{{ . }}/{{ end }}{{ $labels.operator }}.{{ end }}'
      expr: |-
        group by (namespace, cluster, group, kind, object_namespace, object_name, target_group, target_kind, target_namespace, target_name, operator_namespace, operator, team) (
          (
            ALERTS{alertname="OperatorChildMissing", form="", alertstate="firing"}
            or ALERTS_FOR_STATE{alertname="OperatorChildMissing", form=""} > time() - 120
          ) and on (cluster) cluster:reconcile_exporter_restarted:info
          or on (cluster, group, kind, object_namespace, object_name, target_group, target_kind, target_namespace, target_name) (
            ALERTS{alertname="OperatorChildMissing", form="", alertstate="firing"}
            and on (cluster, group, kind, object_namespace, object_name, target_group, target_kind, target_namespace, target_name) (
              last_over_time(reconcile_child_missing_seconds[5m])
            )
            or on (cluster, group, kind, object_namespace, object_name, target_group, target_kind, target_namespace, target_name) (
              label_replace(
                label_replace(
                  (
                    reconcile_child_missing_seconds > 900
                  ) * on (cluster, group, kind, object_namespace, object_name) group_left (operator_namespace, operator, team)
                    topk by (cluster, group, kind, object_namespace, object_name) (1, object:reconcile_routing:info unless on (cluster, group, kind) kind:reconcile_routing:info{team!=""})
                  or on (cluster, group, kind, object_namespace, object_name, target_group, target_kind, target_namespace, target_name) (
                    reconcile_child_missing_seconds > 900
                  ) * on (cluster, group, kind) group_left (operator_namespace, operator, team)
                    topk by (cluster, group, kind) (1, kind:reconcile_routing:info)
                  or on (cluster, group, kind, object_namespace, object_name, target_group, target_kind, target_namespace, target_name) (
                    reconcile_child_missing_seconds > 900
                  ),
                  "namespace", "$1", "operator_namespace", "(.+)"
                ),
                "namespace", "$1", "object_namespace", "(.+)"
              )
            )
          )
        )
      for: 2m
      labels:
        severity: warning
    - alert: OperatorChildThrashing
      annotations:
        command: reconcile-exporter why {{ $labels.kind }}{{ with $labels.group }}.{{ . }}{{ end }}/{{ if match `^[A-Za-z0-9._:-]+$`
          $labels.object_name }}{{ $labels.object_name }}{{ else }}'{{ reReplaceAll "'" `'\''` $labels.object_name }}'{{ end
          }}{{ with $labels.object_namespace }} -n {{ . }}{{ end }}
        dashboard_url: http://kube-prometheus-stack-grafana.monitoring.svc/d/reconcile-exporter-object?var-group={{ $labels.group
          | urlquery }}&var-kind={{ $labels.kind | urlquery }}&var-object_namespace={{ $labels.object_namespace | urlquery
          }}&var-object_name={{ $labels.object_name | urlquery }}{{ with $labels.cluster }}&var-cluster={{ . | urlquery }}{{
          end }}
        description: The operator may have read a failed list as an empty one. What they held may be lost.{{ if and $labels.operator
          (ne $labels.blame "object") }}{{ if printf `(scalar(min(ALERTS_FOR_STATE{alertname="OperatorChildThrashing", form="mass_deletion",
          cluster=%q, group=%q, kind=%q, object_namespace=%q, object_name=%q, child_kind=%q}))) + (max(cluster:clock_offset:seconds{cluster=%q})
          or vector(0)) - max(reconcile_operator_updated_timestamp_seconds{cluster=%q, operator_namespace=%q, operator=%q})
          >= -60 <= 3600` $labels.cluster $labels.group $labels.kind $labels.object_namespace $labels.object_name $labels.child_kind
          $labels.cluster $labels.cluster $labels.operator_namespace $labels.operator | query }} The operator was rolled out
          shortly before this began{{ with printf `reconcile_operator_version_info{cluster=%q, operator_namespace=%q, operator=%q,
          version!=""}` $labels.cluster $labels.operator_namespace $labels.operator | query }}, at version {{ . | first |
          label "version" }}{{ end }}.{{ end }}{{ end }}
        page_url: http://reconcile-exporter.monitoring.svc:9741/objects/{{ or $labels.group "_" | urlquery | reReplaceAll
          `\+` "%20" }}/{{ or $labels.kind "_" | urlquery | reReplaceAll `\+` "%20" }}/{{ or $labels.object_namespace "_"
          | urlquery | reReplaceAll `\+` "%20" }}/{{ or $labels.object_name "_" | urlquery | reReplaceAll `\+` "%20" }}
        runbook_url: http://reconcile-exporter.monitoring.svc:9741/runbooks/OperatorChildThrashing.md
        summary: 'Most children of {{ $labels.kind }} {{ with $labels.object_namespace }}{{ . }}/{{ end }}{{ $labels.object_name
          }} were deleted at once and made again, though nobody edited it.{{ if $labels.operator }} Operator: {{ with $labels.operator_namespace
          }}{{ . }}/{{ end }}{{ $labels.operator }}.{{ end }}'
      expr: |-
        group by (namespace, cluster, group, kind, object_namespace, object_name, child_kind, operator_namespace, operator, team) (
          (
            ALERTS{alertname="OperatorChildThrashing", form="mass_deletion", alertstate="firing"}
            or ALERTS_FOR_STATE{alertname="OperatorChildThrashing", form="mass_deletion"} > time() - 120
          ) and on (cluster) cluster:reconcile_exporter_restarted:info
          or on (cluster, group, kind, object_namespace, object_name, child_kind) (
            ALERTS{alertname="OperatorChildThrashing", form="mass_deletion", alertstate="firing"}
            and on (cluster, group, kind, object_namespace, object_name, child_kind) (
              last_over_time(reconcile_child_mass_deletion_size[5m])
            )
            or on (cluster, group, kind, object_namespace, object_name, child_kind) (
              label_replace(
                label_replace(
                  (
                    reconcile_child_mass_deletion_size > 3
                  ) * on (cluster, group, kind, object_namespace, object_name) group_left (operator_namespace, operator, team)
                    topk by (cluster, group, kind, object_namespace, object_name) (1, object:reconcile_routing:info unless on (cluster, group, kind) kind:reconcile_routing:info{team!=""})
                  or on (cluster, group, kind, object_namespace, object_name, child_kind) (
                    reconcile_child_mass_deletion_size > 3
                  ) * on (cluster, group, kind) group_left (operator_namespace, operator, team)
                    topk by (cluster, group, kind) (1, kind:reconcile_routing:info)
                  or on (cluster, group, kind, object_namespace, object_name, child_kind) (
                    reconcile_child_mass_deletion_size > 3
                  ),
                  "namespace", "$1", "operator_namespace", "(.+)"
                ),
                "namespace", "$1", "object_namespace", "(.+)"
              )
            )
          )
        )
      for: 2m
      labels:
        form: mass_deletion
        severity: warning
    - alert: OperatorChildThrashing
      annotations:
        command: '{{ if and $labels.operator $labels.operator_namespace }}reconcile-exporter why deployment/{{ $labels.operator
          }} -n {{ $labels.operator_namespace }}{{ end }}'
        dashboard_url: http://kube-prometheus-stack-grafana.monitoring.svc/d/reconcile-exporter-operator?var-group={{ $labels.group
          | urlquery }}&var-kind={{ $labels.kind | urlquery }}{{ with $labels.cluster }}&var-cluster={{ . | urlquery }}{{
          end }}
        description: A program keeps making them, and whatever should use or delete them does not. They fill etcd.{{ if and
          $labels.operator (ne $labels.blame "object") }}{{ if printf `(scalar(min(ALERTS_FOR_STATE{alertname="OperatorChildThrashing",
          form="flood", cluster=%q, group=%q, kind=%q, child_kind=%q}))) + (max(cluster:clock_offset:seconds{cluster=%q})
          or vector(0)) - max(reconcile_operator_updated_timestamp_seconds{cluster=%q, operator_namespace=%q, operator=%q})
          >= -60 <= 3600` $labels.cluster $labels.group $labels.kind $labels.child_kind $labels.cluster $labels.cluster $labels.operator_namespace
          $labels.operator | query }} The operator was rolled out shortly before this began{{ with printf `reconcile_operator_version_info{cluster=%q,
          operator_namespace=%q, operator=%q, version!=""}` $labels.cluster $labels.operator_namespace $labels.operator |
          query }}, at version {{ . | first | label "version" }}{{ end }}.{{ end }}{{ end }}
        page_url: http://reconcile-exporter.monitoring.svc:9741/?kind={{ $labels.kind }}{{ with $labels.group }}.{{ . }}{{
          end }}
        runbook_url: http://reconcile-exporter.monitoring.svc:9741/runbooks/OperatorChildThrashing.md
        summary: 'Objects of {{ $labels.kind }}{{ with $labels.group }}.{{ . }}{{ end }} have been piling up for over 2h.{{
          if $labels.operator }} Operator: {{ with $labels.operator_namespace }}{{ . }}/{{ end }}{{ $labels.operator }}.{{
          end }}'
      expr: |-
        group by (namespace, cluster, group, kind, child_kind, operator_namespace, operator, team) (
          (
            ALERTS{alertname="OperatorChildThrashing", form="flood", alertstate="firing"}
            or ALERTS_FOR_STATE{alertname="OperatorChildThrashing", form="flood"} > time() - 7200
          ) and on (cluster) cluster:reconcile_exporter_restarted:info
          or on (cluster, group, kind, child_kind) (
            ALERTS{alertname="OperatorChildThrashing", form="flood", alertstate="firing"}
            and on (cluster, group, kind, child_kind) (
              label_replace(
                rate(reconcile_pile_changes_total{action="added"}[15m]) > 0
                unless ignoring (action) rate(reconcile_pile_changes_total{action="taken"}[15m])
                  >= ignoring (action) 2 * 0.25 * rate(reconcile_pile_changes_total{action="added"}[15m]),
                "child_kind", "$1", "kind", "(.+)")
            )
            or on (cluster, group, kind, child_kind) (
              label_replace(
                (
                  label_replace(
                    rate(reconcile_pile_changes_total{action="added"}[15m]) > 0.05
                    unless ignoring (action) rate(reconcile_pile_changes_total{action="taken"}[15m])
                      >= ignoring (action) 0.25 * rate(reconcile_pile_changes_total{action="added"}[15m]),
                    "child_kind", "$1", "kind", "(.+)")
                ) * on (cluster, group, kind) group_left (operator_namespace, operator, team)
                  topk by (cluster, group, kind) (1, kind:reconcile_routing:info)
                or on (cluster, group, kind, child_kind) (
                  label_replace(
                    rate(reconcile_pile_changes_total{action="added"}[15m]) > 0.05
                    unless ignoring (action) rate(reconcile_pile_changes_total{action="taken"}[15m])
                      >= ignoring (action) 0.25 * rate(reconcile_pile_changes_total{action="added"}[15m]),
                    "child_kind", "$1", "kind", "(.+)")
                ),
                "namespace", "$1", "operator_namespace", "(.+)"
              )
            )
          )
        )
      for: 2h
      labels:
        form: flood
        severity: warning
    - alert: OperatorFieldFight
      annotations:
        command: reconcile-exporter why {{ $labels.kind }}{{ with $labels.group }}.{{ . }}{{ end }}/{{ if match `^[A-Za-z0-9._:-]+$`
          $labels.object_name }}{{ $labels.object_name }}{{ else }}'{{ reReplaceAll "'" `'\''` $labels.object_name }}'{{ end
          }}{{ with $labels.object_namespace }} -n {{ . }}{{ end }}
        dashboard_url: http://kube-prometheus-stack-grafana.monitoring.svc/d/reconcile-exporter-object?var-group={{ $labels.group
          | urlquery }}&var-kind={{ $labels.kind | urlquery }}&var-object_namespace={{ $labels.object_namespace | urlquery
          }}&var-object_name={{ $labels.object_name | urlquery }}{{ with $labels.cluster }}&var-cluster={{ . | urlquery }}{{
          end }}
        description: Two writers want different values in one field. It is reported under {{ $labels.kind }} {{ with $labels.object_namespace
          }}{{ . }}/{{ end }}{{ $labels.object_name }}.{{ if or (eq $labels.manager "unknown") (eq $labels.undone_manager
          "unknown") }} The manager "unknown" is a writer that only removes, which leaves no name.{{ end }}{{ if and $labels.operator
          (ne $labels.blame "object") }}{{ if printf `(scalar(min(ALERTS_FOR_STATE{alertname="OperatorFieldFight", cluster=%q,
          group=%q, kind=%q, object_namespace=%q, object_name=%q, target_group=%q, target_kind=%q, target_namespace=%q, target_name=%q,
          field=%q, manager=%q, undone_manager=%q}))) + (max(cluster:clock_offset:seconds{cluster=%q}) or vector(0)) - max(reconcile_operator_updated_timestamp_seconds{cluster=%q,
          operator_namespace=%q, operator=%q}) >= -60 <= 3600` $labels.cluster $labels.group $labels.kind $labels.object_namespace
          $labels.object_name $labels.target_group $labels.target_kind $labels.target_namespace $labels.target_name $labels.field
          $labels.manager $labels.undone_manager $labels.cluster $labels.cluster $labels.operator_namespace $labels.operator
          | query }} The operator was rolled out shortly before this began{{ with printf `reconcile_operator_version_info{cluster=%q,
          operator_namespace=%q, operator=%q, version!=""}` $labels.cluster $labels.operator_namespace $labels.operator |
          query }}, at version {{ . | first | label "version" }}{{ end }}.{{ end }}{{ end }}
        page_url: http://reconcile-exporter.monitoring.svc:9741/objects/{{ or $labels.group "_" | urlquery | reReplaceAll
          `\+` "%20" }}/{{ or $labels.kind "_" | urlquery | reReplaceAll `\+` "%20" }}/{{ or $labels.object_namespace "_"
          | urlquery | reReplaceAll `\+` "%20" }}/{{ or $labels.object_name "_" | urlquery | reReplaceAll `\+` "%20" }}
        runbook_url: http://reconcile-exporter.monitoring.svc:9741/runbooks/OperatorFieldFight.md
        summary: '{{ $labels.manager }} keeps undoing {{ $labels.undone_manager }} on {{ $labels.field }} of {{ $labels.target_kind
          }}{{ with $labels.target_group }}.{{ . }}{{ end }} {{ with $labels.target_namespace }}{{ . }}/{{ end }}{{ $labels.target_name
          }}.{{ if $labels.operator }} Operator: {{ with $labels.operator_namespace }}{{ . }}/{{ end }}{{ $labels.operator
          }}.{{ end }}'
      expr: |-
        group by (namespace, cluster, group, kind, object_namespace, object_name, target_group, target_kind, target_namespace, target_name, field, manager, undone_manager, operator_namespace, operator, team) (
          (
            ALERTS{alertname="OperatorFieldFight", form="", alertstate="firing"}
            or ALERTS_FOR_STATE{alertname="OperatorFieldFight", form=""} > time() - 120
          ) and on (cluster) cluster:reconcile_exporter_restarted:info
          or on (cluster, group, kind, object_namespace, object_name, target_group, target_kind, target_namespace, target_name, field, manager, undone_manager) (
            ALERTS{alertname="OperatorFieldFight", form="", alertstate="firing"}
            and on (cluster, group, kind, object_namespace, object_name, target_group, target_kind, target_namespace, target_name, field, manager, undone_manager) (
              max_over_time(reconcile_fight_recent_reverts[45m]) >= 3
            )
            or on (cluster, group, kind, object_namespace, object_name, target_group, target_kind, target_namespace, target_name, field, manager, undone_manager) (
              label_replace(
                label_replace(
                  (
                    reconcile_fight_recent_reverts >= 3
                    unless on (cluster, group, kind, object_namespace, object_name, target_group, target_kind, target_namespace, target_name) (
                      reconcile_fight_recent_reverts{group=~"|admissionregistration[.]k8s[.]io|apps|batch|coordination[.]k8s[.]io|networking[.]k8s[.]io|policy|rbac[.]authorization[.]k8s[.]io"}
                      and on (cluster, target_group, target_kind, target_namespace, target_name) reconcile_fight_recent_reverts{group!~"|admissionregistration[.]k8s[.]io|apps|batch|coordination[.]k8s[.]io|networking[.]k8s[.]io|policy|rbac[.]authorization[.]k8s[.]io"}
                    )
                  ) * on (cluster, group, kind, object_namespace, object_name) group_left (operator_namespace, operator, team)
                    topk by (cluster, group, kind, object_namespace, object_name) (1, object:reconcile_routing:info unless on (cluster, group, kind) kind:reconcile_routing:info{team!=""})
                  or on (cluster, group, kind, object_namespace, object_name, target_group, target_kind, target_namespace, target_name, field, manager, undone_manager) (
                    reconcile_fight_recent_reverts >= 3
                    unless on (cluster, group, kind, object_namespace, object_name, target_group, target_kind, target_namespace, target_name) (
                      reconcile_fight_recent_reverts{group=~"|admissionregistration[.]k8s[.]io|apps|batch|coordination[.]k8s[.]io|networking[.]k8s[.]io|policy|rbac[.]authorization[.]k8s[.]io"}
                      and on (cluster, target_group, target_kind, target_namespace, target_name) reconcile_fight_recent_reverts{group!~"|admissionregistration[.]k8s[.]io|apps|batch|coordination[.]k8s[.]io|networking[.]k8s[.]io|policy|rbac[.]authorization[.]k8s[.]io"}
                    )
                  ) * on (cluster, group, kind) group_left (operator_namespace, operator, team)
                    topk by (cluster, group, kind) (1, kind:reconcile_routing:info)
                  or on (cluster, group, kind, object_namespace, object_name, target_group, target_kind, target_namespace, target_name, field, manager, undone_manager) (
                    reconcile_fight_recent_reverts >= 3
                    unless on (cluster, group, kind, object_namespace, object_name, target_group, target_kind, target_namespace, target_name) (
                      reconcile_fight_recent_reverts{group=~"|admissionregistration[.]k8s[.]io|apps|batch|coordination[.]k8s[.]io|networking[.]k8s[.]io|policy|rbac[.]authorization[.]k8s[.]io"}
                      and on (cluster, target_group, target_kind, target_namespace, target_name) reconcile_fight_recent_reverts{group!~"|admissionregistration[.]k8s[.]io|apps|batch|coordination[.]k8s[.]io|networking[.]k8s[.]io|policy|rbac[.]authorization[.]k8s[.]io"}
                    )
                  ),
                  "namespace", "$1", "operator_namespace", "(.+)"
                ),
                "namespace", "$1", "object_namespace", "(.+)"
              )
            )
          )
        )
      for: 2m
      labels:
        severity: warning
    - alert: OperatorChildThrashing
      annotations:
        command: reconcile-exporter why {{ $labels.kind }}{{ with $labels.group }}.{{ . }}{{ end }}/{{ if match `^[A-Za-z0-9._:-]+$`
          $labels.object_name }}{{ $labels.object_name }}{{ else }}'{{ reReplaceAll "'" `'\''` $labels.object_name }}'{{ end
          }}{{ with $labels.object_namespace }} -n {{ . }}{{ end }}
        dashboard_url: http://kube-prometheus-stack-grafana.monitoring.svc/d/reconcile-exporter-object?var-group={{ $labels.group
          | urlquery }}&var-kind={{ $labels.kind | urlquery }}&var-object_namespace={{ $labels.object_namespace | urlquery
          }}&var-object_name={{ $labels.object_name | urlquery }}{{ with $labels.cluster }}&var-cluster={{ . | urlquery }}{{
          end }}
        description: The garbage collector deletes each of them, and the operator makes another.{{ if and $labels.operator
          (ne $labels.blame "object") }}{{ if printf `(scalar(min(ALERTS_FOR_STATE{alertname="OperatorChildThrashing", form="orphans",
          cluster=%q, group=%q, kind=%q, object_namespace=%q, object_name=%q, child_kind=%q}))) + (max(cluster:clock_offset:seconds{cluster=%q})
          or vector(0)) - max(reconcile_operator_updated_timestamp_seconds{cluster=%q, operator_namespace=%q, operator=%q})
          >= -60 <= 3600` $labels.cluster $labels.group $labels.kind $labels.object_namespace $labels.object_name $labels.child_kind
          $labels.cluster $labels.cluster $labels.operator_namespace $labels.operator | query }} The operator was rolled out
          shortly before this began{{ with printf `reconcile_operator_version_info{cluster=%q, operator_namespace=%q, operator=%q,
          version!=""}` $labels.cluster $labels.operator_namespace $labels.operator | query }}, at version {{ . | first |
          label "version" }}{{ end }}.{{ end }}{{ end }}
        page_url: http://reconcile-exporter.monitoring.svc:9741/objects/{{ or $labels.group "_" | urlquery | reReplaceAll
          `\+` "%20" }}/{{ or $labels.kind "_" | urlquery | reReplaceAll `\+` "%20" }}/{{ or $labels.object_namespace "_"
          | urlquery | reReplaceAll `\+` "%20" }}/{{ or $labels.object_name "_" | urlquery | reReplaceAll `\+` "%20" }}
        runbook_url: http://reconcile-exporter.monitoring.svc:9741/runbooks/OperatorChildThrashing.md
        summary: '{{ $labels.child_kind }} children are still made for {{ $labels.kind }} {{ with $labels.object_namespace
          }}{{ . }}/{{ end }}{{ $labels.object_name }}, which does not exist.{{ if $labels.operator }} Operator: {{ with $labels.operator_namespace
          }}{{ . }}/{{ end }}{{ $labels.operator }}.{{ end }}'
      expr: |-
        group by (namespace, cluster, group, kind, object_namespace, object_name, child_kind, operator_namespace, operator, team) (
          (
            ALERTS{alertname="OperatorChildThrashing", form="orphans", alertstate="firing"}
            or ALERTS_FOR_STATE{alertname="OperatorChildThrashing", form="orphans"} > time() - 2700
          ) and on (cluster) cluster:reconcile_exporter_restarted:info
          or on (cluster, group, kind, object_namespace, object_name, child_kind) (
            ALERTS{alertname="OperatorChildThrashing", form="orphans", alertstate="firing"}
            and on (cluster, group, kind, object_namespace, object_name, child_kind) (
              rate(reconcile_child_orphans_total[15m]) > 0
            )
            or on (cluster, group, kind, object_namespace, object_name, child_kind) (
              label_replace(
                label_replace(
                  (
                    rate(reconcile_child_orphans_total[15m]) > 0.003
                  ) * on (cluster, group, kind, object_namespace, object_name) group_left (operator_namespace, operator, team)
                    topk by (cluster, group, kind, object_namespace, object_name) (1, object:reconcile_routing:info unless on (cluster, group, kind) kind:reconcile_routing:info{team!=""})
                  or on (cluster, group, kind, object_namespace, object_name, child_kind) (
                    rate(reconcile_child_orphans_total[15m]) > 0.003
                  ) * on (cluster, group, kind) group_left (operator_namespace, operator, team)
                    topk by (cluster, group, kind) (1, kind:reconcile_routing:info)
                  or on (cluster, group, kind, object_namespace, object_name, child_kind) (
                    rate(reconcile_child_orphans_total[15m]) > 0.003
                  ),
                  "namespace", "$1", "operator_namespace", "(.+)"
                ),
                "namespace", "$1", "object_namespace", "(.+)"
              )
            )
          )
        )
      for: 45m
      labels:
        form: orphans
        severity: warning
    - alert: OperatorChildThrashing
      annotations:
        command: reconcile-exporter why {{ $labels.kind }}{{ with $labels.group }}.{{ . }}{{ end }}/{{ if match `^[A-Za-z0-9._:-]+$`
          $labels.object_name }}{{ $labels.object_name }}{{ else }}'{{ reReplaceAll "'" `'\''` $labels.object_name }}'{{ end
          }}{{ with $labels.object_namespace }} -n {{ . }}{{ end }}
        dashboard_url: http://kube-prometheus-stack-grafana.monitoring.svc/d/reconcile-exporter-object?var-group={{ $labels.group
          | urlquery }}&var-kind={{ $labels.kind | urlquery }}&var-object_namespace={{ $labels.object_namespace | urlquery
          }}&var-object_name={{ $labels.object_name | urlquery }}{{ with $labels.cluster }}&var-cluster={{ . | urlquery }}{{
          end }}
        description: The operator does not recognise the children that it has made, or never cleans them up.{{ if and $labels.operator
          (ne $labels.blame "object") }}{{ if printf `(scalar(min(ALERTS_FOR_STATE{alertname="OperatorChildThrashing", form="growth",
          cluster=%q, group=%q, kind=%q, object_namespace=%q, object_name=%q, child_kind=%q}))) + (max(cluster:clock_offset:seconds{cluster=%q})
          or vector(0)) - max(reconcile_operator_updated_timestamp_seconds{cluster=%q, operator_namespace=%q, operator=%q})
          >= -60 <= 3600` $labels.cluster $labels.group $labels.kind $labels.object_namespace $labels.object_name $labels.child_kind
          $labels.cluster $labels.cluster $labels.operator_namespace $labels.operator | query }} The operator was rolled out
          shortly before this began{{ with printf `reconcile_operator_version_info{cluster=%q, operator_namespace=%q, operator=%q,
          version!=""}` $labels.cluster $labels.operator_namespace $labels.operator | query }}, at version {{ . | first |
          label "version" }}{{ end }}.{{ end }}{{ end }}
        page_url: http://reconcile-exporter.monitoring.svc:9741/objects/{{ or $labels.group "_" | urlquery | reReplaceAll
          `\+` "%20" }}/{{ or $labels.kind "_" | urlquery | reReplaceAll `\+` "%20" }}/{{ or $labels.object_namespace "_"
          | urlquery | reReplaceAll `\+` "%20" }}/{{ or $labels.object_name "_" | urlquery | reReplaceAll `\+` "%20" }}
        runbook_url: http://reconcile-exporter.monitoring.svc:9741/runbooks/OperatorChildThrashing.md
        summary: '{{ $labels.kind }} {{ with $labels.object_namespace }}{{ . }}/{{ end }}{{ $labels.object_name }} keeps gaining
          {{ $labels.child_kind }} children and loses none.{{ if $labels.operator }} Operator: {{ with $labels.operator_namespace
          }}{{ . }}/{{ end }}{{ $labels.operator }}.{{ end }}'
      expr: |-
        group by (namespace, cluster, group, kind, object_namespace, object_name, child_kind, operator_namespace, operator, team) (
          (
            ALERTS{alertname="OperatorChildThrashing", form="growth", alertstate="firing"}
            or ALERTS_FOR_STATE{alertname="OperatorChildThrashing", form="growth"} > time() - 2700
          ) and on (cluster) cluster:reconcile_exporter_restarted:info
          or on (cluster, group, kind, object_namespace, object_name, child_kind) (
            ALERTS{alertname="OperatorChildThrashing", form="growth", alertstate="firing"}
            and on (cluster, group, kind, object_namespace, object_name, child_kind) (
              rate(reconcile_object_child_changes_total{action="created"}[15m]) > 0
              unless ignoring (action) rate(reconcile_object_child_changes_total{action="deleted"}[15m]) > 0
            )
            or on (cluster, group, kind, object_namespace, object_name, child_kind) (
              label_replace(
                label_replace(
                  (
                    rate(reconcile_object_child_changes_total{action="created"}[15m]) > 0.016
                    unless ignoring (action) rate(reconcile_object_child_changes_total{action="deleted"}[15m]) > 0
                  ) * on (cluster, group, kind, object_namespace, object_name) group_left (operator_namespace, operator, team)
                    topk by (cluster, group, kind, object_namespace, object_name) (1, object:reconcile_routing:info unless on (cluster, group, kind) kind:reconcile_routing:info{team!=""})
                  or on (cluster, group, kind, object_namespace, object_name, child_kind) (
                    rate(reconcile_object_child_changes_total{action="created"}[15m]) > 0.016
                    unless ignoring (action) rate(reconcile_object_child_changes_total{action="deleted"}[15m]) > 0
                  ) * on (cluster, group, kind) group_left (operator_namespace, operator, team)
                    topk by (cluster, group, kind) (1, kind:reconcile_routing:info)
                  or on (cluster, group, kind, object_namespace, object_name, child_kind) (
                    rate(reconcile_object_child_changes_total{action="created"}[15m]) > 0.016
                    unless ignoring (action) rate(reconcile_object_child_changes_total{action="deleted"}[15m]) > 0
                  ),
                  "namespace", "$1", "operator_namespace", "(.+)"
                ),
                "namespace", "$1", "object_namespace", "(.+)"
              )
            )
          )
        )
      for: 45m
      labels:
        form: growth
        severity: warning
    - alert: ReconcileExporterConfigRejected
      annotations:
        dashboard_url: http://kube-prometheus-stack-grafana.monitoring.svc/d/reconcile-exporter-fleet{{ with $labels.cluster
          }}?var-cluster={{ . | urlquery }}{{ end }}
        description: The earlier settings are still in force, and the exporter would not start with this file. Its page and
          its log name the key that is wrong.
        page_url: http://reconcile-exporter.monitoring.svc:9741/
        runbook_url: http://reconcile-exporter.monitoring.svc:9741/runbooks/ReconcileExporterConfigRejected.md
        summary: reconcile-exporter refuses its changed config file.
      expr: |-
        group by (namespace, cluster, shard) (
          reconcile_exporter_config_last_reload_successful == 0
        )
      for: 2m
      labels:
        severity: warning
    - alert: ReconcileExporterBlind
      annotations:
        dashboard_url: http://kube-prometheus-stack-grafana.monitoring.svc/d/reconcile-exporter-operator?var-group={{ $labels.group
          | urlquery }}&var-kind={{ $labels.kind | urlquery }}{{ with $labels.cluster }}&var-cluster={{ . | urlquery }}{{
          end }}
        description: 'Nothing that depends on this kind can fire. reconcile_exporter_watch_errors_total and the exporter''s
          log give the reason. If it is forbidden, run the command on the exporter''s page: by default, reconcile-exporter
          rbac | kubectl apply -f -'
        page_url: http://reconcile-exporter.monitoring.svc:9741/?kind={{ $labels.kind }}{{ with $labels.group }}.{{ . }}{{
          end }}
        runbook_url: http://reconcile-exporter.monitoring.svc:9741/runbooks/ReconcileExporterBlind.md
        summary: reconcile-exporter cannot watch {{ $labels.kind }}{{ with $labels.group }}.{{ . }}{{ end }}.
      expr: |-
        group by (namespace, cluster, group, kind) (
          ALERTS{alertname="ReconcileExporterBlind", form="watch", alertstate="firing"}
          and on (cluster, group, kind) (
            (
              last_over_time(reconcile_exporter_watch_up[5m]) == 0
              or last_over_time(reconcile_exporter_watch_delay_seconds[5m]) > 15
            )
            unless on (cluster, group, kind) (reconcile_exporter_watch_up == 1 unless reconcile_exporter_watch_delay_seconds > 15)
            unless on (cluster, group, kind) kind:reconcile_not_granted:info
          )
          or on (cluster, group, kind) (
            (reconcile_exporter_watch_up == 0 or reconcile_exporter_watch_delay_seconds > 15)
            unless on (cluster, group, kind) (reconcile_exporter_watch_up == 1 unless reconcile_exporter_watch_delay_seconds > 15)
            unless on (cluster, group, kind) kind:reconcile_not_granted:info
          )
        )
      for: 15m
      labels:
        form: watch
        severity: warning
    - alert: ReconcileExporterBlind
      annotations:
        command: reconcile-exporter rbac | kubectl apply -f -
        dashboard_url: http://kube-prometheus-stack-grafana.monitoring.svc/d/reconcile-exporter-fleet{{ with $labels.cluster
          }}?var-cluster={{ . | urlquery }}{{ end }}
        description: No alert can fire for them, and the other kinds are not affected. The exporter's page lists them. Grant
          them with the command, or name them in watch.exclude.
        page_url: http://reconcile-exporter.monitoring.svc:9741/
        runbook_url: http://reconcile-exporter.monitoring.svc:9741/runbooks/ReconcileExporterBlind.md
        summary: reconcile-exporter has not been granted some custom kinds.
      expr: |-
        group by (namespace, cluster) (
          kind:reconcile_not_granted:info
        )
      for: 15m
      labels:
        form: not_granted
        severity: info
    - alert: ReconcileExporterBlind
      annotations:
        command: reconcile-exporter why {{ $labels.kind }}{{ with $labels.group }}.{{ . }}{{ end }}/{{ if match `^[A-Za-z0-9._:-]+$`
          $labels.object_name }}{{ $labels.object_name }}{{ else }}'{{ reReplaceAll "'" `'\''` $labels.object_name }}'{{ end
          }}{{ with $labels.object_namespace }} -n {{ . }}{{ end }}
        dashboard_url: http://kube-prometheus-stack-grafana.monitoring.svc/d/reconcile-exporter-object?var-group={{ $labels.group
          | urlquery }}&var-kind={{ $labels.kind | urlquery }}&var-object_namespace={{ $labels.object_namespace | urlquery
          }}&var-object_name={{ $labels.object_name | urlquery }}{{ with $labels.cluster }}&var-cluster={{ . | urlquery }}{{
          end }}
        description: This says nothing about the operator, whose watch is no longer tested. reconcile_exporter_canary_writes_total
          and the exporter's log give the reason.
        page_url: http://reconcile-exporter.monitoring.svc:9741/objects/{{ or $labels.group "_" | urlquery | reReplaceAll
          `\+` "%20" }}/{{ or $labels.kind "_" | urlquery | reReplaceAll `\+` "%20" }}/{{ or $labels.object_namespace "_"
          | urlquery | reReplaceAll `\+` "%20" }}/{{ or $labels.object_name "_" | urlquery | reReplaceAll `\+` "%20" }}
        runbook_url: http://reconcile-exporter.monitoring.svc:9741/runbooks/ReconcileExporterBlind.md
        summary: reconcile-exporter cannot change its canary, {{ $labels.kind }} {{ with $labels.object_namespace }}{{ . }}/{{
          end }}{{ $labels.object_name }}.
      expr: |-
        group by (namespace, cluster, group, kind, object_namespace, object_name) (
          ALERTS{alertname="ReconcileExporterBlind", form="canary", alertstate="firing"}
          and on (cluster, group, kind, object_namespace, object_name) (
            min_over_time(reconcile_exporter_canary_up[5m]) == 0
          )
          or on (cluster, group, kind, object_namespace, object_name) (
            reconcile_exporter_canary_up == 0
            unless on (cluster, group, kind, object_namespace, object_name) reconcile_exporter_canary_up == 1
          )
        )
      for: 15m
      labels:
        form: canary
        severity: warning
    - alert: ReconcileExporterBlind
      annotations:
        dashboard_url: http://kube-prometheus-stack-grafana.monitoring.svc/d/reconcile-exporter-fleet{{ with $labels.cluster
          }}?var-cluster={{ . | urlquery }}{{ end }}
        description: This is a bug in the exporter, and its log says where. That signal's alerts may be missing or wrong.
          The other signals still work.
        page_url: http://reconcile-exporter.monitoring.svc:9741/
        runbook_url: http://reconcile-exporter.monitoring.svc:9741/runbooks/ReconcileExporterBlind.md
        summary: reconcile-exporter's signal {{ $labels.signal }} keeps failing.
      expr: |-
        group by (namespace, cluster, shard, signal) (
          ALERTS{alertname="ReconcileExporterBlind", form="signal", alertstate="firing"}
          and on (cluster, shard, signal) (
            min_over_time(reconcile_exporter_signal_up[5m]) == 0
          )
          or on (cluster, shard, signal) (
            reconcile_exporter_signal_up == 0
            unless on (cluster, shard, signal) reconcile_exporter_signal_up == 1
          )
        )
      for: 15m
      labels:
        form: signal
        severity: warning
    - alert: ReconcileExporterDown
      annotations:
        dashboard_url: http://kube-prometheus-stack-grafana.monitoring.svc/d/reconcile-exporter-fleet{{ with $labels.cluster
          }}?var-cluster={{ . | urlquery }}{{ end }}
        description: No alert about an operator can fire until one is back.
        page_url: http://reconcile-exporter.monitoring.svc:9741/
        runbook_url: http://reconcile-exporter.monitoring.svc:9741/runbooks/ReconcileExporterDown.md
        summary: No reconcile-exporter{{ with $labels.shard }} of the shard {{ . }}{{ end }} can be scraped.
      expr: |-
        group by (namespace, cluster, shard) (
          (last_over_time(reconcile_exporter_build_info[1d]) or up{job=~".*reconcile-exporter.*"})
          unless on (cluster) reconcile_exporter_build_info
          or
          (
            last_over_time(reconcile_exporter_build_info{shard!=""}[1d])
            or up{job=~".*reconcile-exporter.*", shard!=""}
          ) unless on (cluster, shard) reconcile_exporter_build_info
          or
          absent(
            last_over_time(reconcile_exporter_build_info[1d]) or up{job=~".*reconcile-exporter.*"}
          )
        )
      for: 10m
      labels:
        severity: warning
    - alert: OperatorFinalizerStuck
      annotations:
        command: reconcile-exporter why {{ $labels.kind }}{{ with $labels.group }}.{{ . }}{{ end }}/{{ if match `^[A-Za-z0-9._:-]+$`
          $labels.object_name }}{{ $labels.object_name }}{{ else }}'{{ reReplaceAll "'" `'\''` $labels.object_name }}'{{ end
          }}{{ with $labels.object_namespace }} -n {{ . }}{{ end }}
        dashboard_url: http://kube-prometheus-stack-grafana.monitoring.svc/d/reconcile-exporter-object?var-group={{ $labels.group
          | urlquery }}&var-kind={{ $labels.kind | urlquery }}&var-object_namespace={{ $labels.object_namespace | urlquery
          }}&var-object_name={{ $labels.object_name | urlquery }}{{ with $labels.cluster }}&var-cluster={{ . | urlquery }}{{
          end }}
        description: A finalizer holds back its deletion, and that of its namespace.{{ if and $labels.operator (ne $labels.blame
          "object") }}{{ if printf `(time() - scalar(max(reconcile_object_terminating_seconds{cluster=%q, group=%q, kind=%q,
          object_namespace=%q, object_name=%q}))) + (max(cluster:clock_offset:seconds{cluster=%q}) or vector(0)) - max(reconcile_operator_updated_timestamp_seconds{cluster=%q,
          operator_namespace=%q, operator=%q}) >= -60 <= 3600` $labels.cluster $labels.group $labels.kind $labels.object_namespace
          $labels.object_name $labels.cluster $labels.cluster $labels.operator_namespace $labels.operator | query }} The operator
          was rolled out shortly before this began{{ with printf `reconcile_operator_version_info{cluster=%q, operator_namespace=%q,
          operator=%q, version!=""}` $labels.cluster $labels.operator_namespace $labels.operator | query }}, at version {{
          . | first | label "version" }}{{ end }}.{{ end }}{{ end }}
        page_url: http://reconcile-exporter.monitoring.svc:9741/objects/{{ or $labels.group "_" | urlquery | reReplaceAll
          `\+` "%20" }}/{{ or $labels.kind "_" | urlquery | reReplaceAll `\+` "%20" }}/{{ or $labels.object_namespace "_"
          | urlquery | reReplaceAll `\+` "%20" }}/{{ or $labels.object_name "_" | urlquery | reReplaceAll `\+` "%20" }}
        runbook_url: http://reconcile-exporter.monitoring.svc:9741/runbooks/OperatorFinalizerStuck.md
        summary: '{{ $labels.kind }} {{ with $labels.object_namespace }}{{ . }}/{{ end }}{{ $labels.object_name }} has been
          terminating for over 1h.{{ if $labels.operator }} Operator: {{ with $labels.operator_namespace }}{{ . }}/{{ end
          }}{{ $labels.operator }}.{{ end }}'
      expr: |-
        group by (namespace, cluster, group, kind, object_namespace, object_name, operator_namespace, operator, team) (
          (
            ALERTS{alertname="OperatorFinalizerStuck", form="", alertstate="firing"}
            or ALERTS_FOR_STATE{alertname="OperatorFinalizerStuck", form=""} > time() - 120
          ) and on (cluster) cluster:reconcile_exporter_restarted:info
          or on (cluster, group, kind, object_namespace, object_name) (
            ALERTS{alertname="OperatorFinalizerStuck", form="", alertstate="firing"}
            and on (cluster, group, kind, object_namespace, object_name) (
              last_over_time(reconcile_object_terminating_seconds[5m])
            )
            or on (cluster, group, kind, object_namespace, object_name) (
              label_replace(
                label_replace(
                  (
                    reconcile_object_terminating_seconds > 3600
                  ) * on (cluster, group, kind, object_namespace, object_name) group_left (operator_namespace, operator, team)
                    topk by (cluster, group, kind, object_namespace, object_name) (1, object:reconcile_routing:info unless on (cluster, group, kind) kind:reconcile_routing:info{team!=""})
                  or on (cluster, group, kind, object_namespace, object_name) (
                    reconcile_object_terminating_seconds > 3600
                  ) * on (cluster, group, kind) group_left (operator_namespace, operator, team)
                    topk by (cluster, group, kind) (1, kind:reconcile_routing:info)
                  or on (cluster, group, kind, object_namespace, object_name) (
                    reconcile_object_terminating_seconds > 3600
                  ),
                  "namespace", "$1", "operator_namespace", "(.+)"
                ),
                "namespace", "$1", "object_namespace", "(.+)"
              )
            )
          )
        )
      for: 2m
      labels:
        severity: warning
    - alert: OperatorDown
      annotations:
        command: '{{ if and $labels.operator $labels.operator_namespace }}reconcile-exporter why deployment/{{ $labels.operator
          }} -n {{ $labels.operator_namespace }}{{ end }}'
        dashboard_url: http://kube-prometheus-stack-grafana.monitoring.svc/d/reconcile-exporter-operator?var-operator_namespace={{
          $labels.operator_namespace | urlquery }}&var-operator={{ $labels.operator | urlquery }}{{ with $labels.cluster }}&var-cluster={{
          . | urlquery }}{{ end }}
        description: None of its custom resources is being reconciled, and its admission webhooks may be refusing writes.{{
          if and $labels.operator (ne $labels.blame "object") }}{{ if printf `(scalar(min(ALERTS_FOR_STATE{alertname="OperatorDown",
          cluster=%q, operator_namespace=%q, operator=%q}))) + (max(cluster:clock_offset:seconds{cluster=%q}) or vector(0))
          - max(reconcile_operator_updated_timestamp_seconds{cluster=%q, operator_namespace=%q, operator=%q}) >= -60 <= 3600`
          $labels.cluster $labels.operator_namespace $labels.operator $labels.cluster $labels.cluster $labels.operator_namespace
          $labels.operator | query }} The operator was rolled out shortly before this began{{ with printf `reconcile_operator_version_info{cluster=%q,
          operator_namespace=%q, operator=%q, version!=""}` $labels.cluster $labels.operator_namespace $labels.operator |
          query }}, at version {{ . | first | label "version" }}{{ end }}.{{ end }}{{ end }}
        page_url: http://reconcile-exporter.monitoring.svc:9741/?operator={{ $labels.operator_namespace | urlquery }}/{{ $labels.operator
          | urlquery }}
        runbook_url: http://reconcile-exporter.monitoring.svc:9741/runbooks/OperatorDown.md
        summary: The operator {{ with $labels.operator_namespace }}{{ . }}/{{ end }}{{ $labels.operator }} has had no ready
          pod for 10m.
      expr: |-
        group by (namespace, cluster, operator_namespace, operator, team) (
          (
            ALERTS{alertname="OperatorDown", form="", alertstate="firing"}
            or ALERTS_FOR_STATE{alertname="OperatorDown", form=""} > time() - 600
          ) and on (cluster) cluster:reconcile_exporter_restarted:info
          or on (cluster, operator_namespace, operator) (
            ALERTS{alertname="OperatorDown", form="", alertstate="firing"}
            and on (cluster, operator_namespace, operator) (
              min_over_time(reconcile_operator_pods{ready="true"}[10m]) == 0
            )
            or on (cluster, operator_namespace, operator) (
              label_replace(
                (
                  reconcile_operator_pods{ready="true"} == 0
                  unless on (cluster, operator_namespace, operator) (
                    reconcile_operator_desired_pods == 0
                    unless on (cluster, operator_namespace, operator) (
                      reconcile_operator_info and on (cluster, group, kind) reconcile_watch_lag_seconds > 0
                    )
                  )
                ) * on (cluster, operator_namespace, operator) group_left (team)
                  topk by (cluster, operator_namespace, operator) (1, reconcile_operator_team_info)
                or on (cluster, operator_namespace, operator) (
                  reconcile_operator_pods{ready="true"} == 0
                  unless on (cluster, operator_namespace, operator) (
                    reconcile_operator_desired_pods == 0
                    unless on (cluster, operator_namespace, operator) (
                      reconcile_operator_info and on (cluster, group, kind) reconcile_watch_lag_seconds > 0
                    )
                  )
                ),
                "namespace", "$1", "operator_namespace", "(.+)"
              )
            )
          )
        )
      for: 10m
      labels:
        severity: critical
    - alert: OperatorHotLoop
      annotations:
        command: '{{ if and $labels.operator $labels.operator_namespace }}reconcile-exporter why deployment/{{ $labels.operator
          }} -n {{ $labels.operator_namespace }}{{ end }}'
        dashboard_url: http://kube-prometheus-stack-grafana.monitoring.svc/d/reconcile-exporter-operator?var-group={{ $labels.group
          | urlquery }}&var-kind={{ $labels.kind | urlquery }}{{ with $labels.cluster }}&var-cluster={{ . | urlquery }}{{
          end }}
        description: These writes change only a lastTransitionTime, the order of a list, or nothing. reconcile_writes_total
          names the manager.{{ if and $labels.operator (ne $labels.blame "object") }}{{ if printf `(scalar(min(ALERTS_FOR_STATE{alertname="OperatorHotLoop",
          form="fleet", cluster=%q, group=%q, kind=%q}))) + (max(cluster:clock_offset:seconds{cluster=%q}) or vector(0)) -
          max(reconcile_operator_updated_timestamp_seconds{cluster=%q, operator_namespace=%q, operator=%q}) >= -60 <= 3600`
          $labels.cluster $labels.group $labels.kind $labels.cluster $labels.cluster $labels.operator_namespace $labels.operator
          | query }} The operator was rolled out shortly before this began{{ with printf `reconcile_operator_version_info{cluster=%q,
          operator_namespace=%q, operator=%q, version!=""}` $labels.cluster $labels.operator_namespace $labels.operator |
          query }}, at version {{ . | first | label "version" }}{{ end }}.{{ end }}{{ end }}
        page_url: http://reconcile-exporter.monitoring.svc:9741/?kind={{ $labels.kind }}{{ with $labels.group }}.{{ . }}{{
          end }}
        runbook_url: http://reconcile-exporter.monitoring.svc:9741/runbooks/OperatorHotLoop.md
        summary: 'Many objects of {{ $labels.kind }}{{ with $labels.group }}.{{ . }}{{ end }} are rewritten again and again
          with nothing new.{{ if $labels.operator }} Operator: {{ with $labels.operator_namespace }}{{ . }}/{{ end }}{{ $labels.operator
          }}.{{ end }}'
      expr: |-
        group by (namespace, cluster, group, kind, operator_namespace, operator, team) (
          (
            ALERTS{alertname="OperatorHotLoop", form="fleet", alertstate="firing"}
            or ALERTS_FOR_STATE{alertname="OperatorHotLoop", form="fleet"} > time() - 900
          ) and on (cluster) cluster:reconcile_exporter_restarted:info
          or on (cluster, group, kind) (
            ALERTS{alertname="OperatorHotLoop", form="fleet", alertstate="firing"}
            and on (cluster, group, kind) (
              rate(reconcile_wasted_writes_total[5m]) > 2.0 / 4
              and max_over_time(reconcile_looping_objects[5m]) > 10 / 2
            )
            or on (cluster, group, kind) (
              label_replace(
                (
                  rate(reconcile_wasted_writes_total[5m]) > 2.0
                  and reconcile_looping_objects > 10
                ) * on (cluster, group, kind) group_left (operator_namespace, operator, team)
                  topk by (cluster, group, kind) (1, kind:reconcile_routing:info)
                or on (cluster, group, kind) (
                  rate(reconcile_wasted_writes_total[5m]) > 2.0
                  and reconcile_looping_objects > 10
                ),
                "namespace", "$1", "operator_namespace", "(.+)"
              )
            )
          )
        )
      for: 15m
      labels:
        form: fleet
        severity: warning
    - alert: OperatorLeaderLost
      annotations:
        command: '{{ if and $labels.operator $labels.operator_namespace }}reconcile-exporter why deployment/{{ $labels.operator
          }} -n {{ $labels.operator_namespace }}{{ end }}'
        dashboard_url: http://kube-prometheus-stack-grafana.monitoring.svc/d/reconcile-exporter-operator?var-operator_namespace={{
          $labels.operator_namespace | urlquery }}&var-operator={{ $labels.operator | urlquery }}{{ with $labels.cluster }}&var-cluster={{
          . | urlquery }}{{ end }}
        description: Its Lease {{ $labels.lease }} has not been renewed for over 5m, and nobody has taken it over.{{ if and
          $labels.operator (ne $labels.blame "object") }}{{ if printf `(scalar(min(ALERTS_FOR_STATE{alertname="OperatorLeaderLost",
          cluster=%q, operator_namespace=%q, operator=%q, lease=%q}))) + (max(cluster:clock_offset:seconds{cluster=%q}) or
          vector(0)) - max(reconcile_operator_updated_timestamp_seconds{cluster=%q, operator_namespace=%q, operator=%q}) >=
          -60 <= 3600` $labels.cluster $labels.operator_namespace $labels.operator $labels.lease $labels.cluster $labels.cluster
          $labels.operator_namespace $labels.operator | query }} The operator was rolled out shortly before this began{{ with
          printf `reconcile_operator_version_info{cluster=%q, operator_namespace=%q, operator=%q, version!=""}` $labels.cluster
          $labels.operator_namespace $labels.operator | query }}, at version {{ . | first | label "version" }}{{ end }}.{{
          end }}{{ end }}
        page_url: http://reconcile-exporter.monitoring.svc:9741/?operator={{ $labels.operator_namespace | urlquery }}/{{ $labels.operator
          | urlquery }}
        runbook_url: http://reconcile-exporter.monitoring.svc:9741/runbooks/OperatorLeaderLost.md
        summary: The operator {{ with $labels.operator_namespace }}{{ . }}/{{ end }}{{ $labels.operator }} has ready pods
          and no leader.
      expr: |-
        group by (namespace, cluster, operator_namespace, operator, lease, team) (
          (
            ALERTS{alertname="OperatorLeaderLost", form="", alertstate="firing"}
            or ALERTS_FOR_STATE{alertname="OperatorLeaderLost", form=""} > time() - 120
          ) and on (cluster) cluster:reconcile_exporter_restarted:info
          or on (cluster, operator_namespace, operator, lease) (
            ALERTS{alertname="OperatorLeaderLost", form="", alertstate="firing"}
            and on (cluster, operator_namespace, operator, lease) (
              last_over_time(lease:reconcile_operator_lease_age:seconds[5m]) > 300
              unless on (cluster, operator_namespace, operator, lease) lease:reconcile_operator_lease_age:seconds < 300
            )
            or on (cluster, operator_namespace, operator, lease) (
              label_replace(
                (
                  lease:reconcile_operator_lease_age:seconds > 300
                  and on (cluster, operator_namespace, operator) reconcile_operator_pods{ready="true"} > 0
                ) * on (cluster, operator_namespace, operator) group_left (team)
                  topk by (cluster, operator_namespace, operator) (1, reconcile_operator_team_info)
                or on (cluster, operator_namespace, operator, lease) (
                  lease:reconcile_operator_lease_age:seconds > 300
                  and on (cluster, operator_namespace, operator) reconcile_operator_pods{ready="true"} > 0
                ),
                "namespace", "$1", "operator_namespace", "(.+)"
              )
            )
          )
        )
      for: 2m
      labels:
        severity: warning
    - alert: OperatorLeaderLost
      annotations:
        command: '{{ if and $labels.operator $labels.operator_namespace }}reconcile-exporter why deployment/{{ $labels.operator
          }} -n {{ $labels.operator_namespace }}{{ end }}'
        dashboard_url: http://kube-prometheus-stack-grafana.monitoring.svc/d/reconcile-exporter-operator?var-operator_namespace={{
          $labels.operator_namespace | urlquery }}&var-operator={{ $labels.operator | urlquery }}{{ with $labels.cluster }}&var-cluster={{
          . | urlquery }}{{ end }}
        description: A dead Pod has held its lock, the ConfigMap {{ $labels.lock }}, for over 5m. Deleting that Pod frees
          it.{{ if and $labels.operator (ne $labels.blame "object") }}{{ if printf `(time() - scalar(max(reconcile_operator_lock_abandoned_seconds{cluster=%q,
          operator_namespace=%q, operator=%q, lock=%q}))) + (max(cluster:clock_offset:seconds{cluster=%q}) or vector(0)) -
          max(reconcile_operator_updated_timestamp_seconds{cluster=%q, operator_namespace=%q, operator=%q}) >= -60 <= 3600`
          $labels.cluster $labels.operator_namespace $labels.operator $labels.lock $labels.cluster $labels.cluster $labels.operator_namespace
          $labels.operator | query }} The operator was rolled out shortly before this began{{ with printf `reconcile_operator_version_info{cluster=%q,
          operator_namespace=%q, operator=%q, version!=""}` $labels.cluster $labels.operator_namespace $labels.operator |
          query }}, at version {{ . | first | label "version" }}{{ end }}.{{ end }}{{ end }}
        page_url: http://reconcile-exporter.monitoring.svc:9741/?operator={{ $labels.operator_namespace | urlquery }}/{{ $labels.operator
          | urlquery }}
        runbook_url: http://reconcile-exporter.monitoring.svc:9741/runbooks/OperatorLeaderLost.md
        summary: The operator {{ with $labels.operator_namespace }}{{ . }}/{{ end }}{{ $labels.operator }} has ready pods
          and no leader.
      expr: |-
        group by (namespace, cluster, operator_namespace, operator, lock, team) (
          (
            ALERTS{alertname="OperatorLeaderLost", form="lock", alertstate="firing"}
            or ALERTS_FOR_STATE{alertname="OperatorLeaderLost", form="lock"} > time() - 120
          ) and on (cluster) cluster:reconcile_exporter_restarted:info
          or on (cluster, operator_namespace, operator, lock) (
            ALERTS{alertname="OperatorLeaderLost", form="lock", alertstate="firing"}
            and on (cluster, operator_namespace, operator, lock) (
              last_over_time(reconcile_operator_lock_abandoned_seconds[5m])
            )
            or on (cluster, operator_namespace, operator, lock) (
              label_replace(
                (
                  reconcile_operator_lock_abandoned_seconds > 300
                  and on (cluster, operator_namespace, operator) reconcile_operator_pods{ready="true"} > 0
                  unless on (cluster, operator_namespace, operator) (reconcile_operator_info and on (cluster, group, kind) reconcile_watch_lag_seconds > 0)
                ) * on (cluster, operator_namespace, operator) group_left (team)
                  topk by (cluster, operator_namespace, operator) (1, reconcile_operator_team_info)
                or on (cluster, operator_namespace, operator, lock) (
                  reconcile_operator_lock_abandoned_seconds > 300
                  and on (cluster, operator_namespace, operator) reconcile_operator_pods{ready="true"} > 0
                  unless on (cluster, operator_namespace, operator) (reconcile_operator_info and on (cluster, group, kind) reconcile_watch_lag_seconds > 0)
                ),
                "namespace", "$1", "operator_namespace", "(.+)"
              )
            )
          )
        )
      for: 2m
      labels:
        form: lock
        severity: warning
    - alert: OperatorNoopWrites
      annotations:
        command: '{{ if and $labels.operator $labels.operator_namespace }}reconcile-exporter why deployment/{{ $labels.operator
          }} -n {{ $labels.operator_namespace }}{{ end }}'
        dashboard_url: http://kube-prometheus-stack-grafana.monitoring.svc/d/reconcile-exporter-operator?var-operator_namespace={{
          $labels.operator_namespace | urlquery }}&var-operator={{ $labels.operator | urlquery }}{{ with $labels.cluster }}&var-cluster={{
          . | urlquery }}{{ end }}
        description: A mutating webhook may be turning them back, or it sends them blindly. reconcile_object_noop_writes_per_second
          names the objects.{{ if and $labels.operator (ne $labels.blame "object") }}{{ if printf `(scalar(min(ALERTS_FOR_STATE{alertname="OperatorNoopWrites",
          form="audit", cluster=%q, operator_namespace=%q, operator=%q, group=%q, kind=%q}))) + (max(cluster:clock_offset:seconds{cluster=%q})
          or vector(0)) - max(reconcile_operator_updated_timestamp_seconds{cluster=%q, operator_namespace=%q, operator=%q})
          >= -60 <= 3600` $labels.cluster $labels.operator_namespace $labels.operator $labels.group $labels.kind $labels.cluster
          $labels.cluster $labels.operator_namespace $labels.operator | query }} The operator was rolled out shortly before
          this began{{ with printf `reconcile_operator_version_info{cluster=%q, operator_namespace=%q, operator=%q, version!=""}`
          $labels.cluster $labels.operator_namespace $labels.operator | query }}, at version {{ . | first | label "version"
          }}{{ end }}.{{ end }}{{ end }}
        page_url: http://reconcile-exporter.monitoring.svc:9741/?operator={{ $labels.operator_namespace | urlquery }}/{{ $labels.operator
          | urlquery }}
        runbook_url: http://reconcile-exporter.monitoring.svc:9741/runbooks/OperatorNoopWrites.md
        summary: The operator {{ with $labels.operator_namespace }}{{ . }}/{{ end }}{{ $labels.operator }} keeps sending writes
          to {{ $labels.kind }}{{ with $labels.group }}.{{ . }}{{ end }} that change nothing.
      expr: |-
        group by (namespace, cluster, operator_namespace, operator, group, kind, team) (
          (
            ALERTS{alertname="OperatorNoopWrites", form="audit", alertstate="firing"}
            or ALERTS_FOR_STATE{alertname="OperatorNoopWrites", form="audit"} > time() - 900
          ) and on (cluster) cluster:reconcile_exporter_restarted:info
          or on (cluster, operator_namespace, operator, group, kind) (
            ALERTS{alertname="OperatorNoopWrites", form="audit", alertstate="firing"}
            and on (cluster, operator_namespace, operator, group, kind) (
              max_over_time(reconcile_noop_loop_writes_per_second[5m]) > 0.5 / 4
            )
            or on (cluster, operator_namespace, operator, group, kind) (
              label_replace(
                (
                  reconcile_noop_loop_writes_per_second > 0.5
                ) * on (cluster, operator_namespace, operator) group_left (team)
                  topk by (cluster, operator_namespace, operator) (1, reconcile_operator_team_info)
                or on (cluster, operator_namespace, operator, group, kind) (
                  reconcile_noop_loop_writes_per_second > 0.5
                ),
                "namespace", "$1", "operator_namespace", "(.+)"
              )
            )
          )
        )
      for: 15m
      labels:
        form: audit
        severity: warning
    - alert: OperatorObjectTooLarge
      annotations:
        command: reconcile-exporter why {{ $labels.kind }}{{ with $labels.group }}.{{ . }}{{ end }}/{{ if match `^[A-Za-z0-9._:-]+$`
          $labels.object_name }}{{ $labels.object_name }}{{ else }}'{{ reReplaceAll "'" `'\''` $labels.object_name }}'{{ end
          }}{{ with $labels.object_namespace }} -n {{ . }}{{ end }}
        dashboard_url: http://kube-prometheus-stack-grafana.monitoring.svc/d/reconcile-exporter-object?var-group={{ $labels.group
          | urlquery }}&var-kind={{ $labels.kind | urlquery }}&var-object_namespace={{ $labels.object_namespace | urlquery
          }}&var-object_name={{ $labels.object_name | urlquery }}{{ with $labels.cluster }}&var-cluster={{ . | urlquery }}{{
          end }}
        description: At 1.5 MiB etcd by default refuses every write to it, also those that would report the trouble.{{ if
          and $labels.operator (ne $labels.blame "object") }}{{ if printf `(scalar(min(ALERTS_FOR_STATE{alertname="OperatorObjectTooLarge",
          cluster=%q, group=%q, kind=%q, object_namespace=%q, object_name=%q}))) + (max(cluster:clock_offset:seconds{cluster=%q})
          or vector(0)) - max(reconcile_operator_updated_timestamp_seconds{cluster=%q, operator_namespace=%q, operator=%q})
          >= -60 <= 3600` $labels.cluster $labels.group $labels.kind $labels.object_namespace $labels.object_name $labels.cluster
          $labels.cluster $labels.operator_namespace $labels.operator | query }} The operator was rolled out shortly before
          this began{{ with printf `reconcile_operator_version_info{cluster=%q, operator_namespace=%q, operator=%q, version!=""}`
          $labels.cluster $labels.operator_namespace $labels.operator | query }}, at version {{ . | first | label "version"
          }}{{ end }}.{{ end }}{{ end }}
        page_url: http://reconcile-exporter.monitoring.svc:9741/objects/{{ or $labels.group "_" | urlquery | reReplaceAll
          `\+` "%20" }}/{{ or $labels.kind "_" | urlquery | reReplaceAll `\+` "%20" }}/{{ or $labels.object_namespace "_"
          | urlquery | reReplaceAll `\+` "%20" }}/{{ or $labels.object_name "_" | urlquery | reReplaceAll `\+` "%20" }}
        runbook_url: http://reconcile-exporter.monitoring.svc:9741/runbooks/OperatorObjectTooLarge.md
        summary: '{{ $labels.kind }} {{ with $labels.object_namespace }}{{ . }}/{{ end }}{{ $labels.object_name }} is close
          to etcd''s size limit.{{ if $labels.operator }} Operator: {{ with $labels.operator_namespace }}{{ . }}/{{ end }}{{
          $labels.operator }}.{{ end }}'
      expr: |-
        group by (namespace, cluster, group, kind, object_namespace, object_name, operator_namespace, operator, team) (
          (
            ALERTS{alertname="OperatorObjectTooLarge", form="", alertstate="firing"}
            or ALERTS_FOR_STATE{alertname="OperatorObjectTooLarge", form=""} > time() - 120
          ) and on (cluster) cluster:reconcile_exporter_restarted:info
          or on (cluster, group, kind, object_namespace, object_name) (
            ALERTS{alertname="OperatorObjectTooLarge", form="", alertstate="firing"}
            and on (cluster, group, kind, object_namespace, object_name) (
              last_over_time(reconcile_object_size_bytes[5m]) > 1048576 * 0.9
            )
            or on (cluster, group, kind, object_namespace, object_name) (
              label_replace(
                label_replace(
                  (
                    reconcile_object_size_bytes > 1048576
                  ) * on (cluster, group, kind, object_namespace, object_name) group_left (operator_namespace, operator, team)
                    topk by (cluster, group, kind, object_namespace, object_name) (1, object:reconcile_routing:info unless on (cluster, group, kind) kind:reconcile_routing:info{team!=""})
                  or on (cluster, group, kind, object_namespace, object_name) (
                    reconcile_object_size_bytes > 1048576
                  ) * on (cluster, group, kind) group_left (operator_namespace, operator, team)
                    topk by (cluster, group, kind) (1, kind:reconcile_routing:info)
                  or on (cluster, group, kind, object_namespace, object_name) (
                    reconcile_object_size_bytes > 1048576
                  ),
                  "namespace", "$1", "operator_namespace", "(.+)"
                ),
                "namespace", "$1", "object_namespace", "(.+)"
              )
            )
          )
        )
      for: 2m
      labels:
        severity: warning
    - alert: OperatorUnresponsive
      annotations:
        command: reconcile-exporter why {{ $labels.kind }}{{ with $labels.group }}.{{ . }}{{ end }}/{{ if match `^[A-Za-z0-9._:-]+$`
          $labels.object_name }}{{ $labels.object_name }}{{ else }}'{{ reReplaceAll "'" `'\''` $labels.object_name }}'{{ end
          }}{{ with $labels.object_namespace }} -n {{ . }}{{ end }}
        dashboard_url: http://kube-prometheus-stack-grafana.monitoring.svc/d/reconcile-exporter-object?var-group={{ $labels.group
          | urlquery }}&var-kind={{ $labels.kind | urlquery }}&var-object_namespace={{ $labels.object_namespace | urlquery
          }}&var-object_name={{ $labels.object_name | urlquery }}{{ with $labels.cluster }}&var-cluster={{ . | urlquery }}{{
          end }}
        description: 'The operator has not reacted to a creation or a spec edit (evidence: {{ $labels.evidence }}). Its watch
          may be dead, or it may be stuck on an error, even if its pod is Ready.{{ if and $labels.operator (ne $labels.blame
          "object") }}{{ if printf `(time() - scalar(max(reconcile_object_pending_seconds{cluster=%q, group=%q, kind=%q, object_namespace=%q,
          object_name=%q, evidence=%q}))) + (max(cluster:clock_offset:seconds{cluster=%q}) or vector(0)) - max(reconcile_operator_updated_timestamp_seconds{cluster=%q,
          operator_namespace=%q, operator=%q}) >= -60 <= 3600` $labels.cluster $labels.group $labels.kind $labels.object_namespace
          $labels.object_name $labels.evidence $labels.cluster $labels.cluster $labels.operator_namespace $labels.operator
          | query }} The operator was rolled out shortly before this began{{ with printf `reconcile_operator_version_info{cluster=%q,
          operator_namespace=%q, operator=%q, version!=""}` $labels.cluster $labels.operator_namespace $labels.operator |
          query }}, at version {{ . | first | label "version" }}{{ end }}.{{ end }}{{ end }}'
        page_url: http://reconcile-exporter.monitoring.svc:9741/objects/{{ or $labels.group "_" | urlquery | reReplaceAll
          `\+` "%20" }}/{{ or $labels.kind "_" | urlquery | reReplaceAll `\+` "%20" }}/{{ or $labels.object_namespace "_"
          | urlquery | reReplaceAll `\+` "%20" }}/{{ or $labels.object_name "_" | urlquery | reReplaceAll `\+` "%20" }}
        runbook_url: http://reconcile-exporter.monitoring.svc:9741/runbooks/OperatorUnresponsive.md
        summary: 'A change to {{ $labels.kind }} {{ with $labels.object_namespace }}{{ . }}/{{ end }}{{ $labels.object_name
          }} has gone unanswered for over 10m.{{ if $labels.operator }} Operator: {{ with $labels.operator_namespace }}{{
          . }}/{{ end }}{{ $labels.operator }}.{{ end }}'
      expr: |-
        group by (namespace, cluster, group, kind, object_namespace, object_name, evidence, operator_namespace, operator, team) (
          (
            ALERTS{alertname="OperatorUnresponsive", form="", alertstate="firing"}
            or ALERTS_FOR_STATE{alertname="OperatorUnresponsive", form=""} > time() - 120
          ) and on (cluster) cluster:reconcile_exporter_restarted:info
          or on (cluster, group, kind, object_namespace, object_name, evidence) (
            ALERTS{alertname="OperatorUnresponsive", form="", alertstate="firing"}
            and on (cluster, group, kind, object_namespace, object_name, evidence) (
              last_over_time(reconcile_object_pending_seconds[5m])
            )
            or on (cluster, group, kind, object_namespace, object_name, evidence) (
              label_replace(
                label_replace(
                  (
                    reconcile_object_pending_seconds > 600
                    unless ignoring (evidence) reconcile_object_progress_age_seconds < 600
                  ) * on (cluster, group, kind, object_namespace, object_name) group_left (operator_namespace, operator, team)
                    topk by (cluster, group, kind, object_namespace, object_name) (1, object:reconcile_routing:info unless on (cluster, group, kind) kind:reconcile_routing:info{team!=""})
                  or on (cluster, group, kind, object_namespace, object_name, evidence) (
                    reconcile_object_pending_seconds > 600
                    unless ignoring (evidence) reconcile_object_progress_age_seconds < 600
                  ) * on (cluster, group, kind) group_left (operator_namespace, operator, team)
                    topk by (cluster, group, kind) (1, kind:reconcile_routing:info)
                  or on (cluster, group, kind, object_namespace, object_name, evidence) (
                    reconcile_object_pending_seconds > 600
                    unless ignoring (evidence) reconcile_object_progress_age_seconds < 600
                  ),
                  "namespace", "$1", "operator_namespace", "(.+)"
                ),
                "namespace", "$1", "object_namespace", "(.+)"
              )
            )
          )
        )
      for: 2m
      labels:
        severity: critical
    - alert: OperatorRequestsFailing
      annotations:
        command: '{{ if and $labels.operator $labels.operator_namespace }}reconcile-exporter why deployment/{{ $labels.operator
          }} -n {{ $labels.operator_namespace }}{{ end }}'
        dashboard_url: http://kube-prometheus-stack-grafana.monitoring.svc/d/reconcile-exporter-operator?var-operator_namespace={{
          $labels.operator_namespace | urlquery }}&var-operator={{ $labels.operator | urlquery }}{{ with $labels.cluster }}&var-cluster={{
          . | urlquery }}{{ end }}
        description: The API server refuses the request, and the operator retries it without end.{{ if and $labels.operator
          (ne $labels.blame "object") }}{{ if printf `(scalar(min(ALERTS_FOR_STATE{alertname="OperatorRequestsFailing", form="audit",
          cluster=%q, operator_namespace=%q, operator=%q, verb=%q, group=%q, resource=%q, code=%q}))) + (max(cluster:clock_offset:seconds{cluster=%q})
          or vector(0)) - max(reconcile_operator_updated_timestamp_seconds{cluster=%q, operator_namespace=%q, operator=%q})
          >= -60 <= 3600` $labels.cluster $labels.operator_namespace $labels.operator $labels.verb $labels.group $labels.resource
          $labels.code $labels.cluster $labels.cluster $labels.operator_namespace $labels.operator | query }} The operator
          was rolled out shortly before this began{{ with printf `reconcile_operator_version_info{cluster=%q, operator_namespace=%q,
          operator=%q, version!=""}` $labels.cluster $labels.operator_namespace $labels.operator | query }}, at version {{
          . | first | label "version" }}{{ end }}.{{ end }}{{ end }}
        page_url: http://reconcile-exporter.monitoring.svc:9741/?operator={{ $labels.operator_namespace | urlquery }}/{{ $labels.operator
          | urlquery }}
        runbook_url: http://reconcile-exporter.monitoring.svc:9741/runbooks/OperatorRequestsFailing.md
        summary: The operator {{ with $labels.operator_namespace }}{{ . }}/{{ end }}{{ $labels.operator }} keeps getting {{
          $labels.code }} for {{ $labels.verb }} on {{ $labels.resource }}{{ with $labels.group }}.{{ . }}{{ end }}.
      expr: |-
        group by (namespace, cluster, operator_namespace, operator, verb, group, resource, code, team) (
          (
            ALERTS{alertname="OperatorRequestsFailing", form="audit", alertstate="firing"}
            or ALERTS_FOR_STATE{alertname="OperatorRequestsFailing", form="audit"} > time() - 900
          ) and on (cluster) cluster:reconcile_exporter_restarted:info
          or on (cluster, operator_namespace, operator, verb, group, resource, code) (
            ALERTS{alertname="OperatorRequestsFailing", form="audit", alertstate="firing"}
            and on (cluster, operator_namespace, operator, verb, group, resource, code) (
              operator:reconcile_api_refusals:rate > 0.2 / 4
              or last_over_time(reconcile_api_refused_seconds[5m])
              or last_over_time(reconcile_api_refused_seconds[1h10m])
              and on (cluster) (
                (
                  changes(process_start_time_seconds[1h10m]) > 0
                  or (last_over_time(process_start_time_seconds[1h10m]) unless process_start_time_seconds)
                )
                and on (cluster, job, instance) last_over_time(reconcile_exporter_audit_batches_total[1h10m])
              )
            )
            or on (cluster, operator_namespace, operator, verb, group, resource, code) (
              label_replace(
                (
                  operator:reconcile_api_refusals:rate{code=~"400|403|413|422"} > 0.2
                  or reconcile_api_refused_seconds > 600
                ) * on (cluster, operator_namespace, operator) group_left (team)
                  topk by (cluster, operator_namespace, operator) (1, reconcile_operator_team_info)
                or on (cluster, operator_namespace, operator, verb, group, resource, code) (
                  operator:reconcile_api_refusals:rate{code=~"400|403|413|422"} > 0.2
                  or reconcile_api_refused_seconds > 600
                ),
                "namespace", "$1", "operator_namespace", "(.+)"
              )
            )
          )
        )
      for: 15m
      labels:
        form: audit
        severity: warning
    - alert: OperatorRestarting
      annotations:
        command: '{{ if and $labels.operator $labels.operator_namespace }}reconcile-exporter why deployment/{{ $labels.operator
          }} -n {{ $labels.operator_namespace }}{{ end }}'
        dashboard_url: http://kube-prometheus-stack-grafana.monitoring.svc/d/reconcile-exporter-operator?var-operator_namespace={{
          $labels.operator_namespace | urlquery }}&var-operator={{ $labels.operator | urlquery }}{{ with $labels.cluster }}&var-cluster={{
          . | urlquery }}{{ end }}
        description: Its containers restarted 3 times or more in 30m. reconcile_operator_restarts_total has the reason.{{
          if and $labels.operator (ne $labels.blame "object") }}{{ if printf `(scalar(min(ALERTS_FOR_STATE{alertname="OperatorRestarting",
          cluster=%q, operator_namespace=%q, operator=%q}))) + (max(cluster:clock_offset:seconds{cluster=%q}) or vector(0))
          - max(reconcile_operator_updated_timestamp_seconds{cluster=%q, operator_namespace=%q, operator=%q}) >= -60 <= 3600`
          $labels.cluster $labels.operator_namespace $labels.operator $labels.cluster $labels.cluster $labels.operator_namespace
          $labels.operator | query }} The operator was rolled out shortly before this began{{ with printf `reconcile_operator_version_info{cluster=%q,
          operator_namespace=%q, operator=%q, version!=""}` $labels.cluster $labels.operator_namespace $labels.operator |
          query }}, at version {{ . | first | label "version" }}{{ end }}.{{ end }}{{ end }}
        page_url: http://reconcile-exporter.monitoring.svc:9741/?operator={{ $labels.operator_namespace | urlquery }}/{{ $labels.operator
          | urlquery }}
        runbook_url: http://reconcile-exporter.monitoring.svc:9741/runbooks/OperatorRestarting.md
        summary: The operator {{ with $labels.operator_namespace }}{{ . }}/{{ end }}{{ $labels.operator }} keeps restarting.
      expr: |-
        group by (namespace, cluster, operator_namespace, operator, team) (
          (
            ALERTS{alertname="OperatorRestarting", form="", alertstate="firing"}
            or ALERTS_FOR_STATE{alertname="OperatorRestarting", form=""} > time() - 120
          ) and on (cluster) cluster:reconcile_exporter_restarted:info
          or on (cluster, operator_namespace, operator) (
            ALERTS{alertname="OperatorRestarting", form="", alertstate="firing"}
            and on (cluster, operator_namespace, operator) (
              increase(reconcile_operator_restarts_total[30m]) > 0
            )
            or on (cluster, operator_namespace, operator) (
              label_replace(
                (
                  sum without (reason) (
                    changes(reconcile_operator_restarts_total{reason="unknown"}[30m])
                    or increase(reconcile_operator_restarts_total[30m])
                  ) >= 3
                ) * on (cluster, operator_namespace, operator) group_left (team)
                  topk by (cluster, operator_namespace, operator) (1, reconcile_operator_team_info)
                or on (cluster, operator_namespace, operator) (
                  sum without (reason) (
                    changes(reconcile_operator_restarts_total{reason="unknown"}[30m])
                    or increase(reconcile_operator_restarts_total[30m])
                  ) >= 3
                ),
                "namespace", "$1", "operator_namespace", "(.+)"
              )
            )
          )
        )
      for: 2m
      labels:
        severity: warning
    - alert: OperatorWebhookFailing
      annotations:
        dashboard_url: http://kube-prometheus-stack-grafana.monitoring.svc/d/reconcile-exporter-fleet{{ with $labels.cluster
          }}?var-cluster={{ . | urlquery }}{{ end }}
        description: It refuses each request for which the call fails. The webhook's certificate may have expired, or nothing
          serves it.{{ if and $labels.operator (ne $labels.blame "object") }}{{ if printf `(scalar(min(ALERTS_FOR_STATE{alertname="OperatorWebhookFailing",
          cluster=%q, webhook=%q}))) + (max(cluster:clock_offset:seconds{cluster=%q}) or vector(0)) - max(reconcile_operator_updated_timestamp_seconds{cluster=%q,
          operator_namespace=%q, operator=%q}) >= -60 <= 3600` $labels.cluster $labels.webhook $labels.cluster $labels.cluster
          $labels.operator_namespace $labels.operator | query }} The operator was rolled out shortly before this began{{ with
          printf `reconcile_operator_version_info{cluster=%q, operator_namespace=%q, operator=%q, version!=""}` $labels.cluster
          $labels.operator_namespace $labels.operator | query }}, at version {{ . | first | label "version" }}{{ end }}.{{
          end }}{{ end }}
        page_url: http://reconcile-exporter.monitoring.svc:9741/
        runbook_url: http://reconcile-exporter.monitoring.svc:9741/runbooks/OperatorWebhookFailing.md
        summary: 'The API server keeps failing to call the admission webhook {{ $labels.webhook }}.{{ if $labels.operator
          }} Operator: {{ with $labels.operator_namespace }}{{ . }}/{{ end }}{{ $labels.operator }}.{{ end }}'
      expr: |-
        group by (namespace, cluster, webhook, operator_namespace, operator, team) (
          ALERTS{alertname="OperatorWebhookFailing", form="", alertstate="firing"}
          and on (cluster, webhook) (
            webhook:admission_failures:rate > webhook:admission_answers:rate / 16
            or (
              max_over_time(webhook:admission_failures:rate[20m]) > 0
              unless webhook:admission_answers:rate > 0
            )
          )
          or on (cluster, webhook) (
            label_replace(
              (
                webhook:admission_failures:rate > webhook:admission_answers:rate / 4
                or (webhook:admission_failures:rate > 0 unless webhook:admission_answers:rate)
                or (
                  webhook:admission_failures:recurring
                  and webhook:admission_failures:recurring offset 20m
                  unless max_over_time(webhook:admission_answers:rate[20m]) > 0
                )
              ) * on (cluster, group, kind) group_left (operator_namespace, operator, team)
                topk by (cluster, group, kind) (1, kind:reconcile_routing:info)
              or on (cluster, webhook) (
                webhook:admission_failures:rate > webhook:admission_answers:rate / 4
                or (webhook:admission_failures:rate > 0 unless webhook:admission_answers:rate)
                or (
                  webhook:admission_failures:recurring
                  and webhook:admission_failures:recurring offset 20m
                  unless max_over_time(webhook:admission_answers:rate[20m]) > 0
                )
              ),
              "namespace", "$1", "operator_namespace", "(.+)"
            )
          )
        )
      for: 15m
      labels:
        severity: warning
    - alert: OperatorChildThrashing
      annotations:
        command: reconcile-exporter why {{ $labels.kind }}{{ with $labels.group }}.{{ . }}{{ end }}/{{ if match `^[A-Za-z0-9._:-]+$`
          $labels.object_name }}{{ $labels.object_name }}{{ else }}'{{ reReplaceAll "'" `'\''` $labels.object_name }}'{{ end
          }}{{ with $labels.object_namespace }} -n {{ . }}{{ end }}
        dashboard_url: http://kube-prometheus-stack-grafana.monitoring.svc/d/reconcile-exporter-object?var-group={{ $labels.group
          | urlquery }}&var-kind={{ $labels.kind | urlquery }}&var-object_namespace={{ $labels.object_namespace | urlquery
          }}&var-object_name={{ $labels.object_name | urlquery }}{{ with $labels.cluster }}&var-cluster={{ . | urlquery }}{{
          end }}
        description: The operator replaces a child that it cannot update, or something else keeps deleting it.{{ if and $labels.operator
          (ne $labels.blame "object") }}{{ if printf `(scalar(min(ALERTS_FOR_STATE{alertname="OperatorChildThrashing", form="recreation",
          cluster=%q, group=%q, kind=%q, object_namespace=%q, object_name=%q, target_group=%q, target_kind=%q, target_namespace=%q,
          target_name=%q, child_kind=%q}))) + (max(cluster:clock_offset:seconds{cluster=%q}) or vector(0)) - max(reconcile_operator_updated_timestamp_seconds{cluster=%q,
          operator_namespace=%q, operator=%q}) >= -60 <= 3600` $labels.cluster $labels.group $labels.kind $labels.object_namespace
          $labels.object_name $labels.target_group $labels.target_kind $labels.target_namespace $labels.target_name $labels.child_kind
          $labels.cluster $labels.cluster $labels.operator_namespace $labels.operator | query }} The operator was rolled out
          shortly before this began{{ with printf `reconcile_operator_version_info{cluster=%q, operator_namespace=%q, operator=%q,
          version!=""}` $labels.cluster $labels.operator_namespace $labels.operator | query }}, at version {{ . | first |
          label "version" }}{{ end }}.{{ end }}{{ end }}
        page_url: http://reconcile-exporter.monitoring.svc:9741/objects/{{ or $labels.group "_" | urlquery | reReplaceAll
          `\+` "%20" }}/{{ or $labels.kind "_" | urlquery | reReplaceAll `\+` "%20" }}/{{ or $labels.object_namespace "_"
          | urlquery | reReplaceAll `\+` "%20" }}/{{ or $labels.object_name "_" | urlquery | reReplaceAll `\+` "%20" }}
        runbook_url: http://reconcile-exporter.monitoring.svc:9741/runbooks/OperatorChildThrashing.md
        summary: '{{ $labels.target_kind }}{{ with $labels.target_group }}.{{ . }}{{ end }} {{ with $labels.target_namespace
          }}{{ . }}/{{ end }}{{ $labels.target_name }}, a child of {{ $labels.kind }} {{ with $labels.object_namespace }}{{
          . }}/{{ end }}{{ $labels.object_name }}, is deleted and made again without end.{{ if $labels.operator }} Operator:
          {{ with $labels.operator_namespace }}{{ . }}/{{ end }}{{ $labels.operator }}.{{ end }}'
      expr: |-
        group by (namespace, cluster, group, kind, object_namespace, object_name, target_group, target_kind, target_namespace, target_name, child_kind, operator_namespace, operator, team) (
          (
            ALERTS{alertname="OperatorChildThrashing", form="recreation", alertstate="firing"}
            or ALERTS_FOR_STATE{alertname="OperatorChildThrashing", form="recreation"} > time() - 2700
          ) and on (cluster) cluster:reconcile_exporter_restarted:info
          or on (cluster, group, kind, object_namespace, object_name, target_group, target_kind, target_namespace, target_name, child_kind) (
            ALERTS{alertname="OperatorChildThrashing", form="recreation", alertstate="firing"}
            and on (cluster, group, kind, object_namespace, object_name, target_group, target_kind, target_namespace, target_name, child_kind) (
              label_replace(
                rate(reconcile_child_recreations_total[15m]) > 0,
                "child_kind", "$1", "target_kind", "(.+)")
            )
            or on (cluster, group, kind, object_namespace, object_name, target_group, target_kind, target_namespace, target_name, child_kind) (
              label_replace(
                label_replace(
                  (
                    (
                      label_replace(
                        rate(reconcile_child_recreations_total[15m]) > 0.003,
                        "child_kind", "$1", "target_kind", "(.+)")
                    )
                    unless on (cluster, group, kind, object_namespace, object_name) ALERTS{alertname="OperatorChildThrashing", form="mass_deletion"}
                  ) * on (cluster, group, kind, object_namespace, object_name) group_left (operator_namespace, operator, team)
                    topk by (cluster, group, kind, object_namespace, object_name) (1, object:reconcile_routing:info unless on (cluster, group, kind) kind:reconcile_routing:info{team!=""})
                  or on (cluster, group, kind, object_namespace, object_name, target_group, target_kind, target_namespace, target_name, child_kind) (
                    (
                      label_replace(
                        rate(reconcile_child_recreations_total[15m]) > 0.003,
                        "child_kind", "$1", "target_kind", "(.+)")
                    )
                    unless on (cluster, group, kind, object_namespace, object_name) ALERTS{alertname="OperatorChildThrashing", form="mass_deletion"}
                  ) * on (cluster, group, kind) group_left (operator_namespace, operator, team)
                    topk by (cluster, group, kind) (1, kind:reconcile_routing:info)
                  or on (cluster, group, kind, object_namespace, object_name, target_group, target_kind, target_namespace, target_name, child_kind) (
                    (
                      label_replace(
                        rate(reconcile_child_recreations_total[15m]) > 0.003,
                        "child_kind", "$1", "target_kind", "(.+)")
                    )
                    unless on (cluster, group, kind, object_namespace, object_name) ALERTS{alertname="OperatorChildThrashing", form="mass_deletion"}
                  ),
                  "namespace", "$1", "operator_namespace", "(.+)"
                ),
                "namespace", "$1", "object_namespace", "(.+)"
              )
            )
          )
        )
      for: 45m
      labels:
        form: recreation
        severity: warning
    - alert: OperatorKindRegressed
      annotations:
        command: '{{ if and $labels.operator $labels.operator_namespace }}reconcile-exporter why deployment/{{ $labels.operator
          }} -n {{ $labels.operator_namespace }}{{ end }}'
        dashboard_url: http://kube-prometheus-stack-grafana.monitoring.svc/d/reconcile-exporter-operator?var-group={{ $labels.group
          | urlquery }}&var-kind={{ $labels.kind | urlquery }}{{ with $labels.cluster }}&var-cluster={{ . | urlquery }}{{
          end }}
        description: The fault is the operator's, or in something that the operator depends on. reconcile_regressed_objects
          counts them, and their own alerts give way to this one.{{ if and $labels.operator (ne $labels.blame "object") }}{{
          if printf `(scalar(min(ALERTS_FOR_STATE{alertname="OperatorKindRegressed", cluster=%q, group=%q, kind=%q}))) + (max(cluster:clock_offset:seconds{cluster=%q})
          or vector(0)) - max(reconcile_operator_updated_timestamp_seconds{cluster=%q, operator_namespace=%q, operator=%q})
          >= -60 <= 3600` $labels.cluster $labels.group $labels.kind $labels.cluster $labels.cluster $labels.operator_namespace
          $labels.operator | query }} The operator was rolled out shortly before this began{{ with printf `reconcile_operator_version_info{cluster=%q,
          operator_namespace=%q, operator=%q, version!=""}` $labels.cluster $labels.operator_namespace $labels.operator |
          query }}, at version {{ . | first | label "version" }}{{ end }}.{{ end }}{{ end }}
        page_url: http://reconcile-exporter.monitoring.svc:9741/?kind={{ $labels.kind }}{{ with $labels.group }}.{{ . }}{{
          end }}
        runbook_url: http://reconcile-exporter.monitoring.svc:9741/runbooks/OperatorKindRegressed.md
        summary: 'Many objects of {{ $labels.kind }}{{ with $labels.group }}.{{ . }}{{ end }} that had converged have been
          broken for over 1h, with no edit.{{ if $labels.operator }} Operator: {{ with $labels.operator_namespace }}{{ . }}/{{
          end }}{{ $labels.operator }}.{{ end }}'
      expr: |-
        group by (namespace, cluster, group, kind, operator_namespace, operator, team) (
          (
            ALERTS{alertname="OperatorKindRegressed", form="", alertstate="firing"}
            or ALERTS_FOR_STATE{alertname="OperatorKindRegressed", form=""} > time() - 3600
          ) and on (cluster) cluster:reconcile_exporter_restarted:info
          or on (cluster, group, kind) (
            ALERTS{alertname="OperatorKindRegressed", form="", alertstate="firing"}
            and on (cluster, group, kind) (
              (
                last_over_time(reconcile_regressed_together_objects[5m]) >= 5
                unless on (cluster, group, kind) reconcile_regressed_objects
              )
              or on (cluster, group, kind) (
                last_over_time(kind:reconcile_unconverged_objects:count[5m])
                > max_over_time(kind:reconcile_unconverged_objects:count[1d]) - 5 / 2
                and on (cluster, group, kind)
                  max_over_time(reconcile_regressed_together_objects[1d]) >= 5
              )
            )
            or on (cluster, group, kind) (
              label_replace(
                (
                  (
                    (reconcile_regressed_together_objects or reconcile_regressed_objects) >= 5 > 0
                    unless (
                      (reconcile_regressed_together_objects or reconcile_regressed_objects) < 0.25 * (
                        (reconcile_regressed_together_objects or reconcile_regressed_objects)
                        + ignoring (state) reconcile_objects{state="converged"}
                      )
                      and (reconcile_regressed_together_objects or reconcile_regressed_objects) < 10 * 5
                    )
                  )
                  unless on (cluster, group, kind) (reconcile_operator_info and on (cluster, operator_namespace, operator) ALERTS{alertname="OperatorDown"})
                ) * on (cluster, group, kind) group_left (operator_namespace, operator, team)
                  topk by (cluster, group, kind) (1, kind:reconcile_routing:info)
                or on (cluster, group, kind) (
                  (
                    (reconcile_regressed_together_objects or reconcile_regressed_objects) >= 5 > 0
                    unless (
                      (reconcile_regressed_together_objects or reconcile_regressed_objects) < 0.25 * (
                        (reconcile_regressed_together_objects or reconcile_regressed_objects)
                        + ignoring (state) reconcile_objects{state="converged"}
                      )
                      and (reconcile_regressed_together_objects or reconcile_regressed_objects) < 10 * 5
                    )
                  )
                  unless on (cluster, group, kind) (reconcile_operator_info and on (cluster, operator_namespace, operator) ALERTS{alertname="OperatorDown"})
                ),
                "namespace", "$1", "operator_namespace", "(.+)"
              )
            )
          )
        )
      for: 1h
      labels:
        severity: warning
    - alert: OperatorOverdue
      annotations:
        command: '{{ if and $labels.operator $labels.operator_namespace }}reconcile-exporter why deployment/{{ $labels.operator
          }} -n {{ $labels.operator_namespace }}{{ end }}'
        dashboard_url: http://kube-prometheus-stack-grafana.monitoring.svc/d/reconcile-exporter-operator?var-group={{ $labels.group
          | urlquery }}&var-kind={{ $labels.kind | urlquery }}{{ with $labels.cluster }}&var-cluster={{ . | urlquery }}{{
          end }}
        description: Their status looks fine, but it is no longer kept up. The operator's timer or work queue may be stuck.
          reconcile_object_overdue_seconds names objects and the field that shows it.{{ if and $labels.operator (ne $labels.blame
          "object") }}{{ if printf `(time() - scalar(max(reconcile_overdue_seconds{cluster=%q, group=%q, kind=%q}))) + (max(cluster:clock_offset:seconds{cluster=%q})
          or vector(0)) - max(reconcile_operator_updated_timestamp_seconds{cluster=%q, operator_namespace=%q, operator=%q})
          >= -60 <= 3600` $labels.cluster $labels.group $labels.kind $labels.cluster $labels.cluster $labels.operator_namespace
          $labels.operator | query }} The operator was rolled out shortly before this began{{ with printf `reconcile_operator_version_info{cluster=%q,
          operator_namespace=%q, operator=%q, version!=""}` $labels.cluster $labels.operator_namespace $labels.operator |
          query }}, at version {{ . | first | label "version" }}{{ end }}.{{ end }}{{ end }}
        page_url: http://reconcile-exporter.monitoring.svc:9741/?kind={{ $labels.kind }}{{ with $labels.group }}.{{ . }}{{
          end }}
        runbook_url: http://reconcile-exporter.monitoring.svc:9741/runbooks/OperatorOverdue.md
        summary: 'Timed work has stopped on most objects of {{ $labels.kind }}{{ with $labels.group }}.{{ . }}{{ end }}.{{
          if $labels.operator }} Operator: {{ with $labels.operator_namespace }}{{ . }}/{{ end }}{{ $labels.operator }}.{{
          end }}'
      expr: |-
        group by (namespace, cluster, group, kind, operator_namespace, operator, team) (
          (
            ALERTS{alertname="OperatorOverdue", form="kind", alertstate="firing"}
            or ALERTS_FOR_STATE{alertname="OperatorOverdue", form="kind"} > time() - 120
          ) and on (cluster) cluster:reconcile_exporter_restarted:info
          or on (cluster, group, kind) (
            ALERTS{alertname="OperatorOverdue", form="kind", alertstate="firing"}
            and on (cluster, group, kind) (
              max_over_time(reconcile_late_objects[5m]) >= 3 / 2
            )
            or on (cluster, group, kind) (
              label_replace(
                (
                  (
                    reconcile_overdue_seconds > 1800
                    and reconcile_late_objects >= 3
                    and reconcile_late_objects > reconcile_timed_objects / 2
                  )
                  unless on (cluster, group, kind) (reconcile_operator_info and on (cluster, operator_namespace, operator) ALERTS{alertname="OperatorDown"})
                ) * on (cluster, group, kind) group_left (operator_namespace, operator, team)
                  topk by (cluster, group, kind) (1, kind:reconcile_routing:info)
                or on (cluster, group, kind) (
                  (
                    reconcile_overdue_seconds > 1800
                    and reconcile_late_objects >= 3
                    and reconcile_late_objects > reconcile_timed_objects / 2
                  )
                  unless on (cluster, group, kind) (reconcile_operator_info and on (cluster, operator_namespace, operator) ALERTS{alertname="OperatorDown"})
                ),
                "namespace", "$1", "operator_namespace", "(.+)"
              )
            )
          )
        )
      for: 2m
      labels:
        form: kind
        severity: warning
    - alert: OperatorHotLoop
      annotations:
        command: reconcile-exporter why {{ $labels.kind }}{{ with $labels.group }}.{{ . }}{{ end }}/{{ if match `^[A-Za-z0-9._:-]+$`
          $labels.object_name }}{{ $labels.object_name }}{{ else }}'{{ reReplaceAll "'" `'\''` $labels.object_name }}'{{ end
          }}{{ with $labels.object_namespace }} -n {{ . }}{{ end }}
        dashboard_url: http://kube-prometheus-stack-grafana.monitoring.svc/d/reconcile-exporter-object?var-group={{ $labels.group
          | urlquery }}&var-kind={{ $labels.kind | urlquery }}&var-object_namespace={{ $labels.object_namespace | urlquery
          }}&var-object_name={{ $labels.object_name | urlquery }}{{ with $labels.cluster }}&var-cluster={{ . | urlquery }}{{
          end }}
        description: Each write wakes the operator of {{ $labels.kind }} {{ with $labels.object_namespace }}{{ . }}/{{ end
          }}{{ $labels.object_name }}, which writes again. That loads the API server and etcd, and delays other objects.{{
          if and $labels.operator (ne $labels.blame "object") }}{{ if printf `(scalar(min(ALERTS_FOR_STATE{alertname="OperatorHotLoop",
          form="object", cluster=%q, group=%q, kind=%q, object_namespace=%q, object_name=%q, target_group=%q, target_kind=%q,
          target_namespace=%q, target_name=%q, field=%q, manager=%q}))) + (max(cluster:clock_offset:seconds{cluster=%q}) or
          vector(0)) - max(reconcile_operator_updated_timestamp_seconds{cluster=%q, operator_namespace=%q, operator=%q}) >=
          -60 <= 3600` $labels.cluster $labels.group $labels.kind $labels.object_namespace $labels.object_name $labels.target_group
          $labels.target_kind $labels.target_namespace $labels.target_name $labels.field $labels.manager $labels.cluster $labels.cluster
          $labels.operator_namespace $labels.operator | query }} The operator was rolled out shortly before this began{{ with
          printf `reconcile_operator_version_info{cluster=%q, operator_namespace=%q, operator=%q, version!=""}` $labels.cluster
          $labels.operator_namespace $labels.operator | query }}, at version {{ . | first | label "version" }}{{ end }}.{{
          end }}{{ end }}
        page_url: http://reconcile-exporter.monitoring.svc:9741/objects/{{ or $labels.group "_" | urlquery | reReplaceAll
          `\+` "%20" }}/{{ or $labels.kind "_" | urlquery | reReplaceAll `\+` "%20" }}/{{ or $labels.object_namespace "_"
          | urlquery | reReplaceAll `\+` "%20" }}/{{ or $labels.object_name "_" | urlquery | reReplaceAll `\+` "%20" }}
        runbook_url: http://reconcile-exporter.monitoring.svc:9741/runbooks/OperatorHotLoop.md
        summary: '{{ $labels.manager }} rewrites {{ $labels.field }} of {{ $labels.target_kind }}{{ with $labels.target_group
          }}.{{ . }}{{ end }} {{ with $labels.target_namespace }}{{ . }}/{{ end }}{{ $labels.target_name }} without pause.{{
          if $labels.operator }} Operator: {{ with $labels.operator_namespace }}{{ . }}/{{ end }}{{ $labels.operator }}.{{
          end }}'
      expr: |-
        group by (namespace, cluster, group, kind, object_namespace, object_name, target_group, target_kind, target_namespace, target_name, field, manager, operator_namespace, operator, team) (
          (
            ALERTS{alertname="OperatorHotLoop", form="object", alertstate="firing"}
            or ALERTS_FOR_STATE{alertname="OperatorHotLoop", form="object"} > time() - 900
          ) and on (cluster) cluster:reconcile_exporter_restarted:info
          or on (cluster, group, kind, object_namespace, object_name, target_group, target_kind, target_namespace, target_name, field, manager) (
            ALERTS{alertname="OperatorHotLoop", form="object", alertstate="firing"}
            and on (cluster, group, kind, object_namespace, object_name, target_group, target_kind, target_namespace, target_name, field, manager) (
              rate(reconcile_field_changes_total[5m]) > 0.6 / 4
            )
            or on (cluster, group, kind, object_namespace, object_name, target_group, target_kind, target_namespace, target_name, field, manager) (
              label_replace(
                label_replace(
                  (
                    (
                      reconcile_object_hot_field_info * ignoring (manager) group_left ()
                        (sum without (manager) (rate(reconcile_field_changes_total[5m])) > 0.6)
                      unless on (cluster, group, kind, object_namespace, object_name, target_group, target_kind, target_namespace, target_name) (
                        reconcile_field_changes_total{group=~"|admissionregistration[.]k8s[.]io|apps|batch|coordination[.]k8s[.]io|networking[.]k8s[.]io|policy|rbac[.]authorization[.]k8s[.]io"}
                        and on (cluster, target_group, target_kind, target_namespace, target_name) reconcile_field_changes_total{group!~"|admissionregistration[.]k8s[.]io|apps|batch|coordination[.]k8s[.]io|networking[.]k8s[.]io|policy|rbac[.]authorization[.]k8s[.]io"}
                      )
                    )
                    unless on (cluster, target_group, target_kind, target_namespace, target_name) ALERTS{alertname="OperatorFieldFight"}
                    unless on (cluster, group, kind) ALERTS{alertname="OperatorHotLoop", form="fleet"}
                  ) * on (cluster, group, kind, object_namespace, object_name) group_left (operator_namespace, operator, team)
                    topk by (cluster, group, kind, object_namespace, object_name) (1, object:reconcile_routing:info unless on (cluster, group, kind) kind:reconcile_routing:info{team!=""})
                  or on (cluster, group, kind, object_namespace, object_name, target_group, target_kind, target_namespace, target_name, field, manager) (
                    (
                      reconcile_object_hot_field_info * ignoring (manager) group_left ()
                        (sum without (manager) (rate(reconcile_field_changes_total[5m])) > 0.6)
                      unless on (cluster, group, kind, object_namespace, object_name, target_group, target_kind, target_namespace, target_name) (
                        reconcile_field_changes_total{group=~"|admissionregistration[.]k8s[.]io|apps|batch|coordination[.]k8s[.]io|networking[.]k8s[.]io|policy|rbac[.]authorization[.]k8s[.]io"}
                        and on (cluster, target_group, target_kind, target_namespace, target_name) reconcile_field_changes_total{group!~"|admissionregistration[.]k8s[.]io|apps|batch|coordination[.]k8s[.]io|networking[.]k8s[.]io|policy|rbac[.]authorization[.]k8s[.]io"}
                      )
                    )
                    unless on (cluster, target_group, target_kind, target_namespace, target_name) ALERTS{alertname="OperatorFieldFight"}
                    unless on (cluster, group, kind) ALERTS{alertname="OperatorHotLoop", form="fleet"}
                  ) * on (cluster, group, kind) group_left (operator_namespace, operator, team)
                    topk by (cluster, group, kind) (1, kind:reconcile_routing:info)
                  or on (cluster, group, kind, object_namespace, object_name, target_group, target_kind, target_namespace, target_name, field, manager) (
                    (
                      reconcile_object_hot_field_info * ignoring (manager) group_left ()
                        (sum without (manager) (rate(reconcile_field_changes_total[5m])) > 0.6)
                      unless on (cluster, group, kind, object_namespace, object_name, target_group, target_kind, target_namespace, target_name) (
                        reconcile_field_changes_total{group=~"|admissionregistration[.]k8s[.]io|apps|batch|coordination[.]k8s[.]io|networking[.]k8s[.]io|policy|rbac[.]authorization[.]k8s[.]io"}
                        and on (cluster, target_group, target_kind, target_namespace, target_name) reconcile_field_changes_total{group!~"|admissionregistration[.]k8s[.]io|apps|batch|coordination[.]k8s[.]io|networking[.]k8s[.]io|policy|rbac[.]authorization[.]k8s[.]io"}
                      )
                    )
                    unless on (cluster, target_group, target_kind, target_namespace, target_name) ALERTS{alertname="OperatorFieldFight"}
                    unless on (cluster, group, kind) ALERTS{alertname="OperatorHotLoop", form="fleet"}
                  ),
                  "namespace", "$1", "operator_namespace", "(.+)"
                ),
                "namespace", "$1", "object_namespace", "(.+)"
              )
            )
          )
        )
      for: 15m
      labels:
        form: object
        severity: warning
    - alert: OperatorNoopWrites
      annotations:
        command: '{{ if and $labels.operator $labels.operator_namespace }}reconcile-exporter why deployment/{{ $labels.operator
          }} -n {{ $labels.operator_namespace }}{{ end }}'
        dashboard_url: http://kube-prometheus-stack-grafana.monitoring.svc/d/reconcile-exporter-operator?var-group={{ $labels.group
          | urlquery }}&var-kind={{ $labels.kind | urlquery }}{{ with $labels.cluster }}&var-cluster={{ . | urlquery }}{{
          end }}
        description: The API server accepts many more updates than any watch sees. A mutating webhook may be turning them
          back, or an operator sends them blindly. Only the audit log can tell who.{{ if and $labels.operator (ne $labels.blame
          "object") }}{{ if printf `(scalar(min(ALERTS_FOR_STATE{alertname="OperatorNoopWrites", form="apiserver", cluster=%q,
          group=%q, kind=%q}))) + (max(cluster:clock_offset:seconds{cluster=%q}) or vector(0)) - max(reconcile_operator_updated_timestamp_seconds{cluster=%q,
          operator_namespace=%q, operator=%q}) >= -60 <= 3600` $labels.cluster $labels.group $labels.kind $labels.cluster
          $labels.cluster $labels.operator_namespace $labels.operator | query }} The operator was rolled out shortly before
          this began{{ with printf `reconcile_operator_version_info{cluster=%q, operator_namespace=%q, operator=%q, version!=""}`
          $labels.cluster $labels.operator_namespace $labels.operator | query }}, at version {{ . | first | label "version"
          }}{{ end }}.{{ end }}{{ end }}
        page_url: http://reconcile-exporter.monitoring.svc:9741/?kind={{ $labels.kind }}{{ with $labels.group }}.{{ . }}{{
          end }}
        runbook_url: http://reconcile-exporter.monitoring.svc:9741/runbooks/OperatorNoopWrites.md
        summary: 'Most writes to {{ $labels.kind }}{{ with $labels.group }}.{{ . }}{{ end }} change nothing.{{ if $labels.operator
          }} Operator: {{ with $labels.operator_namespace }}{{ . }}/{{ end }}{{ $labels.operator }}.{{ end }}'
      expr: |-
        group by (namespace, cluster, group, kind, operator_namespace, operator, team) (
          ALERTS{alertname="OperatorNoopWrites", form="apiserver", alertstate="firing"}
          and on (cluster, group, kind) (
            kind:reconcile_noop_writes:rate > 0.5 / 4
            or last_over_time(kind:reconcile_noop_writes:rate[5m] offset 5m)
            unless kind:reconcile_noop_writes:rate
            or max_over_time(kind:reconcile_noop_writes:rate[5m] offset 5m) > 0.5 / 4
            and on (cluster) instance:request_counters:untrusted
          )
          or on (cluster, group, kind) (
            label_replace(
              (
                (
                  kind:reconcile_noop_writes:rate > 0.5
                  and kind:reconcile_noop_writes:share > 0.5
                  and kind:reconcile_noop_writes:rate_per_object > 0.05
                )
                unless on (cluster, group, kind) ALERTS{alertname="OperatorNoopWrites", form="audit"}
              ) * on (cluster, group, kind) group_left (operator_namespace, operator, team)
                topk by (cluster, group, kind) (1, kind:reconcile_routing:info)
              or on (cluster, group, kind) (
                (
                  kind:reconcile_noop_writes:rate > 0.5
                  and kind:reconcile_noop_writes:share > 0.5
                  and kind:reconcile_noop_writes:rate_per_object > 0.05
                )
                unless on (cluster, group, kind) ALERTS{alertname="OperatorNoopWrites", form="audit"}
              ),
              "namespace", "$1", "operator_namespace", "(.+)"
            )
          )
        )
      for: 15m
      labels:
        form: apiserver
        severity: warning
    - alert: OperatorRolloutStuck
      annotations:
        command: reconcile-exporter why {{ $labels.kind }}{{ with $labels.group }}.{{ . }}{{ end }}/{{ if match `^[A-Za-z0-9._:-]+$`
          $labels.object_name }}{{ $labels.object_name }}{{ else }}'{{ reReplaceAll "'" `'\''` $labels.object_name }}'{{ end
          }}{{ with $labels.object_namespace }} -n {{ . }}{{ end }}
        dashboard_url: http://kube-prometheus-stack-grafana.monitoring.svc/d/reconcile-exporter-object?var-group={{ $labels.group
          | urlquery }}&var-kind={{ $labels.kind | urlquery }}&var-object_namespace={{ $labels.object_namespace | urlquery
          }}&var-object_name={{ $labels.object_name | urlquery }}{{ with $labels.cluster }}&var-cluster={{ . | urlquery }}{{
          end }}
        description: That is one of its conditions, or a list of parts in its status. What it stands for is broken.{{ if and
          $labels.operator (ne $labels.blame "object") }}{{ if printf `(time() - scalar(max(reconcile_object_failing_part_seconds{cluster=%q,
          group=%q, kind=%q, object_namespace=%q, object_name=%q}))) + (max(cluster:clock_offset:seconds{cluster=%q}) or vector(0))
          - max(reconcile_operator_updated_timestamp_seconds{cluster=%q, operator_namespace=%q, operator=%q}) >= -60 <= 3600`
          $labels.cluster $labels.group $labels.kind $labels.object_namespace $labels.object_name $labels.cluster $labels.cluster
          $labels.operator_namespace $labels.operator | query }} The operator was rolled out shortly before this began{{ with
          printf `reconcile_operator_version_info{cluster=%q, operator_namespace=%q, operator=%q, version!=""}` $labels.cluster
          $labels.operator_namespace $labels.operator | query }}, at version {{ . | first | label "version" }}{{ end }}.{{
          end }}{{ end }}
        page_url: http://reconcile-exporter.monitoring.svc:9741/objects/{{ or $labels.group "_" | urlquery | reReplaceAll
          `\+` "%20" }}/{{ or $labels.kind "_" | urlquery | reReplaceAll `\+` "%20" }}/{{ or $labels.object_namespace "_"
          | urlquery | reReplaceAll `\+` "%20" }}/{{ or $labels.object_name "_" | urlquery | reReplaceAll `\+` "%20" }}
        runbook_url: http://reconcile-exporter.monitoring.svc:9741/runbooks/OperatorRolloutStuck.md
        summary: '{{ $labels.kind }} {{ with $labels.object_namespace }}{{ . }}/{{ end }}{{ $labels.object_name }} reports
          success, but {{ $labels.condition }} has been failing for over 1h{{ with $labels.cause }} ({{ . }}){{ end }}.{{
          if $labels.operator }} Operator: {{ with $labels.operator_namespace }}{{ . }}/{{ end }}{{ $labels.operator }}.{{
          end }}'
      expr: |-
        group by (namespace, cluster, group, kind, object_namespace, object_name, condition, cause, operator_namespace, operator, team) (
          (
            ALERTS{alertname="OperatorRolloutStuck", form="part", alertstate="firing"}
            or ALERTS_FOR_STATE{alertname="OperatorRolloutStuck", form="part"} > time() - 120
          ) and on (cluster) cluster:reconcile_exporter_restarted:info
          or on (cluster, group, kind, object_namespace, object_name) (
            ALERTS{alertname="OperatorRolloutStuck", form="part", alertstate="firing"}
            and on (cluster, group, kind, object_namespace, object_name) (
              last_over_time(reconcile_object_failing_part_seconds[5m])
            )
            or on (cluster, group, kind, object_namespace, object_name) (
              (
                ALERTS{alertname="OperatorRolloutStuck", form="part", alertstate="pending"}
                unless (ALERTS{alertname="OperatorRolloutStuck", form="part", alertstate="pending", operator=""} and on (cluster, group, kind) kind:reconcile_routing:info)
              )
              and on (cluster, group, kind, object_namespace, object_name) (
                (
                  topk by (cluster, group, kind, object_namespace, object_name) (1, reconcile_object_failing_part_seconds > 3600)
                )
                unless on (cluster, group, kind, object_namespace, object_name) ALERTS{alertname="OperatorUnresponsive"}
                unless on (cluster, group, kind) (reconcile_operator_info and on (cluster, operator_namespace, operator) ALERTS{alertname="OperatorDown"})
              )
              or on (cluster, group, kind, object_namespace, object_name) (
                label_replace(
                  label_replace(
                    (
                      (
                        topk by (cluster, group, kind, object_namespace, object_name) (1, reconcile_object_failing_part_seconds > 3600)
                      )
                      unless on (cluster, group, kind, object_namespace, object_name) ALERTS{alertname="OperatorUnresponsive"}
                      unless on (cluster, group, kind) (reconcile_operator_info and on (cluster, operator_namespace, operator) ALERTS{alertname="OperatorDown"})
                    ) * on (cluster, group, kind, object_namespace, object_name) group_left (operator_namespace, operator, team)
                      topk by (cluster, group, kind, object_namespace, object_name) (1, object:reconcile_routing:info)
                    or on (cluster, group, kind, object_namespace, object_name) (
                      (
                        topk by (cluster, group, kind, object_namespace, object_name) (1, reconcile_object_failing_part_seconds > 3600)
                      )
                      unless on (cluster, group, kind, object_namespace, object_name) ALERTS{alertname="OperatorUnresponsive"}
                      unless on (cluster, group, kind) (reconcile_operator_info and on (cluster, operator_namespace, operator) ALERTS{alertname="OperatorDown"})
                    ) * on (cluster, group, kind) group_left (operator_namespace, operator, team)
                      topk by (cluster, group, kind) (1, kind:reconcile_routing:info)
                    or on (cluster, group, kind, object_namespace, object_name) (
                      (
                        topk by (cluster, group, kind, object_namespace, object_name) (1, reconcile_object_failing_part_seconds > 3600)
                      )
                      unless on (cluster, group, kind, object_namespace, object_name) ALERTS{alertname="OperatorUnresponsive"}
                      unless on (cluster, group, kind) (reconcile_operator_info and on (cluster, operator_namespace, operator) ALERTS{alertname="OperatorDown"})
                    ),
                    "namespace", "$1", "operator_namespace", "(.+)"
                  ),
                  "namespace", "$1", "object_namespace", "(.+)"
                )
              )
            )
          )
        )
      for: 2m
      labels:
        form: part
        severity: info
    - alert: OperatorRequestsFailing
      annotations:
        command: '{{ if and $labels.operator $labels.operator_namespace }}reconcile-exporter why deployment/{{ $labels.operator
          }} -n {{ $labels.operator_namespace }}{{ end }}'
        dashboard_url: http://kube-prometheus-stack-grafana.monitoring.svc/d/reconcile-exporter-operator?var-operator_namespace={{
          $labels.operator_namespace | urlquery }}&var-operator={{ $labels.operator | urlquery }}{{ with $labels.cluster }}&var-cluster={{
          . | urlquery }}{{ end }}
        description: By its own metrics. Its log, or the audit log, says for which resource.{{ if and $labels.operator (ne
          $labels.blame "object") }}{{ if printf `(scalar(min(ALERTS_FOR_STATE{alertname="OperatorRequestsFailing", form="client",
          cluster=%q, operator_namespace=%q, operator=%q, code=%q}))) + (max(cluster:clock_offset:seconds{cluster=%q}) or
          vector(0)) - max(reconcile_operator_updated_timestamp_seconds{cluster=%q, operator_namespace=%q, operator=%q}) >=
          -60 <= 3600` $labels.cluster $labels.operator_namespace $labels.operator $labels.code $labels.cluster $labels.cluster
          $labels.operator_namespace $labels.operator | query }} The operator was rolled out shortly before this began{{ with
          printf `reconcile_operator_version_info{cluster=%q, operator_namespace=%q, operator=%q, version!=""}` $labels.cluster
          $labels.operator_namespace $labels.operator | query }}, at version {{ . | first | label "version" }}{{ end }}.{{
          end }}{{ end }}
        page_url: http://reconcile-exporter.monitoring.svc:9741/?operator={{ $labels.operator_namespace | urlquery }}/{{ $labels.operator
          | urlquery }}
        runbook_url: http://reconcile-exporter.monitoring.svc:9741/runbooks/OperatorRequestsFailing.md
        summary: The operator {{ with $labels.operator_namespace }}{{ . }}/{{ end }}{{ $labels.operator }} keeps getting {{
          $labels.code }} from the API server.
      expr: |-
        group by (namespace, cluster, operator_namespace, operator, code, team) (
          ALERTS{alertname="OperatorRequestsFailing", form="client", alertstate="firing"}
          and on (cluster, operator_namespace, operator, code) (
            operator:rest_client_denials:rate > 0.2 / 4
            or operator:rest_client_refused_writes:recurring
            or last_over_time(operator:rest_client_denials:rate[5m] offset 5m)
            and on (cluster, operator)
              label_replace(instance:request_counters:untrusted, "operator", "$1", "job", "(.+)")
          )
          or on (cluster, operator_namespace, operator, code) (
            label_replace(
              (
                (
                  operator:rest_client_denials:rate > 0.2
                  or (
                    operator:rest_client_refused_writes:recurring
                    and operator:rest_client_refused_writes:recurring offset 20m
                  )
                )
                unless on (cluster, operator_namespace, operator) ALERTS{alertname="OperatorRequestsFailing", form="audit"}
              ) * on (cluster, operator_namespace, operator) group_left (team)
                topk by (cluster, operator_namespace, operator) (1, reconcile_operator_team_info)
              or on (cluster, operator_namespace, operator, code) (
                (
                  operator:rest_client_denials:rate > 0.2
                  or (
                    operator:rest_client_refused_writes:recurring
                    and operator:rest_client_refused_writes:recurring offset 20m
                  )
                )
                unless on (cluster, operator_namespace, operator) ALERTS{alertname="OperatorRequestsFailing", form="audit"}
              ),
              "namespace", "$1", "operator_namespace", "(.+)"
            )
          )
        )
      for: 15m
      labels:
        form: client
        severity: warning
    - alert: OperatorChildThrashing
      annotations:
        command: reconcile-exporter why {{ $labels.kind }}{{ with $labels.group }}.{{ . }}{{ end }}/{{ if match `^[A-Za-z0-9._:-]+$`
          $labels.object_name }}{{ $labels.object_name }}{{ else }}'{{ reReplaceAll "'" `'\''` $labels.object_name }}'{{ end
          }}{{ with $labels.object_namespace }} -n {{ . }}{{ end }}
        dashboard_url: http://kube-prometheus-stack-grafana.monitoring.svc/d/reconcile-exporter-object?var-group={{ $labels.group
          | urlquery }}&var-kind={{ $labels.kind | urlquery }}&var-object_namespace={{ $labels.object_namespace | urlquery
          }}&var-object_name={{ $labels.object_name | urlquery }}{{ with $labels.cluster }}&var-cluster={{ . | urlquery }}{{
          end }}
        description: They live for less than the min_child_lifetime of its profile.{{ if and $labels.operator (ne $labels.blame
          "object") }}{{ if printf `(scalar(min(ALERTS_FOR_STATE{alertname="OperatorChildThrashing", form="churn", cluster=%q,
          group=%q, kind=%q, object_namespace=%q, object_name=%q, child_kind=%q}))) + (max(cluster:clock_offset:seconds{cluster=%q})
          or vector(0)) - max(reconcile_operator_updated_timestamp_seconds{cluster=%q, operator_namespace=%q, operator=%q})
          >= -60 <= 3600` $labels.cluster $labels.group $labels.kind $labels.object_namespace $labels.object_name $labels.child_kind
          $labels.cluster $labels.cluster $labels.operator_namespace $labels.operator | query }} The operator was rolled out
          shortly before this began{{ with printf `reconcile_operator_version_info{cluster=%q, operator_namespace=%q, operator=%q,
          version!=""}` $labels.cluster $labels.operator_namespace $labels.operator | query }}, at version {{ . | first |
          label "version" }}{{ end }}.{{ end }}{{ end }}
        page_url: http://reconcile-exporter.monitoring.svc:9741/objects/{{ or $labels.group "_" | urlquery | reReplaceAll
          `\+` "%20" }}/{{ or $labels.kind "_" | urlquery | reReplaceAll `\+` "%20" }}/{{ or $labels.object_namespace "_"
          | urlquery | reReplaceAll `\+` "%20" }}/{{ or $labels.object_name "_" | urlquery | reReplaceAll `\+` "%20" }}
        runbook_url: http://reconcile-exporter.monitoring.svc:9741/runbooks/OperatorChildThrashing.md
        summary: '{{ $labels.kind }} {{ with $labels.object_namespace }}{{ . }}/{{ end }}{{ $labels.object_name }} keeps losing
          young {{ $labels.child_kind }} children.{{ if $labels.operator }} Operator: {{ with $labels.operator_namespace }}{{
          . }}/{{ end }}{{ $labels.operator }}.{{ end }}'
      expr: |-
        group by (namespace, cluster, group, kind, object_namespace, object_name, child_kind, operator_namespace, operator, team) (
          (
            ALERTS{alertname="OperatorChildThrashing", form="churn", alertstate="firing"}
            or ALERTS_FOR_STATE{alertname="OperatorChildThrashing", form="churn"} > time() - 2700
          ) and on (cluster) cluster:reconcile_exporter_restarted:info
          or on (cluster, group, kind, object_namespace, object_name, child_kind) (
            ALERTS{alertname="OperatorChildThrashing", form="churn", alertstate="firing"}
            and on (cluster, group, kind, object_namespace, object_name, child_kind) (
              rate(reconcile_child_early_deletions_total[15m]) > 0
            )
            or on (cluster, group, kind, object_namespace, object_name, child_kind) (
              label_replace(
                label_replace(
                  (
                    (
                      rate(reconcile_child_early_deletions_total[15m]) > 0.001
                    )
                    unless on (cluster, group, kind, object_namespace, object_name, child_kind) ALERTS{alertname="OperatorChildThrashing", form="recreation"}
                  ) * on (cluster, group, kind, object_namespace, object_name) group_left (operator_namespace, operator, team)
                    topk by (cluster, group, kind, object_namespace, object_name) (1, object:reconcile_routing:info unless on (cluster, group, kind) kind:reconcile_routing:info{team!=""})
                  or on (cluster, group, kind, object_namespace, object_name, child_kind) (
                    (
                      rate(reconcile_child_early_deletions_total[15m]) > 0.001
                    )
                    unless on (cluster, group, kind, object_namespace, object_name, child_kind) ALERTS{alertname="OperatorChildThrashing", form="recreation"}
                  ) * on (cluster, group, kind) group_left (operator_namespace, operator, team)
                    topk by (cluster, group, kind) (1, kind:reconcile_routing:info)
                  or on (cluster, group, kind, object_namespace, object_name, child_kind) (
                    (
                      rate(reconcile_child_early_deletions_total[15m]) > 0.001
                    )
                    unless on (cluster, group, kind, object_namespace, object_name, child_kind) ALERTS{alertname="OperatorChildThrashing", form="recreation"}
                  ),
                  "namespace", "$1", "operator_namespace", "(.+)"
                ),
                "namespace", "$1", "object_namespace", "(.+)"
              )
            )
          )
        )
      for: 45m
      labels:
        form: churn
        severity: warning
    - alert: OperatorFlapping
      annotations:
        command: '{{ if and $labels.operator $labels.operator_namespace }}reconcile-exporter why deployment/{{ $labels.operator
          }} -n {{ $labels.operator_namespace }}{{ end }}'
        dashboard_url: http://kube-prometheus-stack-grafana.monitoring.svc/d/reconcile-exporter-operator?var-group={{ $labels.group
          | urlquery }}&var-kind={{ $labels.kind | urlquery }}{{ with $labels.cluster }}&var-cluster={{ . | urlquery }}{{
          end }}
        description: The fault is probably the operator's, or in something that the operator depends on. reconcile_object_recent_relapses
          names them, and their own alerts give way to this one.{{ if and $labels.operator (ne $labels.blame "object") }}{{
          if printf `(scalar(min(ALERTS_FOR_STATE{alertname="OperatorFlapping", form="kind", cluster=%q, group=%q, kind=%q})))
          + (max(cluster:clock_offset:seconds{cluster=%q}) or vector(0)) - max(reconcile_operator_updated_timestamp_seconds{cluster=%q,
          operator_namespace=%q, operator=%q}) >= -60 <= 3600` $labels.cluster $labels.group $labels.kind $labels.cluster
          $labels.cluster $labels.operator_namespace $labels.operator | query }} The operator was rolled out shortly before
          this began{{ with printf `reconcile_operator_version_info{cluster=%q, operator_namespace=%q, operator=%q, version!=""}`
          $labels.cluster $labels.operator_namespace $labels.operator | query }}, at version {{ . | first | label "version"
          }}{{ end }}.{{ end }}{{ end }}
        page_url: http://reconcile-exporter.monitoring.svc:9741/?kind={{ $labels.kind }}{{ with $labels.group }}.{{ . }}{{
          end }}
        runbook_url: http://reconcile-exporter.monitoring.svc:9741/runbooks/OperatorFlapping.md
        summary: 'Many objects of {{ $labels.kind }}{{ with $labels.group }}.{{ . }}{{ end }} keep breaking and recovering,
          with no edit.{{ if $labels.operator }} Operator: {{ with $labels.operator_namespace }}{{ . }}/{{ end }}{{ $labels.operator
          }}.{{ end }}'
      expr: |-
        group by (namespace, cluster, group, kind, operator_namespace, operator, team) (
          (
            ALERTS{alertname="OperatorFlapping", form="kind", alertstate="firing"}
            or ALERTS_FOR_STATE{alertname="OperatorFlapping", form="kind"} > time() - 1800
          ) and on (cluster) cluster:reconcile_exporter_restarted:info
          or on (cluster, group, kind) (
            ALERTS{alertname="OperatorFlapping", form="kind", alertstate="firing"}
            and on (cluster, group, kind) (
              last_over_time(reconcile_object_recent_relapses[30m])
            )
            or on (cluster, group, kind) (
              label_replace(
                (
                  (
                    count by (cluster, namespace, group, kind) (
                      max by (cluster, namespace, group, kind, object_namespace, object_name) (reconcile_object_recent_relapses) >= 5
                    ) >= 5
                  )
                  unless on (cluster, group, kind) ALERTS{alertname="OperatorKindRegressed"}
                  unless on (cluster, group, kind) (reconcile_operator_info and on (cluster, operator_namespace, operator) ALERTS{alertname="OperatorDown"})
                ) * on (cluster, group, kind) group_left (operator_namespace, operator, team)
                  topk by (cluster, group, kind) (1, kind:reconcile_routing:info)
                or on (cluster, group, kind) (
                  (
                    count by (cluster, namespace, group, kind) (
                      max by (cluster, namespace, group, kind, object_namespace, object_name) (reconcile_object_recent_relapses) >= 5
                    ) >= 5
                  )
                  unless on (cluster, group, kind) ALERTS{alertname="OperatorKindRegressed"}
                  unless on (cluster, group, kind) (reconcile_operator_info and on (cluster, operator_namespace, operator) ALERTS{alertname="OperatorDown"})
                ),
                "namespace", "$1", "operator_namespace", "(.+)"
              )
            )
          )
        )
      for: 30m
      labels:
        form: kind
        severity: warning
    - alert: OperatorRolloutStuck
      annotations:
        command: reconcile-exporter why {{ $labels.kind }}{{ with $labels.group }}.{{ . }}{{ end }}/{{ if match `^[A-Za-z0-9._:-]+$`
          $labels.object_name }}{{ $labels.object_name }}{{ else }}'{{ reReplaceAll "'" `'\''` $labels.object_name }}'{{ end
          }}{{ with $labels.object_namespace }} -n {{ . }}{{ end }}
        dashboard_url: http://kube-prometheus-stack-grafana.monitoring.svc/d/reconcile-exporter-object?var-group={{ $labels.group
          | urlquery }}&var-kind={{ $labels.kind | urlquery }}&var-object_namespace={{ $labels.object_namespace | urlquery
          }}&var-object_name={{ $labels.object_name | urlquery }}{{ with $labels.cluster }}&var-cluster={{ . | urlquery }}{{
          end }}
        description: '{{ if eq $labels.blame "object" }}The fault is in its own spec, or in something that it refers to. {{
          end }}{{ if eq $labels.blame "operator" }}The fault is the operator''s, or in something that the operator depends
          on. {{ end }}It has been progressing or failing all that time. reconcile_object_state_info names the condition or
          rule that says so.{{ if and $labels.operator (ne $labels.blame "object") }}{{ if printf `(time() - scalar(max(reconcile_object_rollout_age_seconds{cluster=%q,
          group=%q, kind=%q, object_namespace=%q, object_name=%q}))) + (max(cluster:clock_offset:seconds{cluster=%q}) or vector(0))
          - max(reconcile_operator_updated_timestamp_seconds{cluster=%q, operator_namespace=%q, operator=%q}) >= -60 <= 3600`
          $labels.cluster $labels.group $labels.kind $labels.object_namespace $labels.object_name $labels.cluster $labels.cluster
          $labels.operator_namespace $labels.operator | query }} The operator was rolled out shortly before this began{{ with
          printf `reconcile_operator_version_info{cluster=%q, operator_namespace=%q, operator=%q, version!=""}` $labels.cluster
          $labels.operator_namespace $labels.operator | query }}, at version {{ . | first | label "version" }}{{ end }}.{{
          end }}{{ end }}'
        page_url: http://reconcile-exporter.monitoring.svc:9741/objects/{{ or $labels.group "_" | urlquery | reReplaceAll
          `\+` "%20" }}/{{ or $labels.kind "_" | urlquery | reReplaceAll `\+` "%20" }}/{{ or $labels.object_namespace "_"
          | urlquery | reReplaceAll `\+` "%20" }}/{{ or $labels.object_name "_" | urlquery | reReplaceAll `\+` "%20" }}
        runbook_url: http://reconcile-exporter.monitoring.svc:9741/runbooks/OperatorRolloutStuck.md
        summary: '{{ $labels.kind }} {{ with $labels.object_namespace }}{{ . }}/{{ end }}{{ $labels.object_name }} has not
          converged for over 1h{{ with $labels.cause }} ({{ . }}){{ end }}.{{ if $labels.operator }} Operator: {{ with $labels.operator_namespace
          }}{{ . }}/{{ end }}{{ $labels.operator }}.{{ end }}'
      expr: |-
        group by (namespace, cluster, group, kind, object_namespace, object_name, blame, cause, operator_namespace, operator, team) (
          (
            ALERTS{alertname="OperatorRolloutStuck", form="", alertstate="firing"}
            or ALERTS_FOR_STATE{alertname="OperatorRolloutStuck", form=""} > time() - 120
          ) and on (cluster) cluster:reconcile_exporter_restarted:info
          or on (cluster, group, kind, object_namespace, object_name) (
            ALERTS{alertname="OperatorRolloutStuck", form="", alertstate="firing"}
            and on (cluster, group, kind, object_namespace, object_name) (
              last_over_time(reconcile_object_rollout_age_seconds[5m])
            )
            or on (cluster, group, kind, object_namespace, object_name) (
              (
                ALERTS{alertname="OperatorRolloutStuck", form="", alertstate="pending"}
                unless (ALERTS{alertname="OperatorRolloutStuck", form="", alertstate="pending", operator=""} and on (cluster, group, kind) kind:reconcile_routing:info)
              )
              and on (cluster, group, kind, object_namespace, object_name) (
                (
                  (
                    (reconcile_object_rollout_age_seconds > 3600)
                    * on (cluster, group, kind, object_namespace, object_name) group_left (blame, cause) topk by (cluster, group, kind, object_namespace, object_name) (1, reconcile_object_blame_info)
                    or on (cluster, group, kind, object_namespace, object_name) reconcile_object_rollout_age_seconds > 3600
                  )
                  unless on (cluster, group, kind, object_namespace, object_name)
                  (reconcile_object_blame_info{blame="unknown"} and on (cluster, group, kind) (
                    ALERTS{alertname="OperatorKindRegressed"}
                    unless on (cluster, group, kind) reconcile_regressed_together_objects >= 5
                  ))
                )
                unless on (cluster, group, kind, object_namespace, object_name) ALERTS{alertname="OperatorUnresponsive"}
                unless on (cluster, group, kind, object_namespace, object_name) (reconcile_object_rollout_age_seconds and on (cluster, group, kind) ALERTS{alertname="OperatorKindRegressed"} unless on (cluster, group, kind, object_namespace, object_name) reconcile_object_blame_info{blame=~"object|unknown"})
                unless on (cluster, group, kind, object_namespace, object_name) (reconcile_object_rollout_age_seconds and on (cluster, group, kind) (reconcile_operator_info and on (cluster, operator_namespace, operator) ALERTS{alertname="OperatorDown"}) unless on (cluster, group, kind, object_namespace, object_name) reconcile_object_blame_info{blame=~"object"})
              )
              or on (cluster, group, kind, object_namespace, object_name) (
                label_replace(
                  label_replace(
                    (
                      (
                        (
                          (reconcile_object_rollout_age_seconds > 3600)
                          * on (cluster, group, kind, object_namespace, object_name) group_left (blame, cause) topk by (cluster, group, kind, object_namespace, object_name) (1, reconcile_object_blame_info)
                          or on (cluster, group, kind, object_namespace, object_name) reconcile_object_rollout_age_seconds > 3600
                        )
                        unless on (cluster, group, kind, object_namespace, object_name)
                        (reconcile_object_blame_info{blame="unknown"} and on (cluster, group, kind) (
                          ALERTS{alertname="OperatorKindRegressed"}
                          unless on (cluster, group, kind) reconcile_regressed_together_objects >= 5
                        ))
                      )
                      unless on (cluster, group, kind, object_namespace, object_name) ALERTS{alertname="OperatorUnresponsive"}
                      unless on (cluster, group, kind, object_namespace, object_name) (reconcile_object_rollout_age_seconds and on (cluster, group, kind) ALERTS{alertname="OperatorKindRegressed"} unless on (cluster, group, kind, object_namespace, object_name) reconcile_object_blame_info{blame=~"object|unknown"})
                      unless on (cluster, group, kind, object_namespace, object_name) (reconcile_object_rollout_age_seconds and on (cluster, group, kind) (reconcile_operator_info and on (cluster, operator_namespace, operator) ALERTS{alertname="OperatorDown"}) unless on (cluster, group, kind, object_namespace, object_name) reconcile_object_blame_info{blame=~"object"})
                    ) * on (cluster, group, kind, object_namespace, object_name) group_left (operator_namespace, operator, team)
                      topk by (cluster, group, kind, object_namespace, object_name) (1, object:reconcile_routing:info unless on (cluster, group, kind) kind:reconcile_routing:info{team!=""}
                        or object:reconcile_routing:info and on (cluster, group, kind, object_namespace, object_name) reconcile_object_blame_info{blame="object"})
                    or on (cluster, group, kind, object_namespace, object_name) (
                      (
                        (
                          (reconcile_object_rollout_age_seconds > 3600)
                          * on (cluster, group, kind, object_namespace, object_name) group_left (blame, cause) topk by (cluster, group, kind, object_namespace, object_name) (1, reconcile_object_blame_info)
                          or on (cluster, group, kind, object_namespace, object_name) reconcile_object_rollout_age_seconds > 3600
                        )
                        unless on (cluster, group, kind, object_namespace, object_name)
                        (reconcile_object_blame_info{blame="unknown"} and on (cluster, group, kind) (
                          ALERTS{alertname="OperatorKindRegressed"}
                          unless on (cluster, group, kind) reconcile_regressed_together_objects >= 5
                        ))
                      )
                      unless on (cluster, group, kind, object_namespace, object_name) ALERTS{alertname="OperatorUnresponsive"}
                      unless on (cluster, group, kind, object_namespace, object_name) (reconcile_object_rollout_age_seconds and on (cluster, group, kind) ALERTS{alertname="OperatorKindRegressed"} unless on (cluster, group, kind, object_namespace, object_name) reconcile_object_blame_info{blame=~"object|unknown"})
                      unless on (cluster, group, kind, object_namespace, object_name) (reconcile_object_rollout_age_seconds and on (cluster, group, kind) (reconcile_operator_info and on (cluster, operator_namespace, operator) ALERTS{alertname="OperatorDown"}) unless on (cluster, group, kind, object_namespace, object_name) reconcile_object_blame_info{blame=~"object"})
                    ) * on (cluster, group, kind) group_left (operator_namespace, operator, team)
                      topk by (cluster, group, kind) (1, kind:reconcile_routing:info)
                    or on (cluster, group, kind, object_namespace, object_name) (
                      (
                        (
                          (reconcile_object_rollout_age_seconds > 3600)
                          * on (cluster, group, kind, object_namespace, object_name) group_left (blame, cause) topk by (cluster, group, kind, object_namespace, object_name) (1, reconcile_object_blame_info)
                          or on (cluster, group, kind, object_namespace, object_name) reconcile_object_rollout_age_seconds > 3600
                        )
                        unless on (cluster, group, kind, object_namespace, object_name)
                        (reconcile_object_blame_info{blame="unknown"} and on (cluster, group, kind) (
                          ALERTS{alertname="OperatorKindRegressed"}
                          unless on (cluster, group, kind) reconcile_regressed_together_objects >= 5
                        ))
                      )
                      unless on (cluster, group, kind, object_namespace, object_name) ALERTS{alertname="OperatorUnresponsive"}
                      unless on (cluster, group, kind, object_namespace, object_name) (reconcile_object_rollout_age_seconds and on (cluster, group, kind) ALERTS{alertname="OperatorKindRegressed"} unless on (cluster, group, kind, object_namespace, object_name) reconcile_object_blame_info{blame=~"object|unknown"})
                      unless on (cluster, group, kind, object_namespace, object_name) (reconcile_object_rollout_age_seconds and on (cluster, group, kind) (reconcile_operator_info and on (cluster, operator_namespace, operator) ALERTS{alertname="OperatorDown"}) unless on (cluster, group, kind, object_namespace, object_name) reconcile_object_blame_info{blame=~"object"})
                    ),
                    "namespace", "$1", "operator_namespace", "(.+)"
                  ),
                  "namespace", "$1", "object_namespace", "(.+)"
                )
              )
            )
          )
        )
      for: 2m
      labels:
        severity: '{{ if eq $labels.blame "object" }}info{{ else }}warning{{ end }}'
    - alert: OperatorRolloutStuck
      annotations:
        command: '{{ if and $labels.operator $labels.operator_namespace }}reconcile-exporter why deployment/{{ $labels.operator
          }} -n {{ $labels.operator_namespace }}{{ end }}'
        dashboard_url: http://kube-prometheus-stack-grafana.monitoring.svc/d/reconcile-exporter-operator?var-group={{ $labels.group
          | urlquery }}&var-kind={{ $labels.kind | urlquery }}{{ with $labels.cluster }}&var-cluster={{ . | urlquery }}{{
          end }}
        description: '{{ if eq $labels.blame "object" }}The fault is in its own spec, or in something that it refers to. {{
          end }}{{ if eq $labels.blame "operator" }}The fault is the operator''s, or in something that the operator depends
          on. {{ end }}They are in namespaces that have no alert of their own for this kind. `kubectl get KIND -A -o yaml
          | reconcile-exporter explain` lists them all, and the config file''s `suspects` raises the caps.{{ if and $labels.operator
          (ne $labels.blame "object") }}{{ if printf `(time() - scalar(max(reconcile_hidden_rollout_age_seconds{cluster=%q,
          group=%q, kind=%q, blame=%q}))) + (max(cluster:clock_offset:seconds{cluster=%q}) or vector(0)) - max(reconcile_operator_updated_timestamp_seconds{cluster=%q,
          operator_namespace=%q, operator=%q}) >= -60 <= 3600` $labels.cluster $labels.group $labels.kind $labels.blame $labels.cluster
          $labels.cluster $labels.operator_namespace $labels.operator | query }} The operator was rolled out shortly before
          this began{{ with printf `reconcile_operator_version_info{cluster=%q, operator_namespace=%q, operator=%q, version!=""}`
          $labels.cluster $labels.operator_namespace $labels.operator | query }}, at version {{ . | first | label "version"
          }}{{ end }}.{{ end }}{{ end }}'
        page_url: http://reconcile-exporter.monitoring.svc:9741/?kind={{ $labels.kind }}{{ with $labels.group }}.{{ . }}{{
          end }}
        runbook_url: http://reconcile-exporter.monitoring.svc:9741/runbooks/OperatorRolloutStuck.md
        summary: 'More objects of {{ $labels.kind }}{{ with $labels.group }}.{{ . }}{{ end }} have not converged for over
          1h than the caps let it name.{{ if $labels.operator }} Operator: {{ with $labels.operator_namespace }}{{ . }}/{{
          end }}{{ $labels.operator }}.{{ end }}'
      expr: |-
        group by (namespace, cluster, group, kind, blame, operator_namespace, operator, team) (
          (
            ALERTS{alertname="OperatorRolloutStuck", form="capped", alertstate="firing"}
            or ALERTS_FOR_STATE{alertname="OperatorRolloutStuck", form="capped"} > time() - 120
          ) and on (cluster) cluster:reconcile_exporter_restarted:info
          or on (cluster, group, kind, blame) (
            ALERTS{alertname="OperatorRolloutStuck", form="capped", alertstate="firing"}
            and on (cluster, group, kind, blame) (
              last_over_time(reconcile_hidden_rollout_age_seconds[5m])
            )
            or on (cluster, group, kind, blame) (
              label_replace(
                (
                  (
                    reconcile_hidden_rollout_age_seconds > 3600
                    unless
                    (reconcile_hidden_rollout_age_seconds{blame="unknown"} and on (cluster, group, kind) (
                      ALERTS{alertname="OperatorKindRegressed"}
                      unless on (cluster, group, kind) reconcile_regressed_together_objects >= 5
                    ))
                  )
                  unless on (cluster, group, kind, blame) (reconcile_hidden_rollout_age_seconds and on (cluster, group, kind) ALERTS{alertname="OperatorKindRegressed"} unless on (cluster, group, kind, blame) reconcile_hidden_rollout_age_seconds{blame=~"object|unknown"})
                  unless on (cluster, group, kind, blame) (reconcile_hidden_rollout_age_seconds and on (cluster, group, kind) (reconcile_operator_info and on (cluster, operator_namespace, operator) ALERTS{alertname="OperatorDown"}) unless on (cluster, group, kind, blame) reconcile_hidden_rollout_age_seconds{blame=~"object"})
                ) * on (cluster, group, kind) group_left (operator_namespace, operator, team)
                  topk by (cluster, group, kind) (1, kind:reconcile_routing:info)
                or on (cluster, group, kind, blame) (
                  (
                    reconcile_hidden_rollout_age_seconds > 3600
                    unless
                    (reconcile_hidden_rollout_age_seconds{blame="unknown"} and on (cluster, group, kind) (
                      ALERTS{alertname="OperatorKindRegressed"}
                      unless on (cluster, group, kind) reconcile_regressed_together_objects >= 5
                    ))
                  )
                  unless on (cluster, group, kind, blame) (reconcile_hidden_rollout_age_seconds and on (cluster, group, kind) ALERTS{alertname="OperatorKindRegressed"} unless on (cluster, group, kind, blame) reconcile_hidden_rollout_age_seconds{blame=~"object|unknown"})
                  unless on (cluster, group, kind, blame) (reconcile_hidden_rollout_age_seconds and on (cluster, group, kind) (reconcile_operator_info and on (cluster, operator_namespace, operator) ALERTS{alertname="OperatorDown"}) unless on (cluster, group, kind, blame) reconcile_hidden_rollout_age_seconds{blame=~"object"})
                ),
                "namespace", "$1", "operator_namespace", "(.+)"
              )
            )
          )
        )
      for: 2m
      labels:
        form: capped
        severity: '{{ if eq $labels.blame "object" }}info{{ else }}warning{{ end }}'
    - alert: OperatorOverdue
      annotations:
        command: reconcile-exporter why {{ $labels.kind }}{{ with $labels.group }}.{{ . }}{{ end }}/{{ if match `^[A-Za-z0-9._:-]+$`
          $labels.object_name }}{{ $labels.object_name }}{{ else }}'{{ reReplaceAll "'" `'\''` $labels.object_name }}'{{ end
          }}{{ with $labels.object_namespace }} -n {{ . }}{{ end }}
        dashboard_url: http://kube-prometheus-stack-grafana.monitoring.svc/d/reconcile-exporter-object?var-group={{ $labels.group
          | urlquery }}&var-kind={{ $labels.kind | urlquery }}&var-object_namespace={{ $labels.object_namespace | urlquery
          }}&var-object_name={{ $labels.object_name | urlquery }}{{ with $labels.cluster }}&var-cluster={{ . | urlquery }}{{
          end }}
        description: Its {{ $labels.field }} {{ if eq $labels.evidence "deadline" }}shows missed work{{ else }}has stopped
          moving{{ end }}, although it is not paused and reports no fault.{{ if and $labels.operator (ne $labels.blame "object")
          }}{{ if printf `(time() - scalar(max(reconcile_object_overdue_seconds{cluster=%q, group=%q, kind=%q, object_namespace=%q,
          object_name=%q}))) + (max(cluster:clock_offset:seconds{cluster=%q}) or vector(0)) - max(reconcile_operator_updated_timestamp_seconds{cluster=%q,
          operator_namespace=%q, operator=%q}) >= -60 <= 3600` $labels.cluster $labels.group $labels.kind $labels.object_namespace
          $labels.object_name $labels.cluster $labels.cluster $labels.operator_namespace $labels.operator | query }} The operator
          was rolled out shortly before this began{{ with printf `reconcile_operator_version_info{cluster=%q, operator_namespace=%q,
          operator=%q, version!=""}` $labels.cluster $labels.operator_namespace $labels.operator | query }}, at version {{
          . | first | label "version" }}{{ end }}.{{ end }}{{ end }}
        page_url: http://reconcile-exporter.monitoring.svc:9741/objects/{{ or $labels.group "_" | urlquery | reReplaceAll
          `\+` "%20" }}/{{ or $labels.kind "_" | urlquery | reReplaceAll `\+` "%20" }}/{{ or $labels.object_namespace "_"
          | urlquery | reReplaceAll `\+` "%20" }}/{{ or $labels.object_name "_" | urlquery | reReplaceAll `\+` "%20" }}
        runbook_url: http://reconcile-exporter.monitoring.svc:9741/runbooks/OperatorOverdue.md
        summary: 'Timed work on {{ $labels.kind }} {{ with $labels.object_namespace }}{{ . }}/{{ end }}{{ $labels.object_name
          }} is overdue by more than 30m.{{ if $labels.operator }} Operator: {{ with $labels.operator_namespace }}{{ . }}/{{
          end }}{{ $labels.operator }}.{{ end }}'
      expr: |-
        group by (namespace, cluster, group, kind, object_namespace, object_name, field, evidence, operator_namespace, operator, team) (
          (
            ALERTS{alertname="OperatorOverdue", form="object", alertstate="firing"}
            or ALERTS_FOR_STATE{alertname="OperatorOverdue", form="object"} > time() - 120
          ) and on (cluster) cluster:reconcile_exporter_restarted:info
          or on (cluster, group, kind, object_namespace, object_name) (
            ALERTS{alertname="OperatorOverdue", form="object", alertstate="firing"}
            and on (cluster, group, kind, object_namespace, object_name) (
              last_over_time(reconcile_object_overdue_seconds[5m])
            )
            or on (cluster, group, kind, object_namespace, object_name) (
              (
                ALERTS{alertname="OperatorOverdue", form="object", alertstate="pending"}
                unless (ALERTS{alertname="OperatorOverdue", form="object", alertstate="pending", operator=""} and on (cluster, group, kind) kind:reconcile_routing:info)
              )
              and on (cluster, group, kind, object_namespace, object_name) (
                (
                  topk by (cluster, group, kind, object_namespace, object_name) (1, reconcile_object_overdue_seconds > 1800)
                )
                unless on (cluster, group, kind) ALERTS{alertname="OperatorOverdue", form="kind"}
                unless on (cluster, group, kind, object_namespace, object_name) ALERTS{alertname="OperatorUnresponsive"}
                unless on (cluster, group, kind) (reconcile_operator_info and on (cluster, operator_namespace, operator) ALERTS{alertname="OperatorDown"})
              )
              or on (cluster, group, kind, object_namespace, object_name) (
                label_replace(
                  label_replace(
                    (
                      (
                        topk by (cluster, group, kind, object_namespace, object_name) (1, reconcile_object_overdue_seconds > 1800)
                      )
                      unless on (cluster, group, kind) ALERTS{alertname="OperatorOverdue", form="kind"}
                      unless on (cluster, group, kind, object_namespace, object_name) ALERTS{alertname="OperatorUnresponsive"}
                      unless on (cluster, group, kind) (reconcile_operator_info and on (cluster, operator_namespace, operator) ALERTS{alertname="OperatorDown"})
                    ) * on (cluster, group, kind, object_namespace, object_name) group_left (operator_namespace, operator, team)
                      topk by (cluster, group, kind, object_namespace, object_name) (1, object:reconcile_routing:info unless on (cluster, group, kind) kind:reconcile_routing:info{team!=""})
                    or on (cluster, group, kind, object_namespace, object_name) (
                      (
                        topk by (cluster, group, kind, object_namespace, object_name) (1, reconcile_object_overdue_seconds > 1800)
                      )
                      unless on (cluster, group, kind) ALERTS{alertname="OperatorOverdue", form="kind"}
                      unless on (cluster, group, kind, object_namespace, object_name) ALERTS{alertname="OperatorUnresponsive"}
                      unless on (cluster, group, kind) (reconcile_operator_info and on (cluster, operator_namespace, operator) ALERTS{alertname="OperatorDown"})
                    ) * on (cluster, group, kind) group_left (operator_namespace, operator, team)
                      topk by (cluster, group, kind) (1, kind:reconcile_routing:info)
                    or on (cluster, group, kind, object_namespace, object_name) (
                      (
                        topk by (cluster, group, kind, object_namespace, object_name) (1, reconcile_object_overdue_seconds > 1800)
                      )
                      unless on (cluster, group, kind) ALERTS{alertname="OperatorOverdue", form="kind"}
                      unless on (cluster, group, kind, object_namespace, object_name) ALERTS{alertname="OperatorUnresponsive"}
                      unless on (cluster, group, kind) (reconcile_operator_info and on (cluster, operator_namespace, operator) ALERTS{alertname="OperatorDown"})
                    ),
                    "namespace", "$1", "operator_namespace", "(.+)"
                  ),
                  "namespace", "$1", "object_namespace", "(.+)"
                )
              )
            )
          )
        )
      for: 2m
      labels:
        form: object
        severity: warning
    - alert: OperatorChildThrashing
      annotations:
        command: reconcile-exporter why {{ $labels.kind }}{{ with $labels.group }}.{{ . }}{{ end }}/{{ if match `^[A-Za-z0-9._:-]+$`
          $labels.object_name }}{{ $labels.object_name }}{{ else }}'{{ reReplaceAll "'" `'\''` $labels.object_name }}'{{ end
          }}{{ with $labels.object_namespace }} -n {{ . }}{{ end }}
        dashboard_url: http://kube-prometheus-stack-grafana.monitoring.svc/d/reconcile-exporter-object?var-group={{ $labels.group
          | urlquery }}&var-kind={{ $labels.kind | urlquery }}&var-object_namespace={{ $labels.object_namespace | urlquery
          }}&var-object_name={{ $labels.object_name | urlquery }}{{ with $labels.cluster }}&var-cluster={{ . | urlquery }}{{
          end }}
        description: Each change restarts its Pods. The operator finds a difference at every reconcile.{{ if and $labels.operator
          (ne $labels.blame "object") }}{{ if printf `(scalar(min(ALERTS_FOR_STATE{alertname="OperatorChildThrashing", form="roll",
          cluster=%q, group=%q, kind=%q, object_namespace=%q, object_name=%q, target_group=%q, target_kind=%q, target_namespace=%q,
          target_name=%q, child_kind=%q}))) + (max(cluster:clock_offset:seconds{cluster=%q}) or vector(0)) - max(reconcile_operator_updated_timestamp_seconds{cluster=%q,
          operator_namespace=%q, operator=%q}) >= -60 <= 3600` $labels.cluster $labels.group $labels.kind $labels.object_namespace
          $labels.object_name $labels.target_group $labels.target_kind $labels.target_namespace $labels.target_name $labels.child_kind
          $labels.cluster $labels.cluster $labels.operator_namespace $labels.operator | query }} The operator was rolled out
          shortly before this began{{ with printf `reconcile_operator_version_info{cluster=%q, operator_namespace=%q, operator=%q,
          version!=""}` $labels.cluster $labels.operator_namespace $labels.operator | query }}, at version {{ . | first |
          label "version" }}{{ end }}.{{ end }}{{ end }}
        page_url: http://reconcile-exporter.monitoring.svc:9741/objects/{{ or $labels.group "_" | urlquery | reReplaceAll
          `\+` "%20" }}/{{ or $labels.kind "_" | urlquery | reReplaceAll `\+` "%20" }}/{{ or $labels.object_namespace "_"
          | urlquery | reReplaceAll `\+` "%20" }}/{{ or $labels.object_name "_" | urlquery | reReplaceAll `\+` "%20" }}
        runbook_url: http://reconcile-exporter.monitoring.svc:9741/runbooks/OperatorChildThrashing.md
        summary: 'The Pod template of {{ $labels.target_kind }}{{ with $labels.target_group }}.{{ . }}{{ end }} {{ with $labels.target_namespace
          }}{{ . }}/{{ end }}{{ $labels.target_name }} keeps changing, though nobody edits {{ $labels.kind }} {{ with $labels.object_namespace
          }}{{ . }}/{{ end }}{{ $labels.object_name }}.{{ if $labels.operator }} Operator: {{ with $labels.operator_namespace
          }}{{ . }}/{{ end }}{{ $labels.operator }}.{{ end }}'
      expr: |-
        group by (namespace, cluster, group, kind, object_namespace, object_name, target_group, target_kind, target_namespace, target_name, child_kind, operator_namespace, operator, team) (
          (
            ALERTS{alertname="OperatorChildThrashing", form="roll", alertstate="firing"}
            or ALERTS_FOR_STATE{alertname="OperatorChildThrashing", form="roll"} > time() - 2700
          ) and on (cluster) cluster:reconcile_exporter_restarted:info
          or on (cluster, group, kind, object_namespace, object_name, target_group, target_kind, target_namespace, target_name, child_kind) (
            ALERTS{alertname="OperatorChildThrashing", form="roll", alertstate="firing"}
            and on (cluster, group, kind, object_namespace, object_name, target_group, target_kind, target_namespace, target_name, child_kind) (
              rate(reconcile_child_rolls_total[15m]) > 0 or last_over_time(reconcile_child_reorders[5m])
            )
            or on (cluster, group, kind, object_namespace, object_name, target_group, target_kind, target_namespace, target_name, child_kind) (
              label_replace(
                label_replace(
                  (
                    (
                      rate(reconcile_child_rolls_total[15m]) > 0.001 or reconcile_child_reorders
                    )
                    unless on (cluster, target_group, target_kind, target_namespace, target_name) ALERTS{alertname="OperatorFieldFight"}
                    unless on (cluster, target_group, target_kind, target_namespace, target_name) ALERTS{alertname="OperatorHotLoop", form="object"}
                  ) * on (cluster, group, kind, object_namespace, object_name) group_left (operator_namespace, operator, team)
                    topk by (cluster, group, kind, object_namespace, object_name) (1, object:reconcile_routing:info unless on (cluster, group, kind) kind:reconcile_routing:info{team!=""})
                  or on (cluster, group, kind, object_namespace, object_name, target_group, target_kind, target_namespace, target_name, child_kind) (
                    (
                      rate(reconcile_child_rolls_total[15m]) > 0.001 or reconcile_child_reorders
                    )
                    unless on (cluster, target_group, target_kind, target_namespace, target_name) ALERTS{alertname="OperatorFieldFight"}
                    unless on (cluster, target_group, target_kind, target_namespace, target_name) ALERTS{alertname="OperatorHotLoop", form="object"}
                  ) * on (cluster, group, kind) group_left (operator_namespace, operator, team)
                    topk by (cluster, group, kind) (1, kind:reconcile_routing:info)
                  or on (cluster, group, kind, object_namespace, object_name, target_group, target_kind, target_namespace, target_name, child_kind) (
                    (
                      rate(reconcile_child_rolls_total[15m]) > 0.001 or reconcile_child_reorders
                    )
                    unless on (cluster, target_group, target_kind, target_namespace, target_name) ALERTS{alertname="OperatorFieldFight"}
                    unless on (cluster, target_group, target_kind, target_namespace, target_name) ALERTS{alertname="OperatorHotLoop", form="object"}
                  ),
                  "namespace", "$1", "operator_namespace", "(.+)"
                ),
                "namespace", "$1", "object_namespace", "(.+)"
              )
            )
          )
        )
      for: 45m
      labels:
        form: roll
        severity: warning
    - alert: OperatorFlapping
      annotations:
        command: reconcile-exporter why {{ $labels.kind }}{{ with $labels.group }}.{{ . }}{{ end }}/{{ if match `^[A-Za-z0-9._:-]+$`
          $labels.object_name }}{{ $labels.object_name }}{{ else }}'{{ reReplaceAll "'" `'\''` $labels.object_name }}'{{ end
          }}{{ with $labels.object_namespace }} -n {{ . }}{{ end }}
        dashboard_url: http://kube-prometheus-stack-grafana.monitoring.svc/d/reconcile-exporter-object?var-group={{ $labels.group
          | urlquery }}&var-kind={{ $labels.kind | urlquery }}&var-object_namespace={{ $labels.object_namespace | urlquery
          }}&var-object_name={{ $labels.object_name | urlquery }}{{ with $labels.cluster }}&var-cluster={{ . | urlquery }}{{
          end }}
        description: It has relapsed at least 5 times within an hour, so it may look fine just now.{{ if and $labels.operator
          (ne $labels.blame "object") }}{{ if printf `(scalar(min(ALERTS_FOR_STATE{alertname="OperatorFlapping", cluster=%q,
          group=%q, kind=%q, object_namespace=%q, object_name=%q}))) + (max(cluster:clock_offset:seconds{cluster=%q}) or vector(0))
          - max(reconcile_operator_updated_timestamp_seconds{cluster=%q, operator_namespace=%q, operator=%q}) >= -60 <= 3600`
          $labels.cluster $labels.group $labels.kind $labels.object_namespace $labels.object_name $labels.cluster $labels.cluster
          $labels.operator_namespace $labels.operator | query }} The operator was rolled out shortly before this began{{ with
          printf `reconcile_operator_version_info{cluster=%q, operator_namespace=%q, operator=%q, version!=""}` $labels.cluster
          $labels.operator_namespace $labels.operator | query }}, at version {{ . | first | label "version" }}{{ end }}.{{
          end }}{{ end }}
        page_url: http://reconcile-exporter.monitoring.svc:9741/objects/{{ or $labels.group "_" | urlquery | reReplaceAll
          `\+` "%20" }}/{{ or $labels.kind "_" | urlquery | reReplaceAll `\+` "%20" }}/{{ or $labels.object_namespace "_"
          | urlquery | reReplaceAll `\+` "%20" }}/{{ or $labels.object_name "_" | urlquery | reReplaceAll `\+` "%20" }}
        runbook_url: http://reconcile-exporter.monitoring.svc:9741/runbooks/OperatorFlapping.md
        summary: '{{ $labels.kind }} {{ with $labels.object_namespace }}{{ . }}/{{ end }}{{ $labels.object_name }} keeps breaking
          and recovering, with no edit.{{ if $labels.operator }} Operator: {{ with $labels.operator_namespace }}{{ . }}/{{
          end }}{{ $labels.operator }}.{{ end }}'
      expr: |-
        group by (namespace, cluster, group, kind, object_namespace, object_name, operator_namespace, operator, team) (
          (
            ALERTS{alertname="OperatorFlapping", form="", alertstate="firing"}
            or ALERTS_FOR_STATE{alertname="OperatorFlapping", form=""} > time() - 1800
          ) and on (cluster) cluster:reconcile_exporter_restarted:info
          or on (cluster, group, kind, object_namespace, object_name) (
            ALERTS{alertname="OperatorFlapping", form="", alertstate="firing"}
            and on (cluster, group, kind, object_namespace, object_name) (
              last_over_time(reconcile_object_recent_relapses[30m])
            )
            or on (cluster, group, kind, object_namespace, object_name) (
              label_replace(
                label_replace(
                  (
                    (
                      reconcile_object_recent_relapses >= 5
                    )
                    unless on (cluster, group, kind) ALERTS{alertname="OperatorFlapping", form="kind"}
                    unless on (cluster, group, kind, object_namespace, object_name) ALERTS{alertname="OperatorFieldFight"}
                    unless on (cluster, group, kind) ALERTS{alertname="OperatorKindRegressed"}
                    unless on (cluster, group, kind) (reconcile_operator_info and on (cluster, operator_namespace, operator) ALERTS{alertname="OperatorDown"})
                  ) * on (cluster, group, kind, object_namespace, object_name) group_left (operator_namespace, operator, team)
                    topk by (cluster, group, kind, object_namespace, object_name) (1, object:reconcile_routing:info unless on (cluster, group, kind) kind:reconcile_routing:info{team!=""})
                  or on (cluster, group, kind, object_namespace, object_name) (
                    (
                      reconcile_object_recent_relapses >= 5
                    )
                    unless on (cluster, group, kind) ALERTS{alertname="OperatorFlapping", form="kind"}
                    unless on (cluster, group, kind, object_namespace, object_name) ALERTS{alertname="OperatorFieldFight"}
                    unless on (cluster, group, kind) ALERTS{alertname="OperatorKindRegressed"}
                    unless on (cluster, group, kind) (reconcile_operator_info and on (cluster, operator_namespace, operator) ALERTS{alertname="OperatorDown"})
                  ) * on (cluster, group, kind) group_left (operator_namespace, operator, team)
                    topk by (cluster, group, kind) (1, kind:reconcile_routing:info)
                  or on (cluster, group, kind, object_namespace, object_name) (
                    (
                      reconcile_object_recent_relapses >= 5
                    )
                    unless on (cluster, group, kind) ALERTS{alertname="OperatorFlapping", form="kind"}
                    unless on (cluster, group, kind, object_namespace, object_name) ALERTS{alertname="OperatorFieldFight"}
                    unless on (cluster, group, kind) ALERTS{alertname="OperatorKindRegressed"}
                    unless on (cluster, group, kind) (reconcile_operator_info and on (cluster, operator_namespace, operator) ALERTS{alertname="OperatorDown"})
                  ),
                  "namespace", "$1", "operator_namespace", "(.+)"
                ),
                "namespace", "$1", "object_namespace", "(.+)"
              )
            )
          )
        )
      for: 30m
      labels:
        severity: warning
