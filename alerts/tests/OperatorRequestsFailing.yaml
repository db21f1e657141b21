rule_files: [../rules.yaml]
evaluation_interval: 1m
tests:
  - name: the audit log shows a loop of 403s
    interval: 1m
    input_series:
      - series: >-
          reconcile_api_requests_total{namespace="monitoring", operator_namespace="db-system",
          operator="db-operator", verb="list", resource="pods", code="403"}
        values: 0+240x240
      - series: >-
          rest_client_requests_total{namespace="db-system", job="metrics", pod="db-operator-7d9f8b6c5d-x2x4z",
          code="403", method="GET"}
        values: 0+240x240
    alert_rule_test:
      - eval_time: 15m
        alertname: OperatorRequestsFailing
      - eval_time: 16m
        alertname: OperatorRequestsFailing
        exp_alerts:
          - exp_labels:
              severity: warning
              form: audit
              operator_namespace: db-system
              operator: db-operator
              verb: list
              resource: pods
              code: '403'
              namespace: db-system
            exp_annotations:
              summary: The operator db-system/db-operator keeps getting 403 for list on pods.
              description: The API server refuses the request, and the operator retries it without end.
              dashboard_url: http://localhost:3000/d/reconcile-exporter-operator?var-operator_namespace=db-system&var-operator=db-operator
              runbook_url: http://localhost:9741/runbooks/OperatorRequestsFailing.md
              page_url: http://localhost:9741/?operator=db-system/db-operator
              command: reconcile-exporter why deployment/db-operator -n db-system

  - name: without it, the operator's own metrics do
    interval: 1m
    input_series:
      - series: >-
          rest_client_requests_total{namespace="db-system", job="metrics", pod="db-operator-7d9f8b6c5d-x2x4z",
          code="403", method="GET"}
        values: 0+240x240
    alert_rule_test:
      - eval_time: 15m
        alertname: OperatorRequestsFailing
      - eval_time: 16m
        alertname: OperatorRequestsFailing
        exp_alerts:
          - exp_labels:
              severity: warning
              form: client
              operator_namespace: db-system
              operator: db-operator
              namespace: db-system
              code: '403'
            exp_annotations:
              summary: The operator db-system/db-operator keeps getting 403 from the API server.
              description: By its own metrics. Its log, or the audit log, says for which resource.
              dashboard_url: http://localhost:3000/d/reconcile-exporter-operator?var-operator_namespace=db-system&var-operator=db-operator
              runbook_url: http://localhost:9741/runbooks/OperatorRequestsFailing.md
              page_url: http://localhost:9741/?operator=db-system/db-operator
              command: reconcile-exporter why deployment/db-operator -n db-system

  - name: one request has gone without success for long, at any rate
    interval: 1m
    input_series:
      - series: >-
          reconcile_api_refused_seconds{namespace="monitoring", operator_namespace="db-system", operator="db-operator",
          verb="patch", group="apps", resource="statefulsets", code="422", target_namespace="shop", target_name="db"}
        values: 60+60x240
    alert_rule_test:
      - eval_time: 24m
        alertname: OperatorRequestsFailing
      - eval_time: 25m
        alertname: OperatorRequestsFailing
        exp_alerts:
          - exp_labels:
              severity: warning
              form: audit
              operator_namespace: db-system
              operator: db-operator
              verb: patch
              group: apps
              resource: statefulsets
              code: '422'
              namespace: db-system
            exp_annotations:
              summary: The operator db-system/db-operator keeps getting 422 for patch on statefulsets.apps.
              description: The API server refuses the request, and the operator retries it without end.
              dashboard_url: http://localhost:3000/d/reconcile-exporter-operator?var-operator_namespace=db-system&var-operator=db-operator
              runbook_url: http://localhost:9741/runbooks/OperatorRequestsFailing.md
              page_url: http://localhost:9741/?operator=db-system/db-operator
              command: reconcile-exporter why deployment/db-operator -n db-system

  - name: conflicts, and a low rate alone, fire nothing
    interval: 1m
    input_series:
      - series: >-
          reconcile_api_requests_total{namespace="monitoring", operator_namespace="db-system",
          operator="db-operator", verb="list", resource="pods", code="409"}
        values: 0+240x240
      - series: >-
          reconcile_api_requests_total{namespace="monitoring", operator_namespace="db-system",
          operator="db-operator", verb="list", resource="pods", code="403"}
        values: 0+2x240
    promql_expr_test:
      - expr: sum(count_over_time(ALERTS{alertname="OperatorRequestsFailing", alertstate="firing"}[3h]))
        eval_time: 120m
        exp_samples: []

  - name: a kubelet is no operator
    interval: 1m
    input_series:
      - series: rest_client_requests_total{namespace="kube-system", job="kubelet", code="403"}
        values: 0+240x240
    promql_expr_test:
      - expr: sum(count_over_time(ALERTS{alertname="OperatorRequestsFailing", alertstate="firing"}[3h]))
        eval_time: 120m
        exp_samples: []
