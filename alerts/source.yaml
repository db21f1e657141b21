# The source of rules.yaml: run `make generate` after a change.
#
#   form    tells apart two rules of one name
#   by      the labels that identify an alert, beside cluster and namespace
#   when    what makes it fire, once it has held for `for`
#   while   what keeps a firing alert firing: looser than `when`, so that it neither flaps nor ends with a restart
#
# %name is a threshold from exporter/thresholds.py, and %name:t is the same as a duration. %K, %O and %T are the labels
# of a kind, an object and a target; %kind, %object and %target name them in a summary.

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
  when: reconcile_fight_recent_reverts >= %fight_reverts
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
    unless on (cluster, %O, %T) ALERTS{alertname="OperatorFieldFight"}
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
  # A long run that is under way, such as a workflow, leaves a Pod behind for each step.
  when: |
    rate(reconcile_object_child_changes_total{action="created"}[%thrash_window:t]) > %growth_rate
    unless ignoring (action) rate(reconcile_object_child_changes_total{action="deleted"}[%thrash_window:t]) > 0
    unless on (cluster, %O, child_kind)
      label_replace(reconcile_object_state_info{state="progressing"}, "child_kind", "Pod", "", "")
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
    It takes {{ $value | humanize1024 }}B. At 1.5 MiB etcd by default refuses every write, also those that would report
    the trouble.

- alert: ReconcileExporterBlind
  severity: warning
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
    reason.

- alert: ReconcileExporterDown
  severity: warning
  by: ""
  when: |
    (last_over_time(reconcile_exporter_build_info[%exporter_memory:t]) or up{job=~".*reconcile-exporter.*"})
    unless on (cluster) reconcile_exporter_build_info
    or
    absent(last_over_time(reconcile_exporter_build_info[%exporter_memory:t]) or up{job=~".*reconcile-exporter.*"})
  for: "%exporter_down_for:t"
  summary: No reconcile-exporter can be scraped.
  description: No alert about an operator can fire until one is back.
