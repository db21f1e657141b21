# Generated from source.yaml and exporter/thresholds.py by `make generate`. Do not edit.
groups:
- name: reconcile-exporter
  rules:
  - alert: OperatorUnresponsive
    expr: |
      max by (namespace, cluster, group, kind, object_namespace, object_name, evidence) (
        label_replace(
          (
            reconcile_object_pending_seconds > 600
            unless ignoring (evidence) reconcile_object_progress_age_seconds < 600
          ) or (
            last_over_time(reconcile_object_pending_seconds[5m])
          ) and on (cluster, group, kind, object_namespace, object_name, evidence) ALERTS{alertname="OperatorUnresponsive", alertstate="firing"},
          "namespace", "$1", "object_namespace", "(.+)"
        )
      )
    for: 2m
    labels:
      severity: critical
    annotations:
      summary: A change to {{ $labels.kind }} {{ with $labels.object_namespace }}{{ . }}/{{ end }}{{ $labels.object_name }}
        has gone unanswered for over 10m.
      description: 'The operator has not reacted to a creation or a spec edit (evidence: {{ $labels.evidence }}). Its watch
        may be dead, or it may be stuck on an error, even if its pod is Ready.'
  - alert: OperatorRolloutStuck
    expr: |
      max by (namespace, cluster, group, kind, object_namespace, object_name) (
        label_replace(
          (
            reconcile_object_rollout_age_seconds > 3600
            unless on (cluster, group, kind, object_namespace, object_name) ALERTS{alertname="OperatorUnresponsive"}
          ) or (
            last_over_time(reconcile_object_rollout_age_seconds[5m])
          ) and on (cluster, group, kind, object_namespace, object_name) ALERTS{alertname="OperatorRolloutStuck", alertstate="firing"},
          "namespace", "$1", "object_namespace", "(.+)"
        )
      )
    for: 2m
    labels:
      severity: warning
    annotations:
      summary: '{{ $labels.kind }} {{ with $labels.object_namespace }}{{ . }}/{{ end }}{{ $labels.object_name }} has not converged
        for over 1h.'
      description: It has been progressing or failing all that time. reconcile_object_state_info names the condition or rule
        that says so.
  - alert: OperatorFinalizerStuck
    expr: |
      max by (namespace, cluster, group, kind, object_namespace, object_name) (
        label_replace(
          (
            reconcile_object_terminating_seconds > 3600
          ) or (
            last_over_time(reconcile_object_terminating_seconds[5m])
          ) and on (cluster, group, kind, object_namespace, object_name) ALERTS{alertname="OperatorFinalizerStuck", alertstate="firing"},
          "namespace", "$1", "object_namespace", "(.+)"
        )
      )
    for: 2m
    labels:
      severity: warning
    annotations:
      summary: '{{ $labels.kind }} {{ with $labels.object_namespace }}{{ . }}/{{ end }}{{ $labels.object_name }} has been
        terminating for over 1h.'
      description: A finalizer holds back its deletion, and that of its namespace.
  - alert: OperatorFieldFight
    expr: |
      max by (namespace, cluster, group, kind, object_namespace, object_name, target_kind, target_namespace, target_name, field, manager, undone_manager) (
        label_replace(
          (
            reconcile_fight_recent_reverts >= 3
          ) or (
            max_over_time(reconcile_fight_recent_reverts[45m]) >= 3
          ) and on (cluster, group, kind, object_namespace, object_name, target_kind, target_namespace, target_name, field, manager, undone_manager) ALERTS{alertname="OperatorFieldFight", alertstate="firing"},
          "namespace", "$1", "object_namespace", "(.+)"
        )
      )
    for: 2m
    labels:
      severity: warning
    annotations:
      summary: '{{ $labels.manager }} keeps undoing {{ $labels.undone_manager }} on {{ $labels.field }} of {{ $labels.target_kind
        }} {{ with $labels.target_namespace }}{{ . }}/{{ end }}{{ $labels.target_name }}.'
      description: Two writers want different values in one field. It is reported under {{ $labels.kind }} {{ with $labels.object_namespace
        }}{{ . }}/{{ end }}{{ $labels.object_name }}. The manager "unknown" is a writer that only removes, which leaves no
        name.
  - alert: OperatorHotLoop
    expr: |
      max by (namespace, cluster, group, kind) (
        (
          rate(reconcile_wasted_writes_total[5m]) > 2.0
          and reconcile_looping_objects > 10
        ) or (
          rate(reconcile_wasted_writes_total[5m]) > 2.0 / 4
          and max_over_time(reconcile_looping_objects[5m]) > 10 / 2
        ) and on (cluster, group, kind) ALERTS{alertname="OperatorHotLoop", form="fleet", alertstate="firing"}
      )
    for: 15m
    labels:
      severity: warning
      form: fleet
    annotations:
      summary: Many objects of {{ $labels.kind }}{{ with $labels.group }}.{{ . }}{{ end }} are rewritten again and again with
        nothing new.
      description: These writes change only a lastTransitionTime, the order of a list, or nothing. reconcile_writes_total
        names the manager.
  - alert: OperatorHotLoop
    expr: |
      max by (namespace, cluster, group, kind, object_namespace, object_name, target_kind, target_namespace, target_name, field, manager) (
        label_replace(
          (
            reconcile_object_hot_field_info * ignoring (manager) group_left ()
              (sum without (manager) (rate(reconcile_field_changes_total[5m])) > 0.6)
            unless on (cluster, group, kind, object_namespace, object_name, target_kind, target_namespace, target_name) ALERTS{alertname="OperatorFieldFight"}
            unless on (cluster, group, kind) ALERTS{alertname="OperatorHotLoop", form="fleet"}
          ) or (
            rate(reconcile_field_changes_total[5m]) > 0.6 / 4
          ) and on (cluster, group, kind, object_namespace, object_name, target_kind, target_namespace, target_name, field, manager) ALERTS{alertname="OperatorHotLoop", form="object", alertstate="firing"},
          "namespace", "$1", "object_namespace", "(.+)"
        )
      )
    for: 15m
    labels:
      severity: warning
      form: object
    annotations:
      summary: '{{ $labels.manager }} rewrites {{ $labels.field }} of {{ $labels.target_kind }} {{ with $labels.target_namespace
        }}{{ . }}/{{ end }}{{ $labels.target_name }} without pause.'
      description: Each write wakes the operator of {{ $labels.kind }} {{ with $labels.object_namespace }}{{ . }}/{{ end }}{{
        $labels.object_name }}, which writes again. That loads the API server and etcd, and delays other objects.
  - alert: OperatorChildMissing
    expr: |
      max by (namespace, cluster, group, kind, object_namespace, object_name, target_kind, target_namespace, target_name) (
        label_replace(
          (
            reconcile_child_missing_seconds > 900
          ) or (
            last_over_time(reconcile_child_missing_seconds[5m])
          ) and on (cluster, group, kind, object_namespace, object_name, target_kind, target_namespace, target_name) ALERTS{alertname="OperatorChildMissing", alertstate="firing"},
          "namespace", "$1", "object_namespace", "(.+)"
        )
      )
    for: 2m
    labels:
      severity: warning
    annotations:
      summary: '{{ $labels.target_kind }} {{ with $labels.target_namespace }}{{ . }}/{{ end }}{{ $labels.target_name }}, a
        child of {{ $labels.kind }} {{ with $labels.object_namespace }}{{ . }}/{{ end }}{{ $labels.object_name }}, has been
        gone for over 15m.'
      description: Its owner still wants it, and the operator has not made it again.
  - alert: OperatorChildThrashing
    expr: |
      max by (namespace, cluster, group, kind, object_namespace, object_name, target_kind, target_namespace, target_name, child_kind) (
        label_replace(
          (
            label_replace(
              rate(reconcile_child_recreations_total[15m]) > 0.003,
              "child_kind", "$1", "target_kind", "(.+)")
          ) or (
            label_replace(
              rate(reconcile_child_recreations_total[15m]) > 0,
              "child_kind", "$1", "target_kind", "(.+)")
          ) and on (cluster, group, kind, object_namespace, object_name, target_kind, target_namespace, target_name, child_kind) ALERTS{alertname="OperatorChildThrashing", form="recreation", alertstate="firing"},
          "namespace", "$1", "object_namespace", "(.+)"
        )
      )
    for: 45m
    labels:
      severity: warning
      form: recreation
    annotations:
      summary: '{{ $labels.target_kind }} {{ with $labels.target_namespace }}{{ . }}/{{ end }}{{ $labels.target_name }}, a
        child of {{ $labels.kind }} {{ with $labels.object_namespace }}{{ . }}/{{ end }}{{ $labels.object_name }}, is deleted
        and made again without end.'
      description: The operator replaces a child that it cannot update, or something else keeps deleting it.
  - alert: OperatorChildThrashing
    expr: |
      max by (namespace, cluster, group, kind, object_namespace, object_name, child_kind) (
        label_replace(
          (
            rate(reconcile_object_child_changes_total{action="created"}[15m]) > 0.016
            unless ignoring (action) rate(reconcile_object_child_changes_total{action="deleted"}[15m]) > 0
            unless on (cluster, group, kind, object_namespace, object_name, child_kind)
              label_replace(reconcile_object_state_info{state="progressing"}, "child_kind", "Pod", "", "")
          ) or (
            rate(reconcile_object_child_changes_total{action="created"}[15m]) > 0
            unless ignoring (action) rate(reconcile_object_child_changes_total{action="deleted"}[15m]) > 0
          ) and on (cluster, group, kind, object_namespace, object_name, child_kind) ALERTS{alertname="OperatorChildThrashing", form="growth", alertstate="firing"},
          "namespace", "$1", "object_namespace", "(.+)"
        )
      )
    for: 45m
    labels:
      severity: warning
      form: growth
    annotations:
      summary: '{{ $labels.kind }} {{ with $labels.object_namespace }}{{ . }}/{{ end }}{{ $labels.object_name }} keeps gaining
        {{ $labels.child_kind }} children and loses none.'
      description: The operator does not recognise the children that it has made, or never cleans them up.
  - alert: OperatorObjectTooLarge
    expr: |
      max by (namespace, cluster, group, kind, object_namespace, object_name) (
        label_replace(
          (
            reconcile_object_size_bytes > 1048576
          ) or (
            last_over_time(reconcile_object_size_bytes[5m]) > 1048576 * 0.9
          ) and on (cluster, group, kind, object_namespace, object_name) ALERTS{alertname="OperatorObjectTooLarge", alertstate="firing"},
          "namespace", "$1", "object_namespace", "(.+)"
        )
      )
    for: 2m
    labels:
      severity: warning
    annotations:
      summary: '{{ $labels.kind }} {{ with $labels.object_namespace }}{{ . }}/{{ end }}{{ $labels.object_name }} is close
        to etcd''s size limit.'
      description: It takes {{ $value | humanize1024 }}B. At 1.5 MiB etcd by default refuses every write, also those that
        would report the trouble.
  - alert: ReconcileExporterBlind
    expr: |
      max by (namespace, cluster, group, kind) (
        (
          reconcile_exporter_watch_up == 0
          unless on (cluster, group, kind) reconcile_exporter_watch_up == 1
        ) or (
          last_over_time(reconcile_exporter_watch_up[5m]) == 0
          unless on (cluster, group, kind) reconcile_exporter_watch_up == 1
        ) and on (cluster, group, kind) ALERTS{alertname="ReconcileExporterBlind", alertstate="firing"}
      )
    for: 15m
    labels:
      severity: warning
    annotations:
      summary: reconcile-exporter cannot watch {{ $labels.kind }}{{ with $labels.group }}.{{ . }}{{ end }}.
      description: Nothing that depends on this kind can fire. reconcile_exporter_watch_errors_total and the exporter's log
        give the reason.
  - alert: ReconcileExporterDown
    expr: |
      max by (namespace, cluster) (
        (last_over_time(reconcile_exporter_build_info[1d]) or up{job=~".*reconcile-exporter.*"})
        unless on (cluster) reconcile_exporter_build_info
        or
        absent(last_over_time(reconcile_exporter_build_info[1d]) or up{job=~".*reconcile-exporter.*"})
      )
    for: 10m
    labels:
      severity: warning
    annotations:
      summary: No reconcile-exporter can be scraped.
      description: No alert about an operator can fire until one is back.
