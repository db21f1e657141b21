# Written by `make generate`. Do not edit.
image:
  repository: reconcile-exporter
  tag: ''
  digest: ''
  pullPolicy: IfNotPresent
log:
  level: info
  format: logfmt
replicas: 1
storage:
  retentionTime: 7d
  retentionSize: 256MiB
  claim:
    enabled: false
    size: 1Gi
    storageClass: ''
rbac:
  create: true
  lookup: auto
  popular: auto
  view: false
  everything: false
serviceAccount:
  create: true
  name: ''
web:
  tlsSecret: ''
service: {}
audit:
  enabled: false
  tokenSecret: ''
  tlsSecret: ''
  fanOut: false
  service:
    type: ClusterIP
    clusterIP: ''
prometheusRelease: kube-prometheus-stack
serviceMonitor:
  enabled: auto
  interval: 30s
  scrapeTimeout: ''
  basicAuthSecret: ''
dashboards:
  enabled: true
  namespace: ''
networkPolicy:
  enabled: false
priorityClassName: ''
prometheusRule:
  enabled: auto
  objectFaultSeverity: info
  pageBase: ''
  runbookBase: ''
  grafanaBase: ''
  thresholds:
    confirm_for: 2m
    bridge: 5m
    loop_rate: 0.6
    loop_window: 5m
    loop_for: 15m
    fleet_objects: 10
    fleet_rate: 2.0
    unresponsive_after: 10m
    rollout_after: 1h
    finalizer_after: 1h
    child_missing_after: 15m
    regressed_objects: 5
    regressed_share: 0.25
    regressed_hold: 1d
    rolled_out_within: 1h
    flap_relapses: 5
    relapse_after: 10s
    flap_objects: 5
    flap_for: 30m
    flap_hold: 30m
    overdue_after: 30m
    overdue_periods: 10
    overdue_objects: 3
    fight_reverts: 3
    fight_hold: 45m
    recreation_rate: 0.003
    growth_rate: 0.016
    thrash_window: 15m
    thrash_for: 45m
    replacement_rate: 0.001
    mass_deletion_size: 3
    flood_rate: 0.05
    flood_taken_share: 0.25
    flood_for: 2h
    size_bytes: 1048576
    request_window: 5m
    request_for: 15m
    noop_rate: 0.5
    noop_share: 0.5
    noop_rate_per_object: 0.05
    refusal_rate: 0.2
    refusal_after: 10m
    refusal_pause: 13m
    refusal_hold: 1h10m
    refusal_window: 20m
    operator_down_for: 10m
    operator_down_hold: 10m
    restarts: 3
    restart_window: 30m
    lease_stale_after: 5m
    exporter_down_for: 10m
    exporter_memory: 1d
    blind_for: 15m
