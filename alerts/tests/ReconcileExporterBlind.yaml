rule_files: [../rules.yaml]
evaluation_interval: 1m
tests:
  - name: a kind cannot be watched
    interval: 1m
    input_series:
      - series: reconcile_exporter_watch_up{namespace="monitoring", group="example.com", kind="Database"}
        values: 0+0x240
    alert_rule_test:
      - eval_time: 14m
        alertname: ReconcileExporterBlind
      - eval_time: 15m
        alertname: ReconcileExporterBlind
        exp_alerts:
          - exp_labels:
              severity: warning
              form: watch
              group: example.com
              kind: Database
              namespace: monitoring
            exp_annotations:
              summary: reconcile-exporter cannot watch Database.example.com.
              description: >-
                Nothing that depends on this kind can fire. reconcile_exporter_watch_errors_total and the exporter's log
                give the reason. If it is forbidden, run the command on the
                exporter's page: by default, reconcile-exporter rbac | kubectl apply -f -
              dashboard_url: http://localhost:3000/d/reconcile-exporter-operator?var-group=example.com&var-kind=Database
              runbook_url: http://localhost:9741/runbooks/ReconcileExporterBlind.md
              page_url: http://localhost:9741/?kind=Database.example.com

  - name: a canary cannot be changed
    interval: 1m
    input_series:
      - series: >-
          reconcile_exporter_canary_up{namespace="monitoring", group="example.com", kind="Database",
          object_namespace="shop", object_name="orders"}
        values: 0+0x240
    alert_rule_test:
      - eval_time: 14m
        alertname: ReconcileExporterBlind
      - eval_time: 15m
        alertname: ReconcileExporterBlind
        exp_alerts:
          - exp_labels:
              severity: warning
              form: canary
              group: example.com
              kind: Database
              object_namespace: shop
              object_name: orders
              namespace: monitoring
            exp_annotations:
              summary: reconcile-exporter cannot change its canary, Database shop/orders.
              description: This says nothing about the operator, whose watch is no longer tested. reconcile_exporter_canary_writes_total
                and the exporter's log give the reason.
              dashboard_url: http://localhost:3000/d/reconcile-exporter-object?var-group=example.com&var-kind=Database&var-object_namespace=shop&var-object_name=orders
              runbook_url: http://localhost:9741/runbooks/ReconcileExporterBlind.md
              page_url: http://localhost:9741/objects/example.com/Database/shop/orders
              command: reconcile-exporter why Database.example.com/orders -n shop

  - name: one replica that sees is enough
    interval: 1m
    input_series:
      - series: reconcile_exporter_watch_up{namespace="monitoring", group="example.com", kind="Database"}
        values: 0+0x240
      - series: >-
          reconcile_exporter_watch_up{namespace="monitoring", group="example.com", kind="Database",
          instance="other"}
        values: 1+0x240
    promql_expr_test:
      - expr: sum(count_over_time(ALERTS{alertname="ReconcileExporterBlind", alertstate="firing"}[3h]))
        eval_time: 120m
        exp_samples: []

  - name: a signal keeps failing
    interval: 1m
    input_series:
      - series: reconcile_exporter_signal_up{namespace="monitoring", signal="hot_objects"}
        values: 0+0x240
    alert_rule_test:
      - eval_time: 14m
        alertname: ReconcileExporterBlind
      - eval_time: 15m
        alertname: ReconcileExporterBlind
        exp_alerts:
          - exp_labels: {severity: warning, form: signal, signal: hot_objects, namespace: monitoring}
            exp_annotations:
              summary: reconcile-exporter's signal hot_objects keeps failing.
              description: >-
                This is a bug in the exporter, and its log says where. That signal's alerts may be missing or wrong.
                The other signals still work.
              dashboard_url: http://localhost:3000/d/reconcile-exporter-fleet
              runbook_url: http://localhost:9741/runbooks/ReconcileExporterBlind.md
              page_url: http://localhost:9741/

  - name: a kind that is read late counts, unless another replica keeps up
    interval: 1m
    input_series:
      - series: reconcile_exporter_watch_up{kind="Late", instance="a"}
        values: 1+0x60
      - series: reconcile_exporter_watch_delay_seconds{kind="Late", instance="a"}
        values: 60+0x60
      - series: reconcile_exporter_watch_up{kind="Covered", instance="a"}
        values: 0+0x60
      - series: reconcile_exporter_watch_delay_seconds{kind="Covered", instance="a"}
        values: 60+0x60
      - series: reconcile_exporter_watch_up{kind="Covered", instance="b"}
        values: 1+0x60
      - series: reconcile_exporter_watch_delay_seconds{kind="Covered", instance="b"}
        values: 4+0x60
    promql_expr_test:
      - expr: count by (kind) (ALERTS{alertname="ReconcileExporterBlind", alertstate="firing"})
        eval_time: 14m
        exp_samples: []
      - expr: count by (kind) (ALERTS{alertname="ReconcileExporterBlind", alertstate="firing"})
        eval_time: 15m
        exp_samples:
          - {labels: '{kind="Late"}', value: 1}

  - name: kinds that were never granted make one notice, and no warning
    interval: 1m
    input_series:
      - series: reconcile_exporter_watch_up{namespace="monitoring", group="example.com", kind="Database"}
        values: 0+0x240
      - series: reconcile_exporter_watch_not_granted{namespace="monitoring", group="example.com", kind="Database"}
        values: 1+0x240
      - series: reconcile_exporter_watch_up{namespace="monitoring", group="other.example", kind="Cache"}
        values: 0+0x240
      - series: reconcile_exporter_watch_not_granted{namespace="monitoring", group="other.example", kind="Cache"}
        values: 1+0x240
    alert_rule_test:
      - eval_time: 14m
        alertname: ReconcileExporterBlind
      - eval_time: 15m
        alertname: ReconcileExporterBlind
        exp_alerts:
          - exp_labels:
              severity: info
              form: not_granted
              namespace: monitoring
            exp_annotations:
              summary: reconcile-exporter has not been granted some custom kinds.
              description: >-
                No alert can fire for them, and the other kinds are not affected. The exporter's page lists them.
                Grant them with the command, or name them in watch.exclude.
              dashboard_url: http://localhost:3000/d/reconcile-exporter-fleet
              runbook_url: http://localhost:9741/runbooks/ReconcileExporterBlind.md
              page_url: http://localhost:9741/
              command: reconcile-exporter rbac | kubectl apply -f -

  - name: a kind that lost its right stays a warning, though a restarted exporter takes it for never granted
    interval: 1m
    input_series:
      - series: reconcile_exporter_watch_up{group="example.com", kind="Database"}
        values: 1+0x4 0+0x60
      - series: reconcile_exporter_watch_not_granted{group="example.com", kind="Database"}
        values: _x10 1+0x55
    promql_expr_test:
      - expr: count by (form, severity) (ALERTS{alertname="ReconcileExporterBlind", alertstate="firing"})
        eval_time: 40m
        exp_samples:
          - labels: '{form="watch", severity="warning"}'
            value: 1
