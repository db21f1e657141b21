rule_files: [../rules.yaml]
evaluation_interval: 1m
tests:
  - name: a rollout never ends
    interval: 1m
    input_series:
      - series: >-
          reconcile_object_rollout_age_seconds{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders"}
        values: 0+60x240
      - series: >-
          reconcile_operator_info{namespace="monitoring", group="example.com", kind="Database",
          operator_namespace="db-system", operator="db-operator"}
        values: 1+0x240
    alert_rule_test:
      - eval_time: 62m
        alertname: OperatorRolloutStuck
      - eval_time: 63m
        alertname: OperatorRolloutStuck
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
              summary: 'Database shop/orders has not converged for over 1h. Operator: db-system/db-operator.'
              description: It has been progressing or failing all that time. reconcile_object_state_info names the condition
                or rule that says so.
              dashboard_url: http://localhost:3000/d/reconcile-exporter-object?var-group=example.com&var-kind=Database&var-object_namespace=shop&var-object_name=orders
              runbook_url: http://localhost:9741/runbooks/OperatorRolloutStuck.md
              page_url: http://localhost:9741/objects/example.com/Database/shop/orders
              command: reconcile-exporter why Database.example.com/orders -n shop

  - name: an unanswered edit is one alert, not two
    interval: 1m
    input_series:
      - series: >-
          reconcile_object_rollout_age_seconds{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders"}
        values: 0+60x240
      - series: >-
          reconcile_object_pending_seconds{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders", evidence="generation"}
        values: 0+60x240
    promql_expr_test:
      - expr: sum(count_over_time(ALERTS{alertname="OperatorRolloutStuck", alertstate="firing"}[3h]))
        eval_time: 120m
        exp_samples: []

  - name: one slow rollout after another fires nothing
    interval: 1m
    input_series:
      - series: >-
          reconcile_object_rollout_age_seconds{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders"}
        values: 0+60x50 stale 0+60x50 stale
    promql_expr_test:
      - expr: sum(count_over_time(ALERTS{alertname="OperatorRolloutStuck", alertstate="firing"}[3h]))
        eval_time: 120m
        exp_samples: []

  - name: a tenant's typo is info, and names its cause
    interval: 1m
    input_series:
      - series: >-
          reconcile_object_rollout_age_seconds{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders"}
        values: 0+60x240
      - series: >-
          reconcile_object_blame_info{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders", blame="object", cause="IssuerNotFound"}
        values: 1+0x240
      - series: >-
          reconcile_operator_info{namespace="monitoring", group="example.com", kind="Database",
          operator_namespace="db-system", operator="db-operator"}
        values: 1+0x240
    alert_rule_test:
      - eval_time: 62m
        alertname: OperatorRolloutStuck
      - eval_time: 63m
        alertname: OperatorRolloutStuck
        exp_alerts:
          - exp_labels:
              severity: info
              group: example.com
              kind: Database
              object_namespace: shop
              object_name: orders
              namespace: shop
              operator_namespace: db-system
              operator: db-operator
              blame: object
              cause: IssuerNotFound
            exp_annotations:
              summary: >-
                Database shop/orders has not converged for over 1h (IssuerNotFound). Operator: db-system/db-operator.
              description: >-
                The fault is in its own spec, or in something that it refers to.
                It has been progressing or failing all that time. reconcile_object_state_info names the condition
                or rule that says so.
              dashboard_url: http://localhost:3000/d/reconcile-exporter-object?var-group=example.com&var-kind=Database&var-object_namespace=shop&var-object_name=orders
              runbook_url: http://localhost:9741/runbooks/OperatorRolloutStuck.md
              page_url: http://localhost:9741/objects/example.com/Database/shop/orders
              command: reconcile-exporter why Database.example.com/orders -n shop

  - name: the operator was rolled out ten minutes before
    interval: 1m
    input_series:
      - series: >-
          reconcile_object_rollout_age_seconds{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders"}
        values: 0+60x240
      - series: >-
          reconcile_object_blame_info{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders", blame="unknown", cause=""}
        values: 1+0x240
      - series: >-
          reconcile_operator_info{namespace="monitoring", group="example.com", kind="Database",
          operator_namespace="db-system", operator="db-operator"}
        values: 1+0x240
      - series: reconcile_operator_updated_timestamp_seconds{operator_namespace="db-system", operator="db-operator"}
        values: -600+0x240
      - series: reconcile_operator_version_info{operator_namespace="db-system", operator="db-operator", version="2.1"}
        values: 1+0x240
    alert_rule_test:
      - eval_time: 62m
        alertname: OperatorRolloutStuck
      - eval_time: 63m
        alertname: OperatorRolloutStuck
        exp_alerts:
          - exp_labels:
              severity: warning
              group: example.com
              kind: Database
              object_namespace: shop
              object_name: orders
              namespace: shop
              operator_namespace: db-system
              operator: db-operator
              blame: unknown
            exp_annotations:
              summary: >-
                Database shop/orders has not converged for over 1h. Operator: db-system/db-operator.
              description: >-
                It has been progressing or failing all that time. reconcile_object_state_info names the condition
                or rule that says so. The operator was rolled out shortly before this began, at version 2.1.
              dashboard_url: http://localhost:3000/d/reconcile-exporter-object?var-group=example.com&var-kind=Database&var-object_namespace=shop&var-object_name=orders
              runbook_url: http://localhost:9741/runbooks/OperatorRolloutStuck.md
              page_url: http://localhost:9741/objects/example.com/Database/shop/orders
              command: reconcile-exporter why Database.example.com/orders -n shop

  # The description reads cluster:clock_offset:seconds.
  - name: the operator was rolled out ten minutes before, by a clock that is two hours behind
    interval: 1m
    input_series:
      - series: >-
          reconcile_object_rollout_age_seconds{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders"}
        values: 0+60x240
      - series: >-
          reconcile_object_blame_info{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders", blame="unknown", cause=""}
        values: 1+0x240
      - series: >-
          reconcile_operator_info{namespace="monitoring", group="example.com", kind="Database",
          operator_namespace="db-system", operator="db-operator"}
        values: 1+0x240
      - series: reconcile_operator_updated_timestamp_seconds{operator_namespace="db-system", operator="db-operator"}
        values: -7800+0x240
      - series: reconcile_exporter_cluster_time_seconds{namespace="monitoring"}
        values: -7200+60x240
      - series: reconcile_operator_version_info{operator_namespace="db-system", operator="db-operator", version="2.1"}
        values: 1+0x240
    alert_rule_test:
      - eval_time: 62m
        alertname: OperatorRolloutStuck
      - eval_time: 63m
        alertname: OperatorRolloutStuck
        exp_alerts:
          - exp_labels:
              severity: warning
              group: example.com
              kind: Database
              object_namespace: shop
              object_name: orders
              namespace: shop
              operator_namespace: db-system
              operator: db-operator
              blame: unknown
            exp_annotations:
              summary: >-
                Database shop/orders has not converged for over 1h. Operator: db-system/db-operator.
              description: >-
                It has been progressing or failing all that time. reconcile_object_state_info names the condition
                or rule that says so. The operator was rolled out shortly before this began, at version 2.1.
              dashboard_url: http://localhost:3000/d/reconcile-exporter-object?var-group=example.com&var-kind=Database&var-object_namespace=shop&var-object_name=orders
              runbook_url: http://localhost:9741/runbooks/OperatorRolloutStuck.md
              page_url: http://localhost:9741/objects/example.com/Database/shop/orders
              command: reconcile-exporter why Database.example.com/orders -n shop

  - name: a rollout of the operator two hours before is not mentioned
    interval: 1m
    input_series:
      - series: >-
          reconcile_object_rollout_age_seconds{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders"}
        values: 0+60x240
      - series: >-
          reconcile_object_blame_info{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders", blame="unknown", cause=""}
        values: 1+0x240
      - series: >-
          reconcile_operator_info{namespace="monitoring", group="example.com", kind="Database",
          operator_namespace="db-system", operator="db-operator"}
        values: 1+0x240
      - series: reconcile_operator_updated_timestamp_seconds{operator_namespace="db-system", operator="db-operator"}
        values: -7200+0x240
    alert_rule_test:
      - eval_time: 62m
        alertname: OperatorRolloutStuck
      - eval_time: 63m
        alertname: OperatorRolloutStuck
        exp_alerts:
          - exp_labels:
              severity: warning
              group: example.com
              kind: Database
              object_namespace: shop
              object_name: orders
              namespace: shop
              operator_namespace: db-system
              operator: db-operator
              blame: unknown
            exp_annotations:
              summary: >-
                Database shop/orders has not converged for over 1h. Operator: db-system/db-operator.
              description: >-
                It has been progressing or failing all that time. reconcile_object_state_info names the condition
                or rule that says so.
              dashboard_url: http://localhost:3000/d/reconcile-exporter-object?var-group=example.com&var-kind=Database&var-object_namespace=shop&var-object_name=orders
              runbook_url: http://localhost:9741/runbooks/OperatorRolloutStuck.md
              page_url: http://localhost:9741/objects/example.com/Database/shop/orders
              command: reconcile-exporter why Database.example.com/orders -n shop

  - name: nor is one that came after
    interval: 1m
    input_series:
      - series: >-
          reconcile_object_rollout_age_seconds{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders"}
        values: 0+60x240
      - series: >-
          reconcile_object_blame_info{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders", blame="unknown", cause=""}
        values: 1+0x240
      - series: >-
          reconcile_operator_info{namespace="monitoring", group="example.com", kind="Database",
          operator_namespace="db-system", operator="db-operator"}
        values: 1+0x240
      - series: reconcile_operator_updated_timestamp_seconds{operator_namespace="db-system", operator="db-operator"}
        values: 600+0x240
    alert_rule_test:
      - eval_time: 62m
        alertname: OperatorRolloutStuck
      - eval_time: 63m
        alertname: OperatorRolloutStuck
        exp_alerts:
          - exp_labels:
              severity: warning
              group: example.com
              kind: Database
              object_namespace: shop
              object_name: orders
              namespace: shop
              operator_namespace: db-system
              operator: db-operator
              blame: unknown
            exp_annotations:
              summary: >-
                Database shop/orders has not converged for over 1h. Operator: db-system/db-operator.
              description: >-
                It has been progressing or failing all that time. reconcile_object_state_info names the condition
                or rule that says so.
              dashboard_url: http://localhost:3000/d/reconcile-exporter-object?var-group=example.com&var-kind=Database&var-object_namespace=shop&var-object_name=orders
              runbook_url: http://localhost:9741/runbooks/OperatorRolloutStuck.md
              page_url: http://localhost:9741/objects/example.com/Database/shop/orders
              command: reconcile-exporter why Database.example.com/orders -n shop

  - name: the caps leave a namespace out
    interval: 1m
    input_series:
      - series: >-
          reconcile_hidden_rollout_age_seconds{namespace="monitoring", group="example.com", kind="Database", blame="unknown"}
        values: 0+60x240
    alert_rule_test:
      - eval_time: 62m
        alertname: OperatorRolloutStuck
      - eval_time: 63m
        alertname: OperatorRolloutStuck
        exp_alerts:
          - exp_labels:
              severity: warning
              group: example.com
              kind: Database
              form: capped
              blame: unknown
              namespace: monitoring
            exp_annotations:
              summary: >-
                More objects of Database.example.com have not converged for over 1h than the caps let it name.
              description: >-
                They are in namespaces that have no alert of their own for this kind. `kubectl get KIND -A -o yaml |
                reconcile-exporter explain` lists them all, and the config file's `suspects` raises the caps.
              dashboard_url: http://localhost:3000/d/reconcile-exporter-operator?var-group=example.com&var-kind=Database
              runbook_url: http://localhost:9741/runbooks/OperatorRolloutStuck.md
              page_url: http://localhost:9741/?kind=Database.example.com
              command: ""

  - name: a cause that changes at each retry is still one alert, on time
    interval: 1m
    input_series:
      - series: >-
          reconcile_object_rollout_age_seconds{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders"}
        values: 0+60x240
      - series: >-
          reconcile_object_blame_info{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders", blame="unknown", cause="A"}
        values: _x61 1 stale 1 stale 1 stale 1 stale 1 stale 1 stale 1 stale 1 stale
      - series: >-
          reconcile_object_blame_info{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders", blame="unknown", cause="B"}
        values: _x62 1 stale 1 stale 1 stale 1 stale 1 stale 1 stale 1 stale 1 stale
    promql_expr_test:
      - expr: count by (cause) (count_over_time(ALERTS{alertname="OperatorRolloutStuck", alertstate="firing"}[10m]))
        eval_time: 64m
        exp_samples:
          - labels: '{cause="A"}'
            value: 1

  - name: an old fault that is seen a moment before its operator still names that operator
    interval: 1m
    input_series:
      - series: >-
          reconcile_object_rollout_age_seconds{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders"}
        values: 90000+60x20
      - series: >-
          reconcile_operator_info{namespace="monitoring", group="example.com", kind="Database",
          operator_namespace="db-system", operator="db-operator"}
        values: _ 1+0x19
    promql_expr_test:
      - expr: count by (operator) (count_over_time(ALERTS{alertname="OperatorRolloutStuck", alertstate="firing"}[10m]))
        eval_time: 10m
        exp_samples:
          - labels: '{operator="db-operator"}'
            value: 1

  - name: it gives way to its kind
    interval: 1m
    input_series:
      - series: >-
          reconcile_object_rollout_age_seconds{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders"}
        values: 0+60x240
      - series: >-
          reconcile_object_blame_info{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders", blame="operator", cause="X"}
        values: 1+0x240
      - series: >-
          reconcile_regressed_objects{namespace="monitoring", group="example.com", kind="Database"}
        values: 45+0x240
    promql_expr_test:
      - expr: sum(count_over_time(ALERTS{alertname="OperatorRolloutStuck", alertstate="firing"}[3h]))
        eval_time: 120m
        exp_samples: []

  - name: it gives way to an operator that is down
    interval: 1m
    input_series:
      - series: >-
          reconcile_object_rollout_age_seconds{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders"}
        values: 0+60x240
      - series: >-
          reconcile_object_blame_info{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders", blame="operator", cause="X"}
        values: 1+0x240
      - series: >-
          reconcile_operator_info{namespace="monitoring", group="example.com", kind="Database",
          operator_namespace="db-system", operator="db-operator"}
        values: 1+0x240
      - series: reconcile_operator_pods{operator_namespace="db-system", operator="db-operator", ready="true"}
        values: 0+0x240
    promql_expr_test:
      - expr: sum(count_over_time(ALERTS{alertname="OperatorRolloutStuck", alertstate="firing"}[3h]))
        eval_time: 120m
        exp_samples: []

  - name: an object's own fault does not
    interval: 1m
    input_series:
      - series: >-
          reconcile_object_rollout_age_seconds{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders"}
        values: 0+60x240
      - series: >-
          reconcile_object_blame_info{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders", blame="object", cause="X"}
        values: 1+0x240
      - series: >-
          reconcile_regressed_objects{namespace="monitoring", group="example.com", kind="Database"}
        values: 45+0x240
    promql_expr_test:
      - expr: count by (severity) (ALERTS{alertname="OperatorRolloutStuck", alertstate="firing"})
        eval_time: 63m
        exp_samples:
          - labels: '{severity="info"}'
            value: 1

  - name: a part that fails under good news is info
    interval: 1m
    input_series:
      - series: >-
          reconcile_object_failing_part_seconds{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders", condition="Archiving", cause="UploadFailed"}
        values: 0+60x240
    alert_rule_test:
      - eval_time: 62m
        alertname: OperatorRolloutStuck
      - eval_time: 63m
        alertname: OperatorRolloutStuck
        exp_alerts:
          - exp_labels:
              severity: info
              form: part
              condition: Archiving
              cause: UploadFailed
              group: example.com
              kind: Database
              object_namespace: shop
              object_name: orders
              namespace: shop
            exp_annotations:
              summary: Database shop/orders reports success, but Archiving has been failing for over 1h
                (UploadFailed).
              description: That is one of its conditions, or a list of parts in its status. What it stands for is
                broken.
              dashboard_url: http://localhost:3000/d/reconcile-exporter-object?var-group=example.com&var-kind=Database&var-object_namespace=shop&var-object_name=orders
              runbook_url: http://localhost:9741/runbooks/OperatorRolloutStuck.md
              page_url: http://localhost:9741/objects/example.com/Database/shop/orders
              command: reconcile-exporter why Database.example.com/orders -n shop

  - name: a short rollout of an object with a failing part is not stuck
    interval: 1m
    input_series:
      - series: >-
          reconcile_object_failing_part_seconds{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders", condition="Archiving", cause="UploadFailed"}
        values: 0+60x240
      - series: >-
          reconcile_object_rollout_age_seconds{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders"}
        values: _x80 30+60x10 stale
    promql_expr_test:
      - expr: sum(count_over_time(ALERTS{alertname="OperatorRolloutStuck", form="", alertstate="firing"}[3h]))
        eval_time: 120m
        exp_samples: []
