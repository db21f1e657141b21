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
              dashboard_url: http://localhost:3000/d/reconcile-exporter-object?var-group=example.com&var-kind=Database&var-object_namespace=shop&var-object_name=orders
              runbook_url: http://localhost:9741/runbooks/OperatorChildThrashing.md
              page_url: http://localhost:9741/objects/example.com/Database/shop/orders
              command: reconcile-exporter why Database.example.com/orders -n shop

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
              dashboard_url: http://localhost:3000/d/reconcile-exporter-object?var-group=example.com&var-kind=Database&var-object_namespace=shop&var-object_name=orders
              runbook_url: http://localhost:9741/runbooks/OperatorChildThrashing.md
              page_url: http://localhost:9741/objects/example.com/Database/shop/orders
              command: reconcile-exporter why Database.example.com/orders -n shop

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

  - name: a Pod template changes every minute
    interval: 1m
    input_series:
      - series: >-
          reconcile_child_rolls_total{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders", target_group="apps", target_kind="Deployment",
          target_namespace="shop", target_name="db", child_kind="Deployment"}
        values: 0+1x240
    alert_rule_test:
      - eval_time: 45m
        alertname: OperatorChildThrashing
      - eval_time: 46m
        alertname: OperatorChildThrashing
        exp_alerts:
          - exp_labels:
              severity: warning
              form: roll
              group: example.com
              kind: Database
              object_namespace: shop
              object_name: orders
              namespace: shop
              child_kind: Deployment
              target_group: apps
              target_kind: Deployment
              target_namespace: shop
              target_name: db
            exp_annotations:
              summary: The Pod template of Deployment.apps shop/db keeps changing, though nobody edits Database shop/orders.
              description: Each change restarts its Pods. The operator finds a difference at every reconcile.
              dashboard_url: http://localhost:3000/d/reconcile-exporter-object?var-group=example.com&var-kind=Database&var-object_namespace=shop&var-object_name=orders
              runbook_url: http://localhost:9741/runbooks/OperatorChildThrashing.md
              page_url: http://localhost:9741/objects/example.com/Database/shop/orders
              command: reconcile-exporter why Database.example.com/orders -n shop

  - name: a template that keeps getting a new order is one alert, through fast spells and slow
    interval: 1m
    input_series:
      - series: >-
          reconcile_child_rolls_total{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders", target_group="apps", target_kind="Deployment",
          target_namespace="shop", target_name="db", child_kind="Deployment"}
        values: _x60 0+1x60 stale
      - series: >-
          reconcile_child_reorders{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders", target_group="apps", target_kind="Deployment",
          target_namespace="shop", target_name="db", child_kind="Deployment"}
        values: 4+0x200
    promql_expr_test:
      - expr: sum by (form) (count_over_time(ALERTS{alertname="OperatorChildThrashing", alertstate="firing"}[4h]))
        eval_time: 200m
        exp_samples:
          - labels: '{form="roll"}'
            value: 156

  - name: twenty minutes of rolls fire nothing
    interval: 1m
    input_series:
      - series: >-
          reconcile_child_rolls_total{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders", target_group="apps", target_kind="Deployment",
          target_namespace="shop", target_name="db", child_kind="Deployment"}
        values: 0+1x20 20+0x200
    promql_expr_test:
      - expr: sum(count_over_time(ALERTS{alertname="OperatorChildThrashing", alertstate="firing"}[4h]))
        eval_time: 200m
        exp_samples: []

  - name: children are made for a deleted owner
    interval: 1m
    input_series:
      - series: >-
          reconcile_child_orphans_total{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders", child_kind="Deployment"}
        values: 0+200x240
    alert_rule_test:
      - eval_time: 45m
        alertname: OperatorChildThrashing
      - eval_time: 46m
        alertname: OperatorChildThrashing
        exp_alerts:
          - exp_labels:
              severity: warning
              form: orphans
              group: example.com
              kind: Database
              object_namespace: shop
              object_name: orders
              namespace: shop
              child_kind: Deployment
            exp_annotations:
              summary: Deployment children are still made for Database shop/orders, which does not exist.
              description: The garbage collector deletes each of them, and the operator makes another.
              dashboard_url: http://localhost:3000/d/reconcile-exporter-object?var-group=example.com&var-kind=Database&var-object_namespace=shop&var-object_name=orders
              runbook_url: http://localhost:9741/runbooks/OperatorChildThrashing.md
              page_url: http://localhost:9741/objects/example.com/Database/shop/orders
              command: reconcile-exporter why Database.example.com/orders -n shop

  - name: children die younger than the profile allows
    interval: 1m
    input_series:
      - series: >-
          reconcile_child_early_deletions_total{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders", child_kind="Deployment"}
        values: 0+1x240
    alert_rule_test:
      - eval_time: 45m
        alertname: OperatorChildThrashing
      - eval_time: 46m
        alertname: OperatorChildThrashing
        exp_alerts:
          - exp_labels:
              severity: warning
              form: churn
              group: example.com
              kind: Database
              object_namespace: shop
              object_name: orders
              namespace: shop
              child_kind: Deployment
            exp_annotations:
              summary: Database shop/orders keeps losing young Deployment children.
              description: They live for less than the min_child_lifetime of its profile.
              dashboard_url: http://localhost:3000/d/reconcile-exporter-object?var-group=example.com&var-kind=Database&var-object_namespace=shop&var-object_name=orders
              runbook_url: http://localhost:9741/runbooks/OperatorChildThrashing.md
              page_url: http://localhost:9741/objects/example.com/Database/shop/orders
              command: reconcile-exporter why Database.example.com/orders -n shop

  - name: most children were deleted at once
    interval: 1m
    input_series:
      - series: >-
          reconcile_child_mass_deletion_size{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders", child_kind="Deployment"}
        values: 4+0x240
    alert_rule_test:
      - eval_time: 1m
        alertname: OperatorChildThrashing
      - eval_time: 2m
        alertname: OperatorChildThrashing
        exp_alerts:
          - exp_labels:
              severity: warning
              form: mass_deletion
              group: example.com
              kind: Database
              object_namespace: shop
              object_name: orders
              namespace: shop
              child_kind: Deployment
            exp_annotations:
              summary: Most children of Database shop/orders were deleted at once and made again, though nobody edited it.
              description: The operator may have read a failed list as an empty one. What they held may be lost.
              dashboard_url: http://localhost:3000/d/reconcile-exporter-object?var-group=example.com&var-kind=Database&var-object_namespace=shop&var-object_name=orders
              runbook_url: http://localhost:9741/runbooks/OperatorChildThrashing.md
              page_url: http://localhost:9741/objects/example.com/Database/shop/orders
              command: reconcile-exporter why Database.example.com/orders -n shop

  - name: a kind's objects pile up
    interval: 1m
    input_series:
      - series: >-
          reconcile_pile_changes_total{namespace="monitoring", group="example.com", kind="Database", action="added"}
        values: 0+100x240
      - series: >-
          reconcile_pile_changes_total{namespace="monitoring", group="example.com", kind="Database", action="taken"}
        values: 0+10x240
    alert_rule_test:
      - eval_time: 120m
        alertname: OperatorChildThrashing
      - eval_time: 121m
        alertname: OperatorChildThrashing
        exp_alerts:
          - exp_labels:
              severity: warning
              form: flood
              group: example.com
              kind: Database
              namespace: monitoring
              child_kind: Database
            exp_annotations:
              summary: Objects of Database.example.com have been piling up for over 2h.
              description: A program keeps making them, and whatever should use or delete them does not. They fill etcd.
              dashboard_url: http://localhost:3000/d/reconcile-exporter-operator?var-group=example.com&var-kind=Database
              runbook_url: http://localhost:9741/runbooks/OperatorChildThrashing.md
              page_url: http://localhost:9741/?kind=Database.example.com
              command: ""

  - name: a pile that is worked off fires nothing
    interval: 1m
    input_series:
      - series: >-
          reconcile_pile_changes_total{namespace="monitoring", group="example.com", kind="Database", action="added"}
        values: 0+100x240
      - series: >-
          reconcile_pile_changes_total{namespace="monitoring", group="example.com", kind="Database", action="taken"}
        values: 0+30x240
    promql_expr_test:
      - expr: sum(count_over_time(ALERTS{alertname="OperatorChildThrashing", alertstate="firing"}[4h]))
        eval_time: 200m
        exp_samples: []
