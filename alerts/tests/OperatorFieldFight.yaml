rule_files: [../rules.yaml]
evaluation_interval: 1m
tests:
  - name: two managers keep undoing each other
    interval: 1m
    input_series:
      - series: >-
          reconcile_fight_recent_reverts{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders", target_kind="Deployment", target_namespace="shop",
          target_name="orders-db", field="spec.replicas", manager="gitops", undone_manager="manager"}
        values: 0+1x240
      - series: >-
          reconcile_operator_info{namespace="monitoring", group="example.com", kind="Database",
          operator_namespace="db-system", operator="db-operator"}
        values: 1+0x240
    alert_rule_test:
      - eval_time: 4m
        alertname: OperatorFieldFight
      - eval_time: 5m
        alertname: OperatorFieldFight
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
              field: spec.replicas
              manager: gitops
              undone_manager: manager
              operator_namespace: db-system
              operator: db-operator
              namespace: shop
            exp_annotations:
              summary: 'gitops keeps undoing manager on spec.replicas of Deployment shop/orders-db. Operator: db-system/db-operator.'
              description: Two writers want different values in one field. It is reported under Database shop/orders.
              dashboard_url: http://localhost:3000/d/reconcile-exporter-object?var-group=example.com&var-kind=Database&var-object_namespace=shop&var-object_name=orders
              runbook_url: http://localhost:9741/runbooks/OperatorFieldFight.md
              page_url: http://localhost:9741/objects/example.com/Database/shop/orders
              command: reconcile-exporter why Database.example.com/orders -n shop

  - name: two reverts are no fight
    interval: 1m
    input_series:
      - series: >-
          reconcile_fight_recent_reverts{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders", target_kind="Deployment", target_namespace="shop",
          target_name="orders-db", field="spec.replicas", manager="gitops", undone_manager="manager"}
        values: 2+0x240
    promql_expr_test:
      - expr: sum(count_over_time(ALERTS{alertname="OperatorFieldFight", alertstate="firing"}[3h]))
        eval_time: 120m
        exp_samples: []

  - name: a slow fight does not flap
    interval: 1m
    input_series:
      - series: >-
          reconcile_fight_recent_reverts{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders", target_kind="Deployment", target_namespace="shop",
          target_name="orders-db", field="spec.replicas", manager="gitops", undone_manager="manager"}
        values: 3+0x9 2+0x39 3+0x9 2+0x39 3+0x30
    promql_expr_test:
      - expr: sum(count_over_time(ALERTS{alertname="OperatorFieldFight", alertstate="firing"}[3h]))
        eval_time: 120m
        exp_samples:
          - value: 119

  - name: of two shards, the owner's reports a child, and either an object that nothing owns
    interval: 1m
    input_series:
      - series: >-
          reconcile_fight_recent_reverts{
          shard="data", group="example.com", kind="Database", object_namespace="shop", object_name="orders",
          target_kind="Deployment", target_namespace="shop", target_name="orders-db", field="spec.replicas"}
        values: 0+1x240
      - series: >-
          reconcile_fight_recent_reverts{
          shard="default", group="apps", kind="Deployment", object_namespace="shop", object_name="orders-db",
          target_kind="Deployment", target_namespace="shop", target_name="orders-db", field="spec.replicas"}
        values: 0+1x240
      - series: >-
          reconcile_fight_recent_reverts{
          shard="default", group="apps", kind="Deployment", object_namespace="shop", object_name="web",
          target_kind="Deployment", target_namespace="shop", target_name="web", field="spec.replicas"}
        values: 0+1x240
    promql_expr_test:
      - expr: count by (object_name) (ALERTS{alertname="OperatorFieldFight", alertstate="firing"})
        eval_time: 30m
        exp_samples:
          - {labels: '{object_name="orders"}', value: 1}
          - {labels: '{object_name="web"}', value: 1}
