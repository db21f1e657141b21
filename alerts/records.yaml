# Recording rules, which go into rules.yaml ahead of the alerts. exporter/findings/rule.py lists the placeholders.

- record: kind:reconcile_unconverged_objects:count
  expr: max by (cluster, %K) (sum without (state) (reconcile_objects{state=~"progressing|failing"}))

# An exporter has gone, or has come back, so lately that the series behind an alert may be missing for that reason alone.
# On a large cluster, that lasts until the new one's lists are done.
- record: cluster:reconcile_exporter_restarted:info
  expr: |
    group by (cluster) (
      (last_over_time(reconcile_exporter_start_time_seconds[%bridge:t]) unless reconcile_exporter_start_time_seconds)
      or changes(reconcile_exporter_start_time_seconds[%bridge:t]) > 0
      or (
        cluster:reconcile_exporter_restarted:info
        and on (cluster) max_over_time(reconcile_exporter_first_lists[1m]) > 0
      )
    )

# Custom kinds that nobody granted. A restarted exporter cannot tell them from those that lost the right; Prometheus can.
- record: kind:reconcile_not_granted:info
  expr: |
    group by (namespace, cluster, %K) (
      last_over_time(reconcile_exporter_watch_not_granted[%bridge:t])
      unless on (cluster, %K) max_over_time(reconcile_exporter_watch_up[%exporter_memory:t]) == 1
    )

# What an alert on a kind or an object is labelled with for routing: the operator and its team, and the object's own team.
- record: kind:reconcile_routing:info
  expr: |
    group by (cluster, %K, %P, team) (
      reconcile_operator_info * on (cluster, %P) group_left (team) topk by (cluster, %P) (1, reconcile_operator_team_info)
      or on (cluster, %K, %P) reconcile_operator_info
    )

- record: object:reconcile_routing:info
  expr: |
    group by (cluster, %O, %P, team) (
      reconcile_object_team_info * on (cluster, %K) group_left (%P) topk by (cluster, %K) (1, reconcile_operator_info)
      or on (cluster, %O) reconcile_object_team_info
    )

# How far the API server's clock is ahead of Prometheus's. Add it to time() to compare that with an exporter's timestamp.
- record: cluster:clock_offset:seconds
  expr: |
    max by (cluster) (reconcile_exporter_cluster_time_seconds - timestamp(reconcile_exporter_cluster_time_seconds))

# An exporter that is older than these rules does not tell the cluster's time.
- record: lease:reconcile_operator_lease_age:seconds
  expr: |
    min by (namespace, cluster, %P, lease) (
      time() - reconcile_operator_lease_renewed_timestamp_seconds
        + on (cluster) group_left () cluster:clock_offset:seconds
      or time() - reconcile_operator_lease_renewed_timestamp_seconds
    )

# From the audit log: operators' refused requests, less those that are to be expected.
- record: operator:reconcile_api_refusals:rate
  expr: |
    max by (cluster, %P, verb, group, resource, code) (
      rate(reconcile_api_requests_total{code=~"400|403|413|422", operator!=""}[%request_window:t])
      - rate(reconcile_api_expected_refusals_total[%request_window:t])
      or rate(reconcile_api_requests_total{code=~"400|403|413|422", operator!=""}[%request_window:t])
    )

# Which scrape targets to believe. Behind a load balancer, as on AKS, each scrape may reach another process, and rate()
# takes the jumps between their counters for requests. A client's target with a `pod` label is one process.

- record: instance:request_counters:resets1h
  expr: |
    max by (cluster, job, instance) (
      resets({__name__=~"apiserver_request_total|authorization_attempts_total"}[1h])
      or resets({__name__=~"rest_client_requests_total|controller_runtime_reconcile_total", pod=""}[1h])
    )

# One counter may only jump up, so a fall in any of them, or another start time, rules out the whole target. One change
# of process may be a restart, and costs a window. Where no start time shows each change, a second fall costs the hour.
- record: instance:request_counters:untrusted
  expr: |
    group by (cluster, job, instance) (
      resets({__name__=~"apiserver_request_total|authorization_attempts_total"}[%request_window:t]) > 0
      or resets({__name__=~"rest_client_requests_total|controller_runtime_reconcile_total", pod=""}[%request_window:t]) > 0
      or (
        instance:request_counters:resets1h
        and on (cluster, job, instance) changes(process_start_time_seconds[%request_window:t]) > 0
      )
      or (
        instance:request_counters:resets1h > 1
        unless on (cluster, job, instance) changes(process_start_time_seconds[1h]) > 1
      )
    )

# From the API server's own metrics, which kube-prometheus-stack scrapes also on managed clusters.

