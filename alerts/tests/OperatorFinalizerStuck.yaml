rule_files: [../rules.yaml]
evaluation_interval: 1m
tests:
  - name: a finalizer stays
    interval: 1m
    input_series:
      - series: >-
          reconcile_object_terminating_seconds{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders"}
        values: 0+60x240
      - series: >-
          reconcile_operator_info{namespace="monitoring", group="example.com", kind="Database",
          operator_namespace="db-system", operator="db-operator"}
        values: 1+0x240
    alert_rule_test:
      - eval_time: 62m
        alertname: OperatorFinalizerStuck
      - eval_time: 63m
        alertname: OperatorFinalizerStuck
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
              summary: 'Database shop/orders has been terminating for over 1h. Operator: db-system/db-operator.'
              description: A finalizer holds back its deletion, and that of its namespace.
              dashboard_url: http://localhost:3000/d/reconcile-exporter-object?var-group=example.com&var-kind=Database&var-object_namespace=shop&var-object_name=orders
              runbook_url: http://localhost:9741/runbooks/OperatorFinalizerStuck.md
              page_url: http://localhost:9741/objects/example.com/Database/shop/orders
              command: reconcile-exporter why Database.example.com/orders -n shop

  - name: an odd name is quoted for a shell and escaped for a URL
    interval: 1m
    input_series:
      - series: >-
          reconcile_object_terminating_seconds{namespace="monitoring", group="", kind="Odd",
          object_namespace="", object_name="a'; $(b) +?#"}
        values: 0+60x240
    alert_rule_test:
      - eval_time: 63m
        alertname: OperatorFinalizerStuck
        exp_alerts:
          - exp_labels:
              severity: warning
              kind: Odd
              object_name: "a'; $(b) +?#"
              namespace: monitoring
            exp_annotations:
              summary: "Odd a'; $(b) +?# has been terminating for over 1h."
              description: A finalizer holds back its deletion, and that of its namespace.
              dashboard_url: http://localhost:3000/d/reconcile-exporter-object?var-group=&var-kind=Odd&var-object_namespace=&var-object_name=a%27%3B+%24%28b%29+%2B%3F%23
              runbook_url: http://localhost:9741/runbooks/OperatorFinalizerStuck.md
              page_url: http://localhost:9741/objects/_/Odd/_/a%27%3B%20%24%28b%29%20%2B%3F%23
              command: |-
                reconcile-exporter why Odd/'a'\''; $(b) +?#'

  - name: a long drain fires nothing
    interval: 1m
    input_series:
      - series: >-
          reconcile_object_terminating_seconds{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders"}
        values: 0+60x55 stale
    promql_expr_test:
      - expr: sum(count_over_time(ALERTS{alertname="OperatorFinalizerStuck", alertstate="firing"}[3h]))
        eval_time: 120m
        exp_samples: []
