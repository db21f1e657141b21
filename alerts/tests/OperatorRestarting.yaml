rule_files: [../rules.yaml]
evaluation_interval: 1m
tests:
  - name: restarts for any reason add up
    interval: 1m
    input_series:
      - series: >-
          reconcile_operator_restarts_total{namespace="monitoring", operator_namespace="db-system",
          operator="db-operator", reason="Error"}
        values: 0+1x240
      - series: >-
          reconcile_operator_restarts_total{namespace="monitoring", operator_namespace="db-system",
          operator="db-operator", reason="OOMKilled"}
        values: 0+1x240
    alert_rule_test:
      - eval_time: 3m
        alertname: OperatorRestarting
      - eval_time: 4m
        alertname: OperatorRestarting
        exp_alerts:
          - exp_labels:
              severity: warning
              operator_namespace: db-system
              operator: db-operator
              namespace: db-system
            exp_annotations:
              summary: The operator db-system/db-operator keeps restarting.
              description: Its containers restarted 3 times or more in 30m. reconcile_operator_restarts_total has the
                reason.
              dashboard_url: http://localhost:3000/d/reconcile-exporter-operator?var-operator_namespace=db-system&var-operator=db-operator
              runbook_url: http://localhost:9741/runbooks/OperatorRestarting.md
              page_url: http://localhost:9741/?operator=db-system/db-operator
              command: reconcile-exporter why deployment/db-operator -n db-system

  - name: two restarts, as in an upgrade of the control plane, fire nothing
    interval: 1m
    input_series:
      - series: >-
          reconcile_operator_restarts_total{namespace="monitoring", operator_namespace="db-system",
          operator="db-operator", reason="Error"}
        values: 0+0x40 1 2+0x200
    promql_expr_test:
      - expr: sum(count_over_time(ALERTS{alertname="OperatorRestarting", alertstate="firing"}[3h]))
        eval_time: 120m
        exp_samples: []

  - name: a reboot restarts all containers at once, unlike a crash loop of unknown cause
    interval: 1m
    input_series:
      - series: reconcile_operator_restarts_total{operator_namespace="a", operator="rebooted", reason="unknown"}
        values: 0+0x10 1 4+0x30
      - series: reconcile_operator_restarts_total{operator_namespace="a", operator="crashing", reason="unknown"}
        values: 0+1x40
    promql_expr_test:
      - expr: group by (operator) (ALERTS{alertname="OperatorRestarting"})
        eval_time: 20m
        exp_samples:
          - {labels: '{operator="crashing"}', value: 1}
