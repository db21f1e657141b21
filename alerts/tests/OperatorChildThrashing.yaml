rule_files: [../rules.yaml]
evaluation_interval: 1m
tests:
  - name: a child is remade every minute
    interval: 1m
    input_series:
      - series: >-
          reconcile_child_recreations_total{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders", target_kind="Deployment", target_namespace="shop",
          target_name="orders-db"}
        values: 0+1x240
      - series: >-
          reconcile_operator_info{namespace="monitoring", group="example.com", kind="Database",
          operator_namespace="db-system", operator="db-operator"}
        values: 1+0x240
    alert_rule_test:
      - eval_time: 47m
        alertname: OperatorChildThrashing
      - eval_time: 48m
        alertname: OperatorChildThrashing
        exp_alerts:
          - exp_labels:
              severity: warning
              form: recreation
              group: example.com
              kind: Database
              object_namespace: shop
              object_name: orders
              target_kind: Deployment
              target_namespace: shop
              target_name: orders-db
              child_kind: Deployment
              operator_namespace: db-system
              operator: db-operator
              namespace: shop
            exp_annotations:
              summary: 'Deployment shop/orders-db, a child of Database shop/orders, is deleted and made again without
                end. Operator: db-system/db-operator.'
              description: The operator replaces a child that it cannot update, or something else keeps deleting it.
              runbook_url: http://localhost:9741/runbooks/OperatorChildThrashing.md

  - name: children only ever grow in number
    interval: 1m
    input_series:
      - series: >-
          reconcile_object_child_changes_total{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders", child_kind="Deployment", action="created"}
        values: 0+5x240
      - series: >-
          reconcile_object_child_changes_total{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders", child_kind="Deployment", action="deleted"}
        values: 0+0x240
      - series: >-
          reconcile_operator_info{namespace="monitoring", group="example.com", kind="Database",
          operator_namespace="db-system", operator="db-operator"}
        values: 1+0x240
    alert_rule_test:
      - eval_time: 47m
        alertname: OperatorChildThrashing
      - eval_time: 48m
        alertname: OperatorChildThrashing
        exp_alerts:
          - exp_labels:
              severity: warning
              form: growth
              group: example.com
              kind: Database
              object_namespace: shop
              object_name: orders
              child_kind: Deployment
              operator_namespace: db-system
              operator: db-operator
              namespace: shop
            exp_annotations:
              summary: 'Database shop/orders keeps gaining Deployment children and loses none. Operator: db-system/db-operator.'
              description: The operator does not recognise the children that it has made, or never cleans them up.
              runbook_url: http://localhost:9741/runbooks/OperatorChildThrashing.md

  - name: children that come and go are healthy
    interval: 1m
    input_series:
      - series: >-
          reconcile_object_child_changes_total{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders", child_kind="Deployment", action="created"}
        values: 0+5x240
      - series: >-
          reconcile_object_child_changes_total{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders", child_kind="Deployment", action="deleted"}
        values: 0+4x240
    promql_expr_test:
      - expr: sum(count_over_time(ALERTS{alertname="OperatorChildThrashing", alertstate="firing"}[3h]))
        eval_time: 120m
        exp_samples: []

  - name: a twenty-minute scale-up fires nothing
    interval: 1m
    input_series:
      - series: >-
          reconcile_object_child_changes_total{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders", child_kind="Deployment", action="created"}
        values: 0+50x20 1000+0x200
    promql_expr_test:
      - expr: sum(count_over_time(ALERTS{alertname="OperatorChildThrashing", alertstate="firing"}[3h]))
        eval_time: 120m
        exp_samples: []
