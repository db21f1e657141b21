# Recording rules, which go into rules.yaml ahead of the alerts. exporter/findings/rule.py lists the placeholders.

- record: kind:reconcile_unconverged_objects:count
  expr: max by (cluster, %K) (sum without (state) (reconcile_objects{state=~"progressing|failing"}))

# From the API server's own metrics, which kube-prometheus-stack scrapes also on managed clusters.

- record: resource:apiserver_updates:rate
  expr: |
    sum by (cluster, group, resource, code) (
      rate(apiserver_request_total{verb=~"PUT|PATCH|APPLY", code=~"200|409", dry_run=""}[%request_window:t])
    )

# Only from an exporter that has watched the whole cluster, without a gap, for the whole window. A deletion can be an
# update too: the one that removes the last finalizer.
- record: resource:reconcile_observed_updates:rate
  expr: |
    max by (cluster, group, resource) (
      sum without (event) (rate(reconcile_exporter_watch_events_total{event!="added"}[%request_window:t]))
      and reconcile_exporter_last_list_timestamp_seconds
        == reconcile_exporter_last_list_timestamp_seconds offset %request_window:t
    )

# Kubernetes itself sends many unchanged updates of Pods and Leases.
- record: kind:reconcile_watched_objects:count
  expr: |
    max by (cluster, namespace, %K, resource) (
      topk by (cluster, group, resource) (1, reconcile_exporter_watched_objects{resource!~"pods|leases"})
    )

- record: kind:reconcile_noop_writes:rate
  expr: |
    clamp_min(
      resource:apiserver_updates:rate{code="200"} - ignoring (code) resource:reconcile_observed_updates:rate, 0
    )
    * on (cluster, group, resource) group_right () (kind:reconcile_watched_objects:count ^ 0)

- record: kind:reconcile_noop_writes:share
  expr: |
    kind:reconcile_noop_writes:rate
    / on (cluster, group, resource) group_left () (resource:apiserver_updates:rate{code="200"} > 0)

- record: kind:reconcile_noop_writes:rate_per_object
  expr: kind:reconcile_noop_writes:rate / kind:reconcile_watched_objects:count

- record: kind:reconcile_conflicts:rate
  expr: |
    resource:apiserver_updates:rate{code="409"}
    * on (cluster, group, resource) group_right () (kind:reconcile_watched_objects:count ^ 0)

# RBAC refuses by having no opinion. These name neither client nor resource.
- record: cluster:authorization_denials:rate
  expr: sum by (cluster) (rate(authorization_attempts_total{result=~"no-opinion|denied"}[%request_window:t]))

# From operators' own metrics, where they are scraped. The operator is named after its pod, else after the scrape job.

- record: operator:rest_client_denials:rate
  expr: |
    sum by (cluster, %P, code) (
      label_replace(label_replace(label_replace(
        rate(rest_client_requests_total{code=~"401|403", job!~"%kubernetes_jobs"}[%request_window:t]),
        "operator_namespace", "$1", "namespace", "(.+)"),
        "operator", "$1", "job", "(.+)"),
        "operator", "$1", "pod", "%pod_name")
    )

- record: operator:controller_runtime_reconciles:rate
  expr: |
    sum by (cluster, %P, controller, result) (
      label_replace(label_replace(label_replace(
        rate(controller_runtime_reconcile_total[%request_window:t]),
        "operator_namespace", "$1", "namespace", "(.+)"),
        "operator", "$1", "job", "(.+)"),
        "operator", "$1", "pod", "%pod_name")
    )

# Our estimate, to set beside it. The difference is reconciles that changed nothing.
- record: operator:reconcile_passes:rate
  expr: |
    sum by (cluster, %P) (
      max by (cluster, %P, %K) (
        rate(reconcile_passes_total[%request_window:t]) * ignoring (%P) group_right () reconcile_operator_info
      )
    )
