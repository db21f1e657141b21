rule_files: [../rules.yaml]
evaluation_interval: 1m
tests:
  - name: the API server accepts a write a second that no watch sees
    interval: 1m
    input_series:
      - series: apiserver_request_total{group="example.com", resource="databases", verb="PATCH", code="200"}
        values: 0+60x240
      - series: >-
          reconcile_exporter_watch_events_total{namespace="monitoring", group="example.com", resource="databases",
          event="modified"}
        values: 0+0x240
      - series: >-
          reconcile_exporter_last_list_timestamp_seconds{namespace="monitoring", group="example.com",
          resource="databases"}
        values: 0+0x240
      - series: >-
          reconcile_exporter_watched_objects{namespace="monitoring", group="example.com", kind="Database",
          resource="databases"}
        values: 3+0x240
      - series: >-
          reconcile_operator_info{namespace="monitoring", group="example.com", kind="Database",
          operator_namespace="db-system", operator="db-operator"}
        values: 1+0x240
    alert_rule_test:
      - eval_time: 19m
        alertname: OperatorNoopWrites
      - eval_time: 20m
        alertname: OperatorNoopWrites
        exp_alerts:
          - exp_labels:
              severity: warning
              form: apiserver
              group: example.com
              kind: Database
              operator_namespace: db-system
              operator: db-operator
              namespace: db-system
            exp_annotations:
              summary: 'Most writes to Database.example.com change nothing. Operator: db-system/db-operator.'
              description: The API server accepts many more updates than any watch sees. A mutating webhook may be turning
                them back, or an operator sends them blindly. Only the audit log can tell who.
              dashboard_url: http://localhost:3000/d/reconcile-exporter-operator?var-group=example.com&var-kind=Database
              runbook_url: http://localhost:9741/runbooks/OperatorNoopWrites.md
              page_url: http://localhost:9741/?kind=Database.example.com
              command: reconcile-exporter why deployment/db-operator -n db-system

  - name: the audit log names the operator, and is the only alert
    interval: 1m
    input_series:
      - series: >-
          reconcile_noop_loop_writes_per_second{namespace="monitoring", operator_namespace="db-system",
          operator="db-operator", group="example.com", kind="Database"}
        values: 1+0x240
      - series: apiserver_request_total{group="example.com", resource="databases", verb="PATCH", code="200"}
        values: 0+60x240
      - series: >-
          reconcile_exporter_watch_events_total{namespace="monitoring", group="example.com", resource="databases",
          event="modified"}
        values: 0+0x240
      - series: >-
          reconcile_exporter_last_list_timestamp_seconds{namespace="monitoring", group="example.com",
          resource="databases"}
        values: 0+0x240
      - series: >-
          reconcile_exporter_watched_objects{namespace="monitoring", group="example.com", kind="Database",
          resource="databases"}
        values: 3+0x240
    alert_rule_test:
      - eval_time: 14m
        alertname: OperatorNoopWrites
      - eval_time: 15m
        alertname: OperatorNoopWrites
        exp_alerts:
          - exp_labels:
              severity: warning
              form: audit
              group: example.com
              kind: Database
              operator_namespace: db-system
              operator: db-operator
              namespace: db-system
            exp_annotations:
              summary: The operator db-system/db-operator keeps sending writes to Database.example.com that change nothing.
              description: A mutating webhook may be turning them back, or it sends them blindly. reconcile_object_noop_writes_per_second
                names the objects.
              dashboard_url: http://localhost:3000/d/reconcile-exporter-operator?var-operator_namespace=db-system&var-operator=db-operator
              runbook_url: http://localhost:9741/runbooks/OperatorNoopWrites.md
              page_url: http://localhost:9741/?operator=db-system/db-operator
              command: reconcile-exporter why deployment/db-operator -n db-system

  - name: one unchanged update an object each minute is polling
    interval: 1m
    input_series:
      - series: apiserver_request_total{group="example.com", resource="databases", verb="PATCH", code="200"}
        values: 0+500x240
      - series: >-
          reconcile_exporter_watch_events_total{namespace="monitoring", group="example.com", resource="databases",
          event="modified"}
        values: 0+0x240
      - series: >-
          reconcile_exporter_last_list_timestamp_seconds{namespace="monitoring", group="example.com",
          resource="databases"}
        values: 0+0x240
      - series: >-
          reconcile_exporter_watched_objects{namespace="monitoring", group="example.com", kind="Database",
          resource="databases"}
        values: 500+0x240
    promql_expr_test:
      - expr: sum(count_over_time(ALERTS{alertname="OperatorNoopWrites", alertstate="firing"}[3h]))
        eval_time: 120m
        exp_samples: []

  - name: so is a small share of a busy kind's writes
    interval: 1m
    input_series:
      - series: apiserver_request_total{group="example.com", resource="databases", verb="PATCH", code="200"}
        values: 0+600x240
      - series: >-
          reconcile_exporter_watch_events_total{namespace="monitoring", group="example.com", resource="databases",
          event="modified"}
        values: 0+500x240
      - series: >-
          reconcile_exporter_last_list_timestamp_seconds{namespace="monitoring", group="example.com",
          resource="databases"}
        values: 0+0x240
      - series: >-
          reconcile_exporter_watched_objects{namespace="monitoring", group="example.com", kind="Database",
          resource="databases"}
        values: 3+0x240
    promql_expr_test:
      - expr: sum(count_over_time(ALERTS{alertname="OperatorNoopWrites", alertstate="firing"}[3h]))
        eval_time: 120m
        exp_samples: []

  - name: dry runs do not count
    interval: 1m
    input_series:
      - series: >-
          apiserver_request_total{group="example.com", resource="databases", verb="PATCH", code="200",
          dry_run="All"}
        values: 0+60x240
      - series: >-
          reconcile_exporter_watch_events_total{namespace="monitoring", group="example.com", resource="databases",
          event="modified"}
        values: 0+0x240
      - series: >-
          reconcile_exporter_last_list_timestamp_seconds{namespace="monitoring", group="example.com",
          resource="databases"}
        values: 0+0x240
      - series: >-
          reconcile_exporter_watched_objects{namespace="monitoring", group="example.com", kind="Database",
          resource="databases"}
        values: 3+0x240
    promql_expr_test:
      - expr: sum(count_over_time(ALERTS{alertname="OperatorNoopWrites", alertstate="firing"}[3h]))
        eval_time: 120m
        exp_samples: []

  - name: nor do writes that a watch with gaps may have missed
    interval: 1m
    input_series:
      - series: apiserver_request_total{group="example.com", resource="databases", verb="PATCH", code="200"}
        values: 0+60x240
      - series: >-
          reconcile_exporter_watch_events_total{namespace="monitoring", group="example.com", resource="databases",
          event="modified"}
        values: 0+0x240
      - series: >-
          reconcile_exporter_last_list_timestamp_seconds{namespace="monitoring", group="example.com",
          resource="databases"}
        values: 0+60x240
      - series: >-
          reconcile_exporter_watched_objects{namespace="monitoring", group="example.com", kind="Database",
          resource="databases"}
        values: 3+0x240
    promql_expr_test:
      - expr: sum(count_over_time(ALERTS{alertname="OperatorNoopWrites", alertstate="firing"}[3h]))
        eval_time: 120m
        exp_samples: []
