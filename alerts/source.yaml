# The source of rules.yaml: run `make generate` after a change.
#
#   form    tells apart two rules of one name
#   by      the labels that identify an alert, beside cluster and namespace
#   when    what makes it fire, once it has held for `for`
#   while   what keeps a firing alert firing: looser than `when`, so that it neither flaps nor ends with a restart
#
# %name is a threshold from exporter/thresholds.py, and %name:t is the same as a duration. %K, %O, %T and %P are the
# labels of a kind, an object, a target and an operator; %kind, %object, %target and %operator name them in a summary.
# %built_in matches the API groups of the built-in kinds.

- alert: OperatorDown
  severity: critical
  by: "%P"
  # Scaling an operator to zero is maintenance, until a change waits for it.
  when: |
    reconcile_operator_pods{ready="true"} == 0
    unless on (cluster, %P) (
      reconcile_operator_desired_pods == 0
      unless on (cluster, %P) (
        reconcile_operator_info and on (cluster, %K) reconcile_watch_lag_seconds > 0
      )
    )
  for: "%operator_down_for:t"
  while: min_over_time(reconcile_operator_pods{ready="true"}[%operator_down_hold:t]) == 0
  summary: "%operator has had no ready pod for %operator_down_for:t."
  description: None of its custom resources is being reconciled, and its admission webhooks may be refusing writes.

- alert: OperatorRestarting
  severity: warning
  by: "%P"
  # A node's reboot restarts every container at once, for an unknown reason: that is one restart.
  when: |
    sum without (reason) (
      changes(reconcile_operator_restarts_total{reason="unknown"}[%restart_window:t])
      or increase(reconcile_operator_restarts_total[%restart_window:t])
    ) >= %restarts
  for: "%confirm_for:t"
  while: increase(reconcile_operator_restarts_total[%restart_window:t]) > 0
  summary: "%operator keeps restarting."
  description: >-
    Its containers restarted %restarts times or more in %restart_window:t. reconcile_operator_restarts_total has the reason.

- alert: OperatorLeaderLost
  severity: warning
  by: "%P, lease"
  when: |
    time() - reconcile_operator_lease_renewed_timestamp_seconds > %lease_stale_after
    and on (cluster, %P) reconcile_operator_pods{ready="true"} > 0
  for: "%confirm_for:t"
  while: |
    time() - max_over_time(reconcile_operator_lease_renewed_timestamp_seconds[%bridge:t]) > %lease_stale_after
    unless on (cluster, %P, lease) time() - reconcile_operator_lease_renewed_timestamp_seconds < %lease_stale_after
  summary: "%operator has ready pods and no leader."
  description: Its Lease {{ $labels.lease }} has not been renewed for over %lease_stale_after:t, and nobody has taken it over.

- alert: OperatorRequestsFailing
  severity: warning
  form: audit
  by: "%P, verb, group, resource, code"
  # 404 and 409 are how operators learn that something is absent, present or newer.
  when: rate(reconcile_api_requests_total{code=~"400|401|403|422", operator!=""}[%request_window:t]) > %refusal_rate
  for: "%request_for:t"
  while: rate(reconcile_api_requests_total[%request_window:t]) > %refusal_rate / 4
  summary: "%operator keeps getting {{ $labels.code }} for {{ $labels.verb }} on {{ $labels.resource }}{{ with $labels.group }}.{{ . }}{{ end }}."
  description: The API server refuses the request, and the operator retries it without end.

- alert: OperatorRequestsFailing
  severity: warning
  form: client
  by: "%P, code"
  when: |
    operator:rest_client_denials:rate > %refusal_rate
    unless on (cluster, %P) ALERTS{alertname="OperatorRequestsFailing", form="audit"}
  for: "%request_for:t"
  while: operator:rest_client_denials:rate > %refusal_rate / 4
  summary: "%operator keeps getting {{ $labels.code }} from the API server."
  description: By its own metrics. Its log, or the audit log, says for which resource.

- alert: OperatorNoopWrites
  severity: warning
  form: audit
  by: "%P, %K"
  when: reconcile_noop_loop_writes_per_second > %noop_rate
  for: "%request_for:t"
  while: max_over_time(reconcile_noop_loop_writes_per_second[%bridge:t]) > %noop_rate / 4
  summary: "%operator keeps sending writes to %kind that change nothing."
  description: >-
    A mutating webhook may be turning them back, or it sends them blindly. reconcile_object_noop_writes_per_second names
    the objects.

