rule_files: [../rules.yaml]
evaluation_interval: 1m
tests:
  - name: a child never comes back
    interval: 1m
    input_series:
      - series: >-
          reconcile_child_missing_seconds{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders", target_kind="Deployment", target_namespace="shop",
          target_name="orders-db"}
        values: 0+60x240
      - series: >-
          reconcile_operator_info{namespace="monitoring", group="example.com", kind="Database",
          operator_namespace="db-system", operator="db-operator"}
        values: 1+0x240
    alert_rule_test:
      - eval_time: 17m
        alertname: OperatorChildMissing
      - eval_time: 18m
        alertname: OperatorChildMissing
        exp_alerts:
          - exp_labels:
              severity: warning
              group: example.com
              kind: Database
              object_namespace: shop
              object_name: orders
              target_kind: Deployment
              target_namespace: shop
              target_name: orders-db
              operator_namespace: db-system
              operator: db-operator
              namespace: shop
            exp_annotations:
              summary: 'Deployment shop/orders-db, a child of Database shop/orders, has been gone for over 15m. Operator:
                db-system/db-operator.'
              description: Its owner still wants it, and the operator has not made it again.
              dashboard_url: http://localhost:3000/d/reconcile-exporter-object?var-group=example.com&var-kind=Database&var-object_namespace=shop&var-object_name=orders
              runbook_url: http://localhost:9741/runbooks/OperatorChildMissing.md
              page_url: http://localhost:9741/objects/example.com/Database/shop/orders
              command: reconcile-exporter why Database.example.com/orders -n shop

  - name: one that is back after a quarter of an hour fires nothing
    interval: 1m
    input_series:
      - series: >-
          reconcile_child_missing_seconds{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders", target_kind="Deployment", target_namespace="shop",
          target_name="orders-db"}
        values: 0+60x15 stale
    promql_expr_test:
      - expr: sum(count_over_time(ALERTS{alertname="OperatorChildMissing", alertstate="firing"}[3h]))
        eval_time: 120m
        exp_samples: []
