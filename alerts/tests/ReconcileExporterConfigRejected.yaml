rule_files: [../rules.yaml]
evaluation_interval: 1m
tests:
  - name: the file is refused
    interval: 1m
    input_series:
      - series: reconcile_exporter_config_last_reload_successful{namespace="monitoring"}
        values: 0+0x240
    alert_rule_test:
      - eval_time: 1m
        alertname: ReconcileExporterConfigRejected
      - eval_time: 2m
        alertname: ReconcileExporterConfigRejected
        exp_alerts:
          - exp_labels:
              severity: warning
              namespace: monitoring
            exp_annotations:
              summary: reconcile-exporter refuses its changed config file.
              description: >-
                The earlier settings are still in force, and the exporter would not start with this file. Its page and
                its log name the key that is wrong.
              dashboard_url: http://localhost:3000/d/reconcile-exporter-fleet
              runbook_url: http://localhost:9741/runbooks/ReconcileExporterConfigRejected.md
              page_url: http://localhost:9741/

  - name: a mistake that is mended within a minute
    interval: 1m
    input_series:
      - series: reconcile_exporter_config_last_reload_successful{namespace="monitoring"}
        values: 1 0 0 1+0x10
    promql_expr_test:
      - expr: count_over_time(ALERTS{alertname="ReconcileExporterConfigRejected", alertstate="firing"}[10m])
        eval_time: 10m
        exp_samples: []