- alert: OperatorNoopWrites
  severity: warning
  form: apiserver
  by: "%K"
  when: |
    kind:reconcile_noop_writes:rate > %noop_rate
    and kind:reconcile_noop_writes:share > %noop_share
    and kind:reconcile_noop_writes:rate_per_object > %noop_rate_per_object
    unless on (cluster, %K) ALERTS{alertname="OperatorNoopWrites", form="audit"}
  for: "%request_for:t"
  # After a restart, a whole window must pass before the rate is known again.
  while: |
    kind:reconcile_noop_writes:rate > %noop_rate / 4
    or last_over_time(kind:reconcile_noop_writes:rate[%bridge:t] offset %request_window:t)
    unless kind:reconcile_noop_writes:rate
  summary: "Most writes to %kind change nothing."
  description: >-
    The API server accepts many more updates than any watch sees. A mutating webhook may be turning them back, or an
    operator sends them blindly. Only the audit log can tell who.

- alert: OperatorUnresponsive
  severity: critical
  by: "%O, evidence"
  when: |
    reconcile_object_pending_seconds > %unresponsive_after
    unless ignoring (evidence) reconcile_object_progress_age_seconds < %unresponsive_after
  for: "%confirm_for:t"
  while: last_over_time(reconcile_object_pending_seconds[%bridge:t])
  summary: "A change to %object has gone unanswered for over %unresponsive_after:t."
  description: >-
    The operator has not reacted to a creation or a spec edit (evidence: {{ $labels.evidence }}).
    Its watch may be dead, or it may be stuck on an error, even if its pod is Ready.

- alert: OperatorRolloutStuck
  severity: warning
  by: "%O"
  when: |
    reconcile_object_rollout_age_seconds > %rollout_after
    unless on (cluster, %O) ALERTS{alertname="OperatorUnresponsive"}
  for: "%confirm_for:t"
  while: last_over_time(reconcile_object_rollout_age_seconds[%bridge:t])
  summary: "%object has not converged for over %rollout_after:t."
  description: >-
    It has been progressing or failing all that time. reconcile_object_state_info names the condition or rule that
    says so.

- alert: OperatorFinalizerStuck
  severity: warning
  by: "%O"
  when: reconcile_object_terminating_seconds > %finalizer_after
  for: "%confirm_for:t"
  while: last_over_time(reconcile_object_terminating_seconds[%bridge:t])
  summary: "%object has been terminating for over %finalizer_after:t."
  description: A finalizer holds back its deletion, and that of its namespace.

- alert: OperatorFieldFight
  severity: warning
  by: "%O, %T, field, manager, undone_manager"
  # A shard that does not watch a child's owner reports the child under its own name.
  when: |
    reconcile_fight_recent_reverts >= %fight_reverts
    unless on (cluster, %O, %T) (
      reconcile_fight_recent_reverts{group=~"%built_in"}
      and on (cluster, %T) reconcile_fight_recent_reverts{group!~"%built_in"}
    )
  for: "%confirm_for:t"
  while: max_over_time(reconcile_fight_recent_reverts[%fight_hold:t]) >= %fight_reverts
  summary: "{{ $labels.manager }} keeps undoing {{ $labels.undone_manager }} on {{ $labels.field }} of %target."
  description: >-
    Two writers want different values in one field. It is reported under %object. The manager "unknown" is a writer that
    only removes, which leaves no name.

- alert: OperatorHotLoop
  severity: warning
  form: fleet
  by: "%K"
  when: |
    rate(reconcile_wasted_writes_total[%loop_window:t]) > %fleet_rate
    and reconcile_looping_objects > %fleet_objects
  for: "%loop_for:t"
  while: |
    rate(reconcile_wasted_writes_total[%loop_window:t]) > %fleet_rate / 4
    and max_over_time(reconcile_looping_objects[%bridge:t]) > %fleet_objects / 2
  summary: "Many objects of %kind are rewritten again and again with nothing new."
  description: >-
    These writes change only a lastTransitionTime, the order of a list, or nothing. reconcile_writes_total names the
    manager.

- alert: OperatorHotLoop
  severity: warning
  form: object
  by: "%O, %T, field, manager"
  # Adding and removing a field are one loop, though the removals have no manager.
  when: |
    reconcile_object_hot_field_info * ignoring (manager) group_left ()
      (sum without (manager) (rate(reconcile_field_changes_total[%loop_window:t])) > %loop_rate)
    unless on (cluster, %T) ALERTS{alertname="OperatorFieldFight"}
    unless on (cluster, %O, %T) (
      reconcile_field_changes_total{group=~"%built_in"}
      and on (cluster, %T) reconcile_field_changes_total{group!~"%built_in"}
    )
    unless on (cluster, %K) ALERTS{alertname="OperatorHotLoop", form="fleet"}
  for: "%loop_for:t"
  while: |
    rate(reconcile_field_changes_total[%loop_window:t]) > %loop_rate / 4
  summary: "{{ $labels.manager }} rewrites {{ $labels.field }} of %target without pause."
  description: >-
    Each write wakes the operator of %object, which writes again. That loads the API server and etcd, and delays
    other objects.

