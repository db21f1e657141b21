rule_files: [../rules.yaml]
evaluation_interval: 1m
tests:
  - name: a rollout never ends
    interval: 1m
    input_series:
      - series: >-
          reconcile_object_rollout_age_seconds{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders"}
        values: 0+60x240
      - series: >-
          reconcile_operator_info{namespace="monitoring", group="example.com", kind="Database",
          operator_namespace="db-system", operator="db-operator"}
        values: 1+0x240
    alert_rule_test:
      - eval_time: 62m
        alertname: OperatorRolloutStuck
      - eval_time: 63m
        alertname: OperatorRolloutStuck
        exp_alerts:
          - exp_labels:
              severity: warning
              group: example.com
              kind: Database
              object_namespace: shop
              object_name: orders
              operator_namespace: db-system
              operator: db-operator
              namespace: shop
            exp_annotations:
              summary: 'Database shop/orders has not converged for over 1h. Operator: db-system/db-operator.'
              description: It has been progressing or failing all that time. reconcile_object_state_info names the condition
                or rule that says so.
              runbook_url: http://localhost:9741/runbooks/OperatorRolloutStuck.md

  - name: an unanswered edit is one alert, not two
    interval: 1m
    input_series:
      - series: >-
          reconcile_object_rollout_age_seconds{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders"}
        values: 0+60x240
      - series: >-
          reconcile_object_pending_seconds{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders", evidence="generation"}
        values: 0+60x240
    promql_expr_test:
      - expr: sum(count_over_time(ALERTS{alertname="OperatorRolloutStuck", alertstate="firing"}[3h]))
        eval_time: 120m
        exp_samples: []

  - name: one slow rollout after another fires nothing
    interval: 1m
    input_series:
      - series: >-
          reconcile_object_rollout_age_seconds{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders"}
        values: 0+60x50 stale 0+60x50 stale
    promql_expr_test:
      - expr: sum(count_over_time(ALERTS{alertname="OperatorRolloutStuck", alertstate="firing"}[3h]))
        eval_time: 120m
        exp_samples: []
