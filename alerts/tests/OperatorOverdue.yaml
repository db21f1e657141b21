rule_files: [../rules.yaml]
evaluation_interval: 1m
tests:
  - name: one schedule stops among many
    interval: 1m
    input_series:
      - series: >-
          reconcile_object_overdue_seconds{namespace="monitoring", group="example.com", kind="Backup",
          object_namespace="shop", object_name="orders", field="status.nextRun", evidence="deadline"}
        values: 0+60x120
      - series: reconcile_overdue_seconds{namespace="monitoring", group="example.com", kind="Backup"}
        values: 0+60x120
      - series: reconcile_late_objects{namespace="monitoring", group="example.com", kind="Backup"}
        values: 3+0x120
      - series: reconcile_timed_objects{namespace="monitoring", group="example.com", kind="Backup"}
        values: 6+0x120
    alert_rule_test:
      - eval_time: 32m
        alertname: OperatorOverdue
      - eval_time: 33m
        alertname: OperatorOverdue
        exp_alerts:
          - exp_labels:
              severity: warning
              form: object
              group: example.com
              kind: Backup
              object_namespace: shop
              object_name: orders
              namespace: shop
              field: status.nextRun
              evidence: deadline
            exp_annotations:
              summary: Timed work on Backup shop/orders is overdue by more than 30m.
              description: Its status.nextRun shows missed work, although it is not paused and reports no fault.
              dashboard_url: http://localhost:3000/d/reconcile-exporter-object?var-group=example.com&var-kind=Backup&var-object_namespace=shop&var-object_name=orders
              runbook_url: http://localhost:9741/runbooks/OperatorOverdue.md
              page_url: http://localhost:9741/objects/example.com/Backup/shop/orders
              command: reconcile-exporter why Backup.example.com/orders -n shop

  - name: most of a kind stops, and its objects give way
    interval: 1m
    input_series:
      - series: >-
          reconcile_object_overdue_seconds{namespace="monitoring", group="example.com", kind="App",
          object_namespace="shop", object_name="cart", field="status.reconciledAt", evidence="heartbeat"}
        values: 0+60x120
      - series: reconcile_overdue_seconds{namespace="monitoring", group="example.com", kind="App"}
        values: 0+60x120
      - series: reconcile_late_objects{namespace="monitoring", group="example.com", kind="App"}
        values: 4+0x120
      - series: reconcile_timed_objects{namespace="monitoring", group="example.com", kind="App"}
        values: 6+0x120
      - series: >-
          reconcile_operator_info{namespace="monitoring", group="example.com", kind="App",
          operator_namespace="cd", operator="app-controller"}
        values: 1+0x120
    alert_rule_test:
      - eval_time: 32m
        alertname: OperatorOverdue
      - eval_time: 33m
        alertname: OperatorOverdue
        exp_alerts:
          - exp_labels:
              severity: warning
              form: kind
              group: example.com
              kind: App
              operator_namespace: cd
              operator: app-controller
              namespace: cd
            exp_annotations:
              summary: "Timed work has stopped on most objects of App.example.com. Operator: cd/app-controller."
              description: >-
                Their status looks fine, but it is no longer kept up. The operator's timer or work queue may be stuck.
                reconcile_object_overdue_seconds names objects and the field that shows it.
              dashboard_url: http://localhost:3000/d/reconcile-exporter-operator?var-group=example.com&var-kind=App
              runbook_url: http://localhost:9741/runbooks/OperatorOverdue.md
              page_url: http://localhost:9741/?kind=App.example.com
              command: reconcile-exporter why deployment/app-controller -n cd

  - name: work that is done twenty minutes late fires nothing
    interval: 1m
    input_series:
      - series: >-
          reconcile_object_overdue_seconds{namespace="monitoring", group="example.com", kind="Backup",
          object_namespace="shop", object_name="orders", field="status.nextRun", evidence="deadline"}
        values: 0+60x20 stale _x38 0+60x20 stale
    promql_expr_test:
      - expr: sum(count_over_time(ALERTS{alertname="OperatorOverdue"}[3h]))
        eval_time: 120m
        exp_samples: []

  - name: both forms give way to an operator that is down
    interval: 1m
    input_series:
      - series: >-
          reconcile_object_overdue_seconds{group="example.com", kind="App", object_namespace="shop",
          object_name="cart", field="status.reconciledAt", evidence="heartbeat"}
        values: 0+60x120
      - series: reconcile_overdue_seconds{group="example.com", kind="App"}
        values: 0+60x120
      - series: reconcile_late_objects{group="example.com", kind="App"}
        values: 6+0x120
      - series: reconcile_timed_objects{group="example.com", kind="App"}
        values: 6+0x120
      - series: reconcile_operator_info{group="example.com", kind="App", operator_namespace="cd", operator="app"}
        values: 1+0x120
      - series: reconcile_operator_pods{operator_namespace="cd", operator="app", ready="true"}
        values: 0+0x120
    promql_expr_test:
      - expr: group by (alertname) (count_over_time(ALERTS{alertname=~"OperatorOverdue|OperatorDown"}[3h]))
        eval_time: 120m
        exp_samples:
          - labels: '{alertname="OperatorDown"}'
            value: 1
