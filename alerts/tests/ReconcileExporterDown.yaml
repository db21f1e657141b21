rule_files: [../rules.yaml]
evaluation_interval: 1m
tests:
  - name: the exporter vanishes from one of two clusters
    interval: 1m
    input_series:
      - series: reconcile_exporter_build_info{namespace="monitoring", job="any-name", cluster="east"}
        values: 1+0x4 stale
      - series: reconcile_exporter_build_info{namespace="monitoring", job="any-name", cluster="west"}
        values: 1+0x240
    alert_rule_test:
      - eval_time: 14m
        alertname: ReconcileExporterDown
      - eval_time: 15m
        alertname: ReconcileExporterDown
        exp_alerts:
          - exp_labels:
              severity: warning
              namespace: monitoring
              cluster: east
            exp_annotations:
              summary: No reconcile-exporter can be scraped.
              description: No alert about an operator can fire until one is back.
              dashboard_url: http://localhost:3000/d/reconcile-exporter-fleet?var-cluster=east
              runbook_url: http://localhost:9741/runbooks/ReconcileExporterDown.md
              page_url: http://localhost:9741/

  - name: it has never answered
    interval: 1m
    input_series:
      - series: up{namespace="monitoring", job="reconcile-exporter"}
        values: 0+0x240
    alert_rule_test:
      - eval_time: 9m
        alertname: ReconcileExporterDown
      - eval_time: 10m
        alertname: ReconcileExporterDown
        exp_alerts:
          - exp_labels:
              severity: warning
              namespace: monitoring
            exp_annotations:
              summary: No reconcile-exporter can be scraped.
              description: No alert about an operator can fire until one is back.
              dashboard_url: http://localhost:3000/d/reconcile-exporter-fleet
              runbook_url: http://localhost:9741/runbooks/ReconcileExporterDown.md
              page_url: http://localhost:9741/

  - name: it has never been a target
    interval: 1m
    input_series:
      - series: up{namespace="monitoring", job="kubelet"}
        values: 1+0x240
    alert_rule_test:
      - eval_time: 9m
        alertname: ReconcileExporterDown
      - eval_time: 10m
        alertname: ReconcileExporterDown
        exp_alerts:
          - exp_labels:
              severity: warning
            exp_annotations:
              summary: No reconcile-exporter can be scraped.
              description: No alert about an operator can fire until one is back.
              dashboard_url: http://localhost:3000/d/reconcile-exporter-fleet
              runbook_url: http://localhost:9741/runbooks/ReconcileExporterDown.md
              page_url: http://localhost:9741/

  - name: a restart, or the loss of one replica, fires nothing
    interval: 1m
    input_series:
      - series: reconcile_exporter_build_info{namespace="monitoring", job="any-name", instance="a"}
        values: 1+0x20 stale
      - series: reconcile_exporter_build_info{namespace="monitoring", job="any-name", instance="b"}
        values: _x25 1+0x200
    promql_expr_test:
      - expr: sum(count_over_time(ALERTS{alertname="ReconcileExporterDown", alertstate="firing"}[3h]))
        eval_time: 120m
        exp_samples: []

  - name: one shard of two is gone
    interval: 1m
    input_series:
      - series: reconcile_exporter_build_info{namespace="monitoring", shard="default"}
        values: 1+0x240
      - series: reconcile_exporter_build_info{namespace="monitoring", shard="crossplane"}
        values: 1+0x4 stale
    alert_rule_test:
      - eval_time: 14m
        alertname: ReconcileExporterDown
      - eval_time: 15m
        alertname: ReconcileExporterDown
        exp_alerts:
          - exp_labels:
              severity: warning
              namespace: monitoring
              shard: crossplane
            exp_annotations:
              summary: No reconcile-exporter of the shard crossplane can be scraped.
              description: No alert about an operator can fire until one is back.
              dashboard_url: http://localhost:3000/d/reconcile-exporter-fleet
              runbook_url: http://localhost:9741/runbooks/ReconcileExporterDown.md
              page_url: http://localhost:9741/
