rule_files: [../rules.yaml]
evaluation_interval: 1m
tests:
  - name: conflicts by kind, and denials in all
    interval: 1m
    input_series:
      - series: apiserver_request_total{group="example.com", resource="databases", verb="PUT", code="409", instance="a"}
        values: 0+60x10
      - series: apiserver_request_total{group="example.com", resource="databases", verb="APPLY", code="409", instance="b"}
        values: 0+60x10
      - series: apiserver_request_total{group="example.com", resource="databases", verb="POST", code="409"}
        values: 0+60x10
      - series: reconcile_exporter_watched_objects{group="example.com", kind="Database", resource="databases", instance="x"}
        values: 7+0x10
      - series: reconcile_exporter_watched_objects{group="example.com", kind="Database", resource="databases", instance="y"}
        values: 7+0x10
      - series: authorization_attempts_total{result="no-opinion"}
        values: 0+240x10
      - series: authorization_attempts_total{result="allowed"}
        values: 0+6000x10
    promql_expr_test:
      - expr: kind:reconcile_conflicts:rate
        eval_time: 10m
        exp_samples:
          - labels: kind:reconcile_conflicts:rate{group="example.com", kind="Database", resource="databases"}
            value: 2
      - expr: cluster:authorization_denials:rate
        eval_time: 10m
        exp_samples:
          - labels: cluster:authorization_denials:rate
            value: 4

  - name: an operator's own count of reconciles has the labels of the estimate
    interval: 1m
    input_series:
      - series: controller_runtime_reconcile_total{namespace="db", job="j", pod="db-operator-7d9f8b6c5d-x2x4z", result="success"}
        values: 0+120x10
      - series: controller_runtime_reconcile_total{namespace="db", job="j", pod="db-operator-0", result="success"}
        values: 0+120x10
      - series: reconcile_passes_total{group="example.com", kind="Database", instance="x"}
        values: 0+60x10
      - series: reconcile_passes_total{group="example.com", kind="Database", instance="y"}
        values: 0+60x10
      - series: reconcile_operator_info{group="example.com", kind="Database", operator_namespace="db", operator="db-operator", instance="x"}
        values: 1+0x10
      - series: reconcile_operator_info{group="example.com", kind="Database", operator_namespace="db", operator="db-operator", instance="y"}
        values: 1+0x10
    promql_expr_test:
      - expr: operator:reconcile_passes:rate / ignoring (result) operator:controller_runtime_reconciles:rate
        eval_time: 10m
        exp_samples:
          - labels: '{operator_namespace="db", operator="db-operator"}'
            value: 0.25