- alert: OperatorChildMissing
  severity: warning
  by: "%O, %T"
  when: reconcile_child_missing_seconds > %child_missing_after
  for: "%confirm_for:t"
  while: last_over_time(reconcile_child_missing_seconds[%bridge:t])
  summary: "%target, a child of %object, has been gone for over %child_missing_after:t."
  description: Its owner still wants it, and the operator has not made it again.

- alert: OperatorChildThrashing
  severity: warning
  form: recreation
  by: "%O, %T, child_kind"
  when: |
    label_replace(
      rate(reconcile_child_recreations_total[%thrash_window:t]) > %recreation_rate,
      "child_kind", "$1", "target_kind", "(.+)")
  for: "%thrash_for:t"
  while: |
    label_replace(
      rate(reconcile_child_recreations_total[%thrash_window:t]) > 0,
      "child_kind", "$1", "target_kind", "(.+)")
  summary: "%target, a child of %object, is deleted and made again without end."
  description: The operator replaces a child that it cannot update, or something else keeps deleting it.

- alert: OperatorChildThrashing
  severity: warning
  form: growth
  by: "%O, child_kind"
  when: |
    rate(reconcile_object_child_changes_total{action="created"}[%thrash_window:t]) > %growth_rate
    unless ignoring (action) rate(reconcile_object_child_changes_total{action="deleted"}[%thrash_window:t]) > 0
  for: "%thrash_for:t"
  while: |
    rate(reconcile_object_child_changes_total{action="created"}[%thrash_window:t]) > 0
    unless ignoring (action) rate(reconcile_object_child_changes_total{action="deleted"}[%thrash_window:t]) > 0
  summary: "%object keeps gaining {{ $labels.child_kind }} children and loses none."
  description: The operator does not recognise the children that it has made, or never cleans them up.

- alert: OperatorObjectTooLarge
  severity: warning
  by: "%O"
  when: reconcile_object_size_bytes > %size_bytes
  for: "%confirm_for:t"
  while: last_over_time(reconcile_object_size_bytes[%bridge:t]) > %size_bytes * 0.9
  summary: "%object is close to etcd's size limit."
  description: >-
    At 1.5 MiB etcd by default refuses every write to it, also those that would report the trouble.

- alert: ReconcileExporterBlind
  severity: warning
  form: watch
  by: "%K"
  # One replica that sees is enough.
  when: |
    reconcile_exporter_watch_up == 0
    unless on (cluster, %K) reconcile_exporter_watch_up == 1
  for: "%blind_for:t"
  while: |
    last_over_time(reconcile_exporter_watch_up[%bridge:t]) == 0
    unless on (cluster, %K) reconcile_exporter_watch_up == 1
  summary: "reconcile-exporter cannot watch %kind."
  description: >-
    Nothing that depends on this kind can fire. reconcile_exporter_watch_errors_total and the exporter's log give the
    reason. If it is forbidden, as for an operator installed later, run the command on the exporter's page: by default,
    reconcile-exporter rbac | kubectl apply -f -

- alert: ReconcileExporterBlind
  severity: warning
  form: canary
  by: "%O"
  when: |
    reconcile_exporter_canary_up == 0
    unless on (cluster, %O) reconcile_exporter_canary_up == 1
  for: "%blind_for:t"
  # A restarted exporter assumes the best until its first attempt.
  while: min_over_time(reconcile_exporter_canary_up[%bridge:t]) == 0
  summary: "reconcile-exporter cannot change its canary, %object."
  description: >-
    This says nothing about the operator, whose watch is no longer tested. reconcile_exporter_canary_writes_total and the
    exporter's log give the reason.

- alert: ReconcileExporterDown
  severity: warning
  by: shard
  when: |
    (last_over_time(reconcile_exporter_build_info[%exporter_memory:t]) or up{job=~".*reconcile-exporter.*"})
    unless on (cluster) reconcile_exporter_build_info
    or
    (
      last_over_time(reconcile_exporter_build_info{shard!=""}[%exporter_memory:t])
      or up{job=~".*reconcile-exporter.*", shard!=""}
    ) unless on (cluster, shard) reconcile_exporter_build_info
    or
    absent(last_over_time(reconcile_exporter_build_info[%exporter_memory:t]) or up{job=~".*reconcile-exporter.*"})
  for: "%exporter_down_for:t"
  summary: "No reconcile-exporter{{ with $labels.shard }} of the shard {{ . }}{{ end }} can be scraped."
  description: No alert about an operator can fire until one is back.
