rule_files: [../rules.yaml]
evaluation_interval: 1m
tests:
  - name: an object keeps growing
    interval: 1m
    input_series:
      - series: >-
          reconcile_object_size_bytes{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders"}
        values: 1040000+1000x240
      - series: >-
          reconcile_operator_info{namespace="monitoring", group="example.com", kind="Database",
          operator_namespace="db-system", operator="db-operator"}
        values: 1+0x240
    alert_rule_test:
      - eval_time: 10m
        alertname: OperatorObjectTooLarge
      - eval_time: 11m
        alertname: OperatorObjectTooLarge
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
              summary: 'Database shop/orders is close to etcd''s size limit. Operator: db-system/db-operator.'
              description: At 1.5 MiB etcd by default refuses every write to it, also those that would report the trouble.
              dashboard_url: http://localhost:3000/d/reconcile-exporter-object?var-group=example.com&var-kind=Database&var-object_namespace=shop&var-object_name=orders
              runbook_url: http://localhost:9741/runbooks/OperatorObjectTooLarge.md
              page_url: http://localhost:9741/objects/example.com/Database/shop/orders
              command: reconcile-exporter why Database.example.com/orders -n shop

  - name: a large object below the threshold fires nothing
    interval: 1m
    input_series:
      - series: >-
          reconcile_object_size_bytes{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders"}
        values: 900000+0x240
    promql_expr_test:
      - expr: sum(count_over_time(ALERTS{alertname="OperatorObjectTooLarge", alertstate="firing"}[3h]))
        eval_time: 120m
        exp_samples: []
