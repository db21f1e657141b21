rule_files: [../rules.yaml]
evaluation_interval: 1m
tests:
  - name: nobody takes the Lease over
    interval: 1m
    input_series:
      - series: >-
          reconcile_operator_lease_renewed_timestamp_seconds{namespace="monitoring", operator_namespace="db-system",
          operator="db-operator", lease="db-lock"}
        values: 0+0x240
      - series: >-
          reconcile_operator_pods{namespace="monitoring", operator_namespace="db-system", operator="db-operator",
          ready="true"}
        values: 1+0x240
    alert_rule_test:
      - eval_time: 7m
        alertname: OperatorLeaderLost
      - eval_time: 8m
        alertname: OperatorLeaderLost
        exp_alerts:
          - exp_labels:
              severity: warning
              operator_namespace: db-system
              operator: db-operator
              lease: db-lock
              namespace: db-system
            exp_annotations:
              summary: The operator db-system/db-operator has ready pods and no leader.
              description: Its Lease db-lock has not been renewed for over 5m, and nobody has taken it over.
              dashboard_url: http://localhost:3000/d/reconcile-exporter-operator?var-operator_namespace=db-system&var-operator=db-operator
              runbook_url: http://localhost:9741/runbooks/OperatorLeaderLost.md
              page_url: http://localhost:9741/?operator=db-system/db-operator
              command: reconcile-exporter why deployment/db-operator -n db-system

  - name: a renewed Lease fires nothing
    interval: 1m
    input_series:
      - series: >-
          reconcile_operator_lease_renewed_timestamp_seconds{namespace="monitoring", operator_namespace="db-system",
          operator="db-operator", lease="db-lock"}
        values: 0+60x240
      - series: >-
          reconcile_operator_pods{namespace="monitoring", operator_namespace="db-system", operator="db-operator",
          ready="true"}
        values: 1+0x240
    promql_expr_test:
      - expr: sum(count_over_time(ALERTS{alertname="OperatorLeaderLost", alertstate="firing"}[3h]))
        eval_time: 120m
        exp_samples: []

  - name: an operator that is down is one alert, not two
    interval: 1m
    input_series:
      - series: >-
          reconcile_operator_lease_renewed_timestamp_seconds{namespace="monitoring", operator_namespace="db-system",
          operator="db-operator", lease="db-lock"}
        values: 0+0x240
      - series: >-
          reconcile_operator_pods{namespace="monitoring", operator_namespace="db-system", operator="db-operator",
          ready="true"}
        values: 0+0x240
    promql_expr_test:
      - expr: sum(count_over_time(ALERTS{alertname="OperatorLeaderLost", alertstate="firing"}[3h]))
        eval_time: 120m
        exp_samples: []

  - name: a dead Pod holds the lock
    interval: 1m
    input_series:
      - series: >-
          reconcile_operator_lock_abandoned_seconds{namespace="monitoring", operator_namespace="db-system",
          operator="db-operator", lock="db-lock"}
        values: 0+60x240
      - series: >-
          reconcile_operator_pods{namespace="monitoring", operator_namespace="db-system", operator="db-operator",
          ready="true"}
        values: 1+0x240
    alert_rule_test:
      - eval_time: 7m
        alertname: OperatorLeaderLost
      - eval_time: 8m
        alertname: OperatorLeaderLost
        exp_alerts:
          - exp_labels:
              severity: warning
              form: lock
              operator_namespace: db-system
              operator: db-operator
              lock: db-lock
              namespace: db-system
            exp_annotations:
              summary: The operator db-system/db-operator has ready pods and no leader.
              description: A dead Pod has held its lock, the ConfigMap db-lock, for over 5m. Deleting that Pod frees it.
              dashboard_url: http://localhost:3000/d/reconcile-exporter-operator?var-operator_namespace=db-system&var-operator=db-operator
              runbook_url: http://localhost:9741/runbooks/OperatorLeaderLost.md
              page_url: http://localhost:9741/?operator=db-system/db-operator
              command: reconcile-exporter why deployment/db-operator -n db-system

  - name: a dead lock leaves a waiting change to its own alert
    interval: 1m
    input_series:
      - series: >-
          reconcile_operator_lock_abandoned_seconds{namespace="monitoring", operator_namespace="db-system",
          operator="db-operator", lock="db-lock"}
        values: 0+60x240
      - series: >-
          reconcile_operator_pods{namespace="monitoring", operator_namespace="db-system", operator="db-operator",
          ready="true"}
        values: 1+0x240
      - series: >-
          reconcile_operator_info{namespace="monitoring", operator_namespace="db-system", operator="db-operator",
          group="db.example.com", kind="Database"}
        values: 1+0x240
      - series: reconcile_watch_lag_seconds{namespace="monitoring", group="db.example.com", kind="Database"}
        values: 0+60x240
    promql_expr_test:
      - expr: sum(count_over_time(ALERTS{alertname="OperatorLeaderLost", alertstate="firing"}[3h]))
        eval_time: 120m
        exp_samples: []
