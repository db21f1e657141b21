rule_files: [../rules.yaml]
evaluation_interval: 1m
tests:
  - name: no pod is ready
    interval: 1m
    input_series:
      - series: >-
          reconcile_operator_pods{namespace="monitoring", operator_namespace="db-system", operator="db-operator",
          ready="true"}
        values: 0+0x240
      - series: >-
          reconcile_operator_desired_pods{namespace="monitoring", operator_namespace="db-system",
          operator="db-operator"}
        values: 1+0x240
    alert_rule_test:
      - eval_time: 9m
        alertname: OperatorDown
      - eval_time: 10m
        alertname: OperatorDown
        exp_alerts:
          - exp_labels:
              severity: critical
              operator_namespace: db-system
              operator: db-operator
              namespace: db-system
            exp_annotations:
              summary: The operator db-system/db-operator has had no ready pod for 10m.
              description: None of its custom resources is being reconciled, and its admission webhooks may be refusing
                writes.
              dashboard_url: http://localhost:3000/d/reconcile-exporter-operator?var-operator_namespace=db-system&var-operator=db-operator
              runbook_url: http://localhost:9741/runbooks/OperatorDown.md
              page_url: http://localhost:9741/?operator=db-system/db-operator
              command: reconcile-exporter why deployment/db-operator -n db-system

  - name: a deleted operator has no desired pods, and is down unless it is soon replaced
    interval: 1m
    input_series:
      - series: reconcile_operator_pods{operator_namespace="db-system", operator="pruned", ready="true"}
        values: 1+0x4 0+0x60
      - series: reconcile_operator_desired_pods{operator_namespace="db-system", operator="pruned"}
        values: 1+0x4 stale
      - series: reconcile_operator_pods{operator_namespace="db-system", operator="renamed", ready="true"}
        values: 1+0x4 0+0x2 stale
      - series: reconcile_operator_desired_pods{operator_namespace="db-system", operator="renamed"}
        values: 1+0x4 stale
    promql_expr_test:
      - expr: group by (operator) (last_over_time(ALERTS{alertname="OperatorDown", alertstate="firing"}[1h]))
        eval_time: 30m
        exp_samples:
          - {labels: '{operator="pruned"}', value: 1}

  - name: scaling to zero is maintenance
    interval: 1m
    input_series:
      - series: >-
          reconcile_operator_pods{namespace="monitoring", operator_namespace="db-system", operator="db-operator",
          ready="true"}
        values: 0+0x240
      - series: >-
          reconcile_operator_desired_pods{namespace="monitoring", operator_namespace="db-system",
          operator="db-operator"}
        values: 0+0x240
      - series: >-
          reconcile_operator_info{namespace="monitoring", group="example.com", kind="Database",
          operator_namespace="db-system", operator="db-operator"}
        values: 1+0x240
      - series: reconcile_watch_lag_seconds{namespace="monitoring", group="example.com", kind="Database"}
        values: 0+0x240
    promql_expr_test:
      - expr: sum(count_over_time(ALERTS{alertname="OperatorDown", alertstate="firing"}[3h]))
        eval_time: 120m
        exp_samples: []

  - name: until a change waits for it
    interval: 1m
    input_series:
      - series: >-
          reconcile_operator_pods{namespace="monitoring", operator_namespace="db-system", operator="db-operator",
          ready="true"}
        values: 0+0x240
      - series: >-
          reconcile_operator_desired_pods{namespace="monitoring", operator_namespace="db-system",
          operator="db-operator"}
        values: 0+0x240
      - series: >-
          reconcile_operator_info{namespace="monitoring", group="example.com", kind="Database",
          operator_namespace="db-system", operator="db-operator"}
        values: 1+0x240
      - series: reconcile_watch_lag_seconds{namespace="monitoring", group="example.com", kind="Database"}
        values: 0+0x100 60+60x100
    promql_expr_test:
      - expr: sum(count_over_time(ALERTS{alertname="OperatorDown", alertstate="firing"}[3h]))
        eval_time: 120m
        exp_samples:
          - value: 10

  - name: after a recovery it outlasts the alerts that it holds back
    interval: 1m
    input_series:
      - series: reconcile_operator_pods{operator_namespace="db-system", operator="db-operator", ready="true"}
        values: 0+0x29 1+0x60
      - series: reconcile_object_pending_seconds{kind="Database", object_name="orders", evidence="generation"}
        values: 0+60x31 stale
    promql_expr_test:
      - expr: group by (alertname) (last_over_time(ALERTS{alertstate="firing"}[10m]) unless ALERTS)
        eval_time: 38m
        exp_samples:
          - {labels: '{alertname="OperatorUnresponsive"}', value: 1}
      - expr: ALERTS{alertname="OperatorDown"}
        eval_time: 41m
        exp_samples: []
