# The default values of the released chart.
image:
  repository: reconcile-exporter
  tag: ""
  digest: ""
  pullPolicy: IfNotPresent
  pullSecrets: []
config: {}
log:
  level: info
  format: logfmt
extraArgs: []
replicas: 1
shards: []
rbac:
  create: true
  lookup: auto
  resources: []
  groups: []
  plurals: {}
serviceAccount:
  create: true
  name: ""
  annotations: {}
web:
  tlsSecret: ""
  basicAuthUsers: {}
service:
  annotations: {}
audit:
  enabled: false
  tokenSecret: ""
  tlsSecret: ""
  fanOut: false
  service:
    type: ClusterIP
    clusterIP: ""
    annotations: {}
prometheusRelease: kube-prometheus-stack
serviceMonitor:
  enabled: auto
  labels: {}
  interval: 30s
  scrapeTimeout: ""
  basicAuthSecret: ""
  tlsConfig: {}
  relabelings: []
  metricRelabelings: []
dashboards:
  enabled: true
  namespace: ""
  labels:
    grafana_dashboard: "1"
  annotations: {}
networkPolicy:
  enabled: false
  metricsFrom:
    - podSelector: {}
  auditFrom: []
  egress:
    - ports:
        - {port: 443, protocol: TCP}
        - {port: 6443, protocol: TCP}
        - {port: 53, protocol: UDP}
        - {port: 53, protocol: TCP}
resources:
  requests:
    cpu: 50m
    memory: 128Mi
  limits:
    memory: 512Mi
podSecurityContext:
  runAsNonRoot: true
  seccompProfile:
    type: RuntimeDefault
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities:
    drop: [ALL]
commonLabels: {}
podLabels: {}
podAnnotations: {}
priorityClassName: ""
nodeSelector: {}
tolerations: []
affinity: {}
topologySpreadConstraints: []
prometheusRule:
  enabled: auto
  labels: {}
  alertLabels: {}
  disabled: []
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
    fight_reverts: 3
    fight_hold: 45m
    recreation_rate: 0.003
    growth_rate: 0.016
    thrash_window: 15m
    thrash_for: 45m
    size_bytes: 1048576
    request_window: 5m
    request_for: 15m
    noop_rate: 0.5
    noop_share: 0.5
    noop_rate_per_object: 0.05
    refusal_rate: 0.2
    operator_down_for: 10m
    operator_down_hold: 10m
    restarts: 3
    restart_window: 30m
    lease_stale_after: 5m
    exporter_down_for: 10m
    exporter_memory: 1d
    blind_for: 15m
  runbookBase: http://localhost:9741/runbooks
