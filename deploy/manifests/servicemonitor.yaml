# Written by `make generate`. Do not edit.
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: reconcile-exporter
  namespace: monitoring
  labels:
    app.kubernetes.io/instance: reconcile-exporter
    app.kubernetes.io/name: reconcile-exporter
    app.kubernetes.io/version: 0.1.0
    release: kube-prometheus-stack
spec:
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels:
      app.kubernetes.io/name: reconcile-exporter
      app.kubernetes.io/instance: reconcile-exporter
      app.kubernetes.io/component: metrics
  endpoints:
  - port: metrics
    interval: 30s
    relabelings:
    - action: replace
      sourceLabels:
      - __meta_kubernetes_pod_label_reconcile_exporter_shard
      targetLabel: shard
