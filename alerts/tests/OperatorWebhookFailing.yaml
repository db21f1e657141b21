rule_files: [../rules.yaml]
evaluation_interval: 1m
tests:
  - name: every call fails
    interval: 1m
    input_series:
      - series: >-
          apiserver_admission_webhook_rejection_count{namespace="default", job="apiserver", name="db.example.com",
          type="validating", operation="UPDATE", error_type="calling_webhook_error", rejection_code="503"}
        values: 0+2x240
    alert_rule_test:
      - eval_time: 15m
        alertname: OperatorWebhookFailing
      - eval_time: 16m
        alertname: OperatorWebhookFailing
        exp_alerts:
          - exp_labels:
              severity: warning
              webhook: db.example.com
            exp_annotations:
              summary: The API server keeps failing to call the admission webhook db.example.com.
              description: >-
                It refuses each request for which the call fails. The webhook's certificate may have expired, or nothing
                serves it.
              dashboard_url: http://localhost:3000/d/reconcile-exporter-fleet
              runbook_url: http://localhost:9741/runbooks/OperatorWebhookFailing.md
              page_url: http://localhost:9741/

  - name: a policy's denials fire nothing
    interval: 1m
    input_series:
      - series: >-
          apiserver_admission_webhook_rejection_count{job="apiserver", name="policy.example.com", error_type="no_error",
          rejection_code="403"}
        values: 0+60x240
    promql_expr_test:
      - expr: sum(count_over_time(ALERTS{alertname="OperatorWebhookFailing"}[3h]))
        eval_time: 120m
        exp_samples: []