# From the inside out: each target's total; one for each address; the servers of one scrape endpoint added up; and the
# highest of those sums, since k3s serves the same counters on the kubelet's port and on every other.
- record: resource:apiserver_updates:rate
  expr: |
    max by (cluster, group, resource, code) (
      sum without (instance) (
        max by (cluster, job, service, endpoint, metrics_path, instance, group, resource, code) (
          sum without (verb, version, subresource, scope, component) (
            rate(apiserver_request_total{verb=~"PUT|PATCH|APPLY", code=~"200|409", dry_run=""}[%request_window:t])
          )
          unless on (cluster, job, instance) instance:request_counters:untrusted
        )
      )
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

# RBAC refuses by having no opinion. These name neither client nor resource. Added up as the updates are.
- record: cluster:authorization_denials:rate
  expr: |
    max by (cluster) (
      sum without (instance) (
        max by (cluster, job, service, endpoint, metrics_path, instance) (
          sum without (result) (rate(authorization_attempts_total{result=~"no-opinion|denied"}[%request_window:t]))
          unless on (cluster, job, instance) instance:request_counters:untrusted
        )
      )
    )

# Calls that got no usable answer, and so refused a request. A denial has the error_type no_error, and a webhook that
# fails open is not counted here. Added up as the updates are.
- record: webhook:admission_failures:rate
  expr: |
    max by (cluster, webhook) (
      sum by (cluster, job, service, endpoint, metrics_path, webhook) (
        label_replace(
          rate(apiserver_admission_webhook_rejection_count{error_type="calling_webhook_error"}[%request_window:t])
          unless on (cluster, job, instance) instance:request_counters:untrusted,
          "webhook", "$1", "name", "(.+)")
      )
    )

# Calls that admitted a request, or denied it on purpose.
- record: webhook:admission_answers:rate
  expr: |
    max by (cluster, webhook) (
      sum by (cluster, job, service, endpoint, metrics_path, webhook) (
        label_replace(
          rate(apiserver_admission_webhook_admission_duration_seconds_count{rejected="false"}[%request_window:t])
          or rate(apiserver_admission_webhook_rejection_count{error_type="no_error"}[%request_window:t]),
          "webhook", "$1", "name", "(.+)")
        unless on (cluster, job, instance) instance:request_counters:untrusted
      )
    )

# There while calls failed in each of the last two windows.
- record: webhook:admission_failures:recurring
  expr: |
    max_over_time(webhook:admission_failures:rate[%refusal_window:t]) > 0
    and max_over_time(webhook:admission_failures:rate[%refusal_window:t] offset %refusal_window:t) > 0

# From operators' own metrics, where they are scraped. The operator is named after its pod, else after the scrape job.
# Each replica counts once, however many monitors scrape it, and under its Pod's name if any of them gives that.

# A target that serves the core API or runs Pods is Kubernetes itself, whatever its job is called.
- record: operator:rest_client_requests:rate
  expr: |
    sum by (cluster, %P, code, method) (
      max by (cluster, %P, replica, code, method, host) (
        label_replace(label_replace(label_replace(label_replace(label_replace(
          rate(rest_client_requests_total{code=~"20.|401|403|413|422|500", job!~"%kubernetes_jobs"}[%request_window:t])
          unless on (cluster, job, instance) (apiserver_request_total{group="", resource!=""} or kubelet_running_pods)
          unless on (cluster, job, instance, pod) instance:request_counters:untrusted
          unless on (cluster, instance, pod) group by (cluster, instance) (rest_client_requests_total{pod!=""}),
          "operator_namespace", "$1", "namespace", "(.+)"),
          "operator", "$1", "job", "(.+)"),
          "operator", "$1", "pod", "%pod_name"),
          "replica", "$1", "instance", "(.+)"),
          "replica", "$1", "pod", "(.+)")
      )
    )

- record: operator:rest_client_denials:rate
  expr: sum without (method) (operator:rest_client_requests:rate{code=~"401|403"})

# The metric names no resource, so this keeps to what a healthy operator does not get even now and then. A 403 for a GET
# may be a probe, and for a POST or a PATCH an Event. A 422 or a 500 may be followed by a success.
- record: operator:rest_client_refused_writes:rate
  expr: |
    sum without (method) (
      operator:rest_client_requests:rate{code="413"}
      or operator:rest_client_requests:rate{code="403", method="PUT"}
      or (
        operator:rest_client_requests:rate{code=~"422|500", method=~"PUT|PATCH"}
        unless ignoring (code) max_over_time(operator:rest_client_requests:rate{code=~"20."}[%refusal_window:t]) > 0
      )
    )

# There while writes were refused in each of the last two windows.
- record: operator:rest_client_refused_writes:recurring
  expr: |
    max_over_time(operator:rest_client_refused_writes:rate[%refusal_window:t]) > 0
    and max_over_time(operator:rest_client_refused_writes:rate[%refusal_window:t] offset %refusal_window:t) > 0

- record: operator:controller_runtime_reconciles:rate
  expr: |
    sum by (cluster, %P, controller, result) (
      max by (cluster, %P, replica, controller, result) (
        label_replace(label_replace(label_replace(label_replace(label_replace(
          rate(controller_runtime_reconcile_total[%request_window:t])
          unless on (cluster, job, instance, pod) instance:request_counters:untrusted
          unless on (cluster, instance, pod) group by (cluster, instance) (controller_runtime_reconcile_total{pod!=""}),
          "operator_namespace", "$1", "namespace", "(.+)"),
          "operator", "$1", "job", "(.+)"),
          "operator", "$1", "pod", "%pod_name"),
          "replica", "$1", "instance", "(.+)"),
          "replica", "$1", "pod", "(.+)")
      )
    )

# Our estimate, to set beside it. The difference is reconciles that changed nothing.
- record: operator:reconcile_passes:rate
  expr: |
    sum by (cluster, %P) (
      max by (cluster, %P, %K) (
        rate(reconcile_passes_total[%request_window:t]) * ignoring (%P) group_right () reconcile_operator_info
      )
    )
