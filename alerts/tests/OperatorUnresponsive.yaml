rule_files: [../rules.yaml]
evaluation_interval: 1m
tests:
  - name: an edit goes unanswered
    interval: 1m
    input_series:
      - series: >-
          reconcile_object_pending_seconds{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders", evidence="generation"}
        values: 0+60x240
      - series: >-
          reconcile_operator_info{namespace="monitoring", group="example.com", kind="Database",
          operator_namespace="db-system", operator="db-operator"}
        values: 1+0x240
    alert_rule_test:
      - eval_time: 12m
        alertname: OperatorUnresponsive
      - eval_time: 13m
        alertname: OperatorUnresponsive
        exp_alerts:
          - exp_labels:
              severity: critical
              group: example.com
              kind: Database
              object_namespace: shop
              object_name: orders
              evidence: generation
              operator_namespace: db-system
              operator: db-operator
              namespace: shop
            exp_annotations:
              summary: 'A change to Database shop/orders has gone unanswered for over 10m. Operator: db-system/db-operator.'
              description: 'The operator has not reacted to a creation or a spec edit (evidence: generation). Its watch
                may be dead, or it may be stuck on an error, even if its pod is Ready.'
              dashboard_url: http://localhost:3000/d/reconcile-exporter-object?var-group=example.com&var-kind=Database&var-object_namespace=shop&var-object_name=orders
              runbook_url: http://localhost:9741/runbooks/OperatorUnresponsive.md
              page_url: http://localhost:9741/objects/example.com/Database/shop/orders
              command: reconcile-exporter why Database.example.com/orders -n shop

  - name: with no operator known and no namespace, it goes to the exporter's
    interval: 1m
    input_series:
      - series: >-
          reconcile_object_pending_seconds{namespace="monitoring", group="example.com", kind="Database",
          evidence="generation", object_name="orders"}
        values: 0+60x240
    alert_rule_test:
      - eval_time: 12m
        alertname: OperatorUnresponsive
      - eval_time: 13m
        alertname: OperatorUnresponsive
        exp_alerts:
          - exp_labels:
              severity: critical
              group: example.com
              kind: Database
              evidence: generation
              namespace: monitoring
              object_name: orders
            exp_annotations:
              summary: A change to Database orders has gone unanswered for over 10m.
              description: 'The operator has not reacted to a creation or a spec edit (evidence: generation). Its watch
                may be dead, or it may be stuck on an error, even if its pod is Ready.'
              dashboard_url: http://localhost:3000/d/reconcile-exporter-object?var-group=example.com&var-kind=Database&var-object_namespace=&var-object_name=orders
              runbook_url: http://localhost:9741/runbooks/OperatorUnresponsive.md
              page_url: http://localhost:9741/objects/example.com/Database/_/orders
              command: reconcile-exporter why Database.example.com/orders

  - name: an operator that reports progress is not unresponsive
    interval: 1m
    input_series:
      - series: >-
          reconcile_object_pending_seconds{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders", evidence="generation"}
        values: 0+60x240
      - series: >-
          reconcile_object_progress_age_seconds{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders"}
        values: 45+0x240
    promql_expr_test:
      - expr: sum(count_over_time(ALERTS{alertname="OperatorUnresponsive", alertstate="firing"}[3h]))
        eval_time: 120m
        exp_samples: []

  - name: an answer after eleven minutes fires nothing
    interval: 1m
    input_series:
      - series: >-
          reconcile_object_pending_seconds{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders", evidence="generation"}
        values: 0+60x11 stale
    promql_expr_test:
      - expr: sum(count_over_time(ALERTS{alertname="OperatorUnresponsive", alertstate="firing"}[3h]))
        eval_time: 120m
        exp_samples: []

  - name: it ends five minutes after the answer
    interval: 1m
    input_series:
      - series: >-
          reconcile_object_pending_seconds{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders", evidence="generation"}
        values: 0+60x19 stale
    promql_expr_test:
      - expr: sum(count_over_time(ALERTS{alertname="OperatorUnresponsive", alertstate="firing"}[3h]))
        eval_time: 120m
        exp_samples:
          - value: 12
