rule_files: [../rules.yaml]
evaluation_interval: 1m
tests:
  - name: all healthy objects of a kind break
    interval: 1m
    input_series:
      - series: >-
          reconcile_regressed_objects{namespace="monitoring", group="example.com", kind="Database"}
        values: 45+0x240
      - series: >-
          reconcile_regressed_together_objects{namespace="monitoring", group="example.com", kind="Database"}
        values: 45+0x240
      - series: >-
          reconcile_objects{namespace="monitoring", group="example.com", kind="Database", state="converged"}
        values: 0+0x240
      - series: >-
          reconcile_operator_info{namespace="monitoring", group="example.com", kind="Database",
          operator_namespace="db-system", operator="db-operator"}
        values: 1+0x240
      - series: reconcile_operator_updated_timestamp_seconds{operator_namespace="db-system", operator="db-operator"}
        values: -300+0x240
    alert_rule_test:
      - eval_time: 59m
        alertname: OperatorKindRegressed
      - eval_time: 60m
        alertname: OperatorKindRegressed
        exp_alerts:
          - exp_labels:
              severity: warning
              group: example.com
              kind: Database
              operator_namespace: db-system
              operator: db-operator
              namespace: db-system
            exp_annotations:
              summary: >-
                Many objects of Database.example.com that had converged have been broken for over 1h, with no edit.
                Operator: db-system/db-operator.
              description: >-
                The fault is the operator's, or in something that the operator depends on. reconcile_regressed_objects
                counts them, and their own alerts give way to this one. The operator was rolled out shortly before this
                began.
              dashboard_url: http://localhost:3000/d/reconcile-exporter-operator?var-group=example.com&var-kind=Database
              runbook_url: http://localhost:9741/runbooks/OperatorKindRegressed.md
              page_url: http://localhost:9741/?kind=Database.example.com
              command: reconcile-exporter why deployment/db-operator -n db-system

  - name: a few among very many fire nothing
    interval: 1m
    input_series:
      - series: >-
          reconcile_regressed_objects{namespace="monitoring", group="example.com", kind="Database"}
        values: 9+0x240
      - series: >-
          reconcile_regressed_together_objects{namespace="monitoring", group="example.com", kind="Database"}
        values: 9+0x240
      - series: >-
          reconcile_objects{namespace="monitoring", group="example.com", kind="Database", state="converged"}
        values: 500+0x240
    promql_expr_test:
      - expr: sum(count_over_time(ALERTS{alertname="OperatorKindRegressed", alertstate="firing"}[3h]))
        eval_time: 120m
        exp_samples: []

  - name: failures that piled up one by one fire nothing
    interval: 1m
    input_series:
      - series: >-
          reconcile_regressed_objects{namespace="monitoring", group="example.com", kind="Database"}
        values: 45+0x240
      - series: >-
          reconcile_regressed_together_objects{namespace="monitoring", group="example.com", kind="Database"}
        values: 2+0x240
      - series: >-
          reconcile_objects{namespace="monitoring", group="example.com", kind="Database", state="converged"}
        values: 0+0x240
    promql_expr_test:
      - expr: sum(count_over_time(ALERTS{alertname="OperatorKindRegressed", alertstate="firing"}[3h]))
        eval_time: 120m
        exp_samples: []

  - name: an upgrade that rolls every object in fifty minutes fires nothing
    interval: 1m
    input_series:
      - series: >-
          reconcile_regressed_objects{namespace="monitoring", group="example.com", kind="Database"}
        values: 45+0x50 0+0x190
    promql_expr_test:
      - expr: sum(count_over_time(ALERTS{alertname="OperatorKindRegressed", alertstate="firing"}[3h]))
        eval_time: 120m
        exp_samples: []

  - name: it outlasts a restart that forgets the regression, and ends when the objects recover
    interval: 1m
    input_series:
      - series: >-
          reconcile_regressed_objects{namespace="monitoring", group="example.com", kind="Database"}
        values: 45+0x70 0+0x170
      - series: >-
          reconcile_regressed_together_objects{namespace="monitoring", group="example.com", kind="Database"}
        values: 45+0x70 stale
      - series: >-
          reconcile_objects{namespace="monitoring", group="example.com", kind="Database", state="failing"}
        values: 70+0x120 25+0x120
    promql_expr_test:
      - expr: count(ALERTS{alertname="OperatorKindRegressed", alertstate="firing"})
        eval_time: 120m
        exp_samples:
          - labels: '{}'
            value: 1
      - expr: count(ALERTS{alertname="OperatorKindRegressed", alertstate="firing"})
        eval_time: 130m
        exp_samples: []

  - name: it ends a day later where the objects recover too slowly for their number to show it
    interval: 1m
    input_series:
      - series: >-
          reconcile_regressed_objects{namespace="monitoring", group="example.com", kind="Database"}
        values: 5+0x70 4+0x1500
      - series: >-
          reconcile_regressed_together_objects{namespace="monitoring", group="example.com", kind="Database"}
        values: 5+0x70 4+0x1500
      - series: >-
          reconcile_objects{namespace="monitoring", group="example.com", kind="Database", state="failing"}
        values: 5+0x70 4+0x1500
    promql_expr_test:
      - expr: count(ALERTS{alertname="OperatorKindRegressed", alertstate="firing"})
        eval_time: 1500m
        exp_samples:
          - labels: '{}'
            value: 1
      - expr: count(ALERTS{alertname="OperatorKindRegressed", alertstate="firing"})
        eval_time: 1520m
        exp_samples: []
