rule_files: [../rules.yaml]
evaluation_interval: 1m
tests:
  - name: a field is rewritten every second
    interval: 1m
    input_series:
      - series: >-
          reconcile_object_hot_field_info{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders", target_kind="Deployment", target_namespace="shop",
          target_name="orders-db", field="spec.template.metadata.annotations.restartedAt", manager="manager"}
        values: 1+0x240
      - series: >-
          reconcile_field_changes_total{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders", target_kind="Deployment", target_namespace="shop",
          target_name="orders-db", field="spec.template.metadata.annotations.restartedAt", manager="manager"}
        values: 0+60x240
      - series: >-
          reconcile_operator_info{namespace="monitoring", group="example.com", kind="Database",
          operator_namespace="db-system", operator="db-operator"}
        values: 1+0x240
    alert_rule_test:
      - eval_time: 17m
        alertname: OperatorHotLoop
      - eval_time: 18m
        alertname: OperatorHotLoop
        exp_alerts:
          - exp_labels:
              severity: warning
              form: object
              group: example.com
              kind: Database
              object_namespace: shop
              object_name: orders
              target_kind: Deployment
              target_namespace: shop
              target_name: orders-db
              field: spec.template.metadata.annotations.restartedAt
              manager: manager
              operator_namespace: db-system
              operator: db-operator
              namespace: shop
            exp_annotations:
              summary: 'manager rewrites spec.template.metadata.annotations.restartedAt of Deployment shop/orders-db
                without pause. Operator: db-system/db-operator.'
              description: Each write wakes the operator of Database shop/orders, which writes again. That loads the
                API server and etcd, and delays other objects.
              dashboard_url: http://localhost:3000/d/reconcile-exporter-object?var-group=example.com&var-kind=Database&var-object_namespace=shop&var-object_name=orders
              runbook_url: http://localhost:9741/runbooks/OperatorHotLoop.md
              page_url: http://localhost:9741/objects/example.com/Database/shop/orders
              command: reconcile-exporter why Database.example.com/orders -n shop

  - name: a fleet that loops is one alert for its kind
    interval: 1m
    input_series:
      - series: reconcile_wasted_writes_total{namespace="monitoring", group="example.com", kind="Database"}
        values: 0+1200x240
      - series: reconcile_looping_objects{namespace="monitoring", group="example.com", kind="Database"}
        values: 300+0x240
      - series: >-
          reconcile_object_hot_field_info{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders", target_kind="Deployment", target_namespace="shop",
          target_name="orders-db", field="spec.template.metadata.annotations.restartedAt", manager="manager"}
        values: 1+0x240
      - series: >-
          reconcile_field_changes_total{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders", target_kind="Deployment", target_namespace="shop",
          target_name="orders-db", field="spec.template.metadata.annotations.restartedAt", manager="manager"}
        values: 0+60x240
      - series: >-
          reconcile_operator_info{namespace="monitoring", group="example.com", kind="Database",
          operator_namespace="db-system", operator="db-operator"}
        values: 1+0x240
    alert_rule_test:
      - eval_time: 15m
        alertname: OperatorHotLoop
      - eval_time: 16m
        alertname: OperatorHotLoop
        exp_alerts:
          - exp_labels:
              severity: warning
              form: fleet
              group: example.com
              kind: Database
              operator_namespace: db-system
              operator: db-operator
              namespace: db-system
            exp_annotations:
              summary: 'Many objects of Database.example.com are rewritten again and again with nothing new. Operator:
                db-system/db-operator.'
              description: These writes change only a lastTransitionTime, the order of a list, or nothing. reconcile_writes_total
                names the manager.
              dashboard_url: http://localhost:3000/d/reconcile-exporter-operator?var-group=example.com&var-kind=Database
              runbook_url: http://localhost:9741/runbooks/OperatorHotLoop.md
              page_url: http://localhost:9741/?kind=Database.example.com
              command: reconcile-exporter why deployment/db-operator -n db-system

  - name: a write every two seconds is a heartbeat
    interval: 1m
    input_series:
      - series: >-
          reconcile_object_hot_field_info{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders", target_kind="Deployment", target_namespace="shop",
          target_name="orders-db", field="spec.template.metadata.annotations.restartedAt", manager="manager"}
        values: 1+0x240
      - series: >-
          reconcile_field_changes_total{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders", target_kind="Deployment", target_namespace="shop",
          target_name="orders-db", field="spec.template.metadata.annotations.restartedAt", manager="manager"}
        values: 0+30x240
    promql_expr_test:
      - expr: sum(count_over_time(ALERTS{alertname="OperatorHotLoop", alertstate="firing"}[3h]))
        eval_time: 120m
        exp_samples: []

  - name: ten busy minutes are a rollout
    interval: 1m
    input_series:
      - series: >-
          reconcile_object_hot_field_info{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders", target_kind="Deployment", target_namespace="shop",
          target_name="orders-db", field="spec.template.metadata.annotations.restartedAt", manager="manager"}
        values: 1+0x240
      - series: >-
          reconcile_field_changes_total{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders", target_kind="Deployment", target_namespace="shop",
          target_name="orders-db", field="spec.template.metadata.annotations.restartedAt", manager="manager"}
        values: 0+300x10 3000+0x200
    promql_expr_test:
      - expr: sum(count_over_time(ALERTS{alertname="OperatorHotLoop", alertstate="firing"}[3h]))
        eval_time: 120m
        exp_samples: []

  - name: a large fleet in which each object wastes a write now and then is healthy
    interval: 1m
    input_series:
      - series: reconcile_wasted_writes_total{namespace="monitoring", group="example.com", kind="Database"}
        values: 0+1200x240
      - series: reconcile_looping_objects{namespace="monitoring", group="example.com", kind="Database"}
        values: 0+0x240
    promql_expr_test:
      - expr: sum(count_over_time(ALERTS{alertname="OperatorHotLoop", alertstate="firing"}[3h]))
        eval_time: 120m
        exp_samples: []

  - name: a fight is one alert, not two
    interval: 1m
    input_series:
      - series: >-
          reconcile_object_hot_field_info{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders", target_kind="Deployment", target_namespace="shop",
          target_name="orders-db", field="spec.template.metadata.annotations.restartedAt", manager="manager"}
        values: 1+0x240
      - series: >-
          reconcile_field_changes_total{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders", target_kind="Deployment", target_namespace="shop",
          target_name="orders-db", field="spec.template.metadata.annotations.restartedAt", manager="manager"}
        values: 0+60x240
      - series: >-
          reconcile_fight_recent_reverts{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders", target_kind="Deployment", target_namespace="shop",
          target_name="orders-db", field="spec.template.metadata.annotations.restartedAt", manager="manager",
          undone_manager="policy"}
        values: 100+0x240
    promql_expr_test:
      - expr: sum(count_over_time(ALERTS{alertname="OperatorHotLoop", alertstate="firing"}[3h]))
        eval_time: 120m
        exp_samples: []

  - name: of two shards, the owner's reports a child, and either an object that nothing owns
    interval: 1m
    input_series:
      - series: >-
          reconcile_object_hot_field_info{
          shard="data", group="example.com", kind="Database", object_namespace="shop", object_name="orders",
          target_kind="Deployment", target_namespace="shop", target_name="orders-db", field="spec.replicas"}
        values: 1+0x240
      - series: >-
          reconcile_field_changes_total{
          shard="data", group="example.com", kind="Database", object_namespace="shop", object_name="orders",
          target_kind="Deployment", target_namespace="shop", target_name="orders-db", field="spec.replicas"}
        values: 0+60x240
      - series: >-
          reconcile_object_hot_field_info{
          shard="default", group="apps", kind="Deployment", object_namespace="shop", object_name="orders-db",
          target_kind="Deployment", target_namespace="shop", target_name="orders-db", field="spec.replicas"}
        values: 1+0x240
      - series: >-
          reconcile_field_changes_total{
          shard="default", group="apps", kind="Deployment", object_namespace="shop", object_name="orders-db",
          target_kind="Deployment", target_namespace="shop", target_name="orders-db", field="spec.replicas"}
        values: 0+60x240
      - series: >-
          reconcile_object_hot_field_info{
          shard="default", group="apps", kind="Deployment", object_namespace="shop", object_name="web",
          target_kind="Deployment", target_namespace="shop", target_name="web", field="spec.replicas"}
        values: 1+0x240
      - series: >-
          reconcile_field_changes_total{
          shard="default", group="apps", kind="Deployment", object_namespace="shop", object_name="web",
          target_kind="Deployment", target_namespace="shop", target_name="web", field="spec.replicas"}
        values: 0+60x240
    promql_expr_test:
      - expr: count by (object_name) (ALERTS{alertname="OperatorHotLoop", alertstate="firing"})
        eval_time: 30m
        exp_samples:
          - {labels: '{object_name="orders"}', value: 1}
          - {labels: '{object_name="web"}', value: 1}
