rule_files: [../rules.yaml]
evaluation_interval: 1m
tests:
  - name: an object keeps relapsing
    interval: 1m
    input_series:
      - series: >-
          reconcile_object_recent_relapses{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders"}
        values: 5+0x240
    alert_rule_test:
      - eval_time: 29m
        alertname: OperatorFlapping
      - eval_time: 30m
        alertname: OperatorFlapping
        exp_alerts:
          - exp_labels:
              severity: warning
              group: example.com
              kind: Database
              object_namespace: shop
              object_name: orders
              namespace: shop
            exp_annotations:
              summary: Database shop/orders keeps breaking and recovering, with no edit.
              description: It has relapsed at least 5 times within an hour, so it may look fine just now.
              dashboard_url: http://localhost:3000/d/reconcile-exporter-object?var-group=example.com&var-kind=Database&var-object_namespace=shop&var-object_name=orders
              runbook_url: http://localhost:9741/runbooks/OperatorFlapping.md
              page_url: http://localhost:9741/objects/example.com/Database/shop/orders
              command: reconcile-exporter why Database.example.com/orders -n shop

  - name: five objects of a kind are one alert
    interval: 1m
    input_series:
      - series: >-
          reconcile_object_recent_relapses{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="a"}
        values: 5+0x240
      - series: >-
          reconcile_object_recent_relapses{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="b"}
        values: 5+0x240
      - series: >-
          reconcile_object_recent_relapses{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="c"}
        values: 5+0x240
      - series: >-
          reconcile_object_recent_relapses{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="d"}
        values: 5+0x240
      - series: >-
          reconcile_object_recent_relapses{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="e"}
        values: 5+0x240
    alert_rule_test:
      - eval_time: 29m
        alertname: OperatorFlapping
      - eval_time: 30m
        alertname: OperatorFlapping
        exp_alerts:
          - exp_labels:
              severity: warning
              form: kind
              namespace: monitoring
              group: example.com
              kind: Database
            exp_annotations:
              summary: Many objects of Database.example.com keep breaking and recovering, with no edit.
              description: The fault is probably the operator's, or in something that the operator depends on.
                reconcile_object_recent_relapses names them, and their own alerts give way to this one.
              dashboard_url: http://localhost:3000/d/reconcile-exporter-operator?var-group=example.com&var-kind=Database
              runbook_url: http://localhost:9741/runbooks/OperatorFlapping.md
              page_url: http://localhost:9741/?kind=Database.example.com
              command: ""

  - name: a few relapses, or one burst of many, fire nothing
    interval: 1m
    input_series:
      - series: >-
          reconcile_object_recent_relapses{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders"}
        values: 4+0x240
      - series: >-
          reconcile_object_recent_relapses{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="drained"}
        values: 9+0x25 stale
    promql_expr_test:
      - expr: sum(count_over_time(ALERTS{alertname="OperatorFlapping", alertstate="firing"}[3h]))
        eval_time: 120m
        exp_samples: []
