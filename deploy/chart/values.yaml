# docs/install.md explains these. An unknown key or a wrong type is refused.

image:
  # No image is published: build deploy/Dockerfile, push it, and name it here.
  repository: reconcile-exporter
  # Default: the chart's appVersion.
  tag: ""
  # sha256:..., in place of the tag.
  digest: ""
  pullPolicy: IfNotPresent
  # Names of Secrets.
  pullSecrets: []

# The exporter's config file. The roles follow its `watch` and `canaries`. Its `thresholds` and
# `severities` are those of prometheusRule.
config: {}
#  watch:
#    namespaces: [team-a]
#    exclude: ["*.crossplane.io"]

log:
  level: info
  format: logfmt

extraArgs: []

# Of each shard. Replicas watch the same things side by side.
replicas: 1

# A Deployment each, beside the one named `default`, which watches all other groups. A group brings its subgroups,
# and belongs to the first shard that covers it. A shard may have its own `replicas` and `resources`.
shards: []
#  - name: crossplane
#    groups: [crossplane.io, upbound.io]

# The history of findings, and what outlasts a restart. By default it is on an emptyDir, and goes with its Pod.
storage:
  retentionTime: 7d
  retentionSize: 256MiB
  # A PersistentVolumeClaim for each shard, so that it outlasts the Pod too. It needs `replicas: 1`.
  claim:
    enabled: false
    size: 1Gi
    # Default: the cluster's.
    storageClass: ""
    annotations: {}

rbac:
  create: true
  # Grant the kinds of the cluster's CRDs by name, at each install and upgrade. `helm template` finds none.
  # auto: unless config.watch.namespaces is set, because a namespace's admin may not read CRDs.
  lookup: auto
  # Grant the API groups of popular operators, installed or not, without the kinds known to hold credentials.
  # auto: unless config.watch.namespaces is set, because a namespace's admin cannot grant what they do not hold.
  popular: auto
  # Bind the cluster's `view` role, to which many operators add their kinds. It also opens ConfigMaps and Pods' logs.
  view: false
  # Grant list and watch on everything, now and later. That includes every Secret.
  everything: false
  # Further kinds, by their CRD's name: topics.kafka.example.com. `reconcile-exporter rbac --output values` lists them.
  resources: []
  # Further API groups, with every kind that they have now or later. Built-in groups are refused.
  groups: []
  # The plural of each canary's kind that is not looked up: {Topic.kafka.example.com: topics}.
  plurals: {}

serviceAccount:
  create: true
  # Default: the name of the other objects.
  name: ""
  annotations: {}

web:
  # A kubernetes.io/tls Secret. The exporter, its probes and the ServiceMonitor then use HTTPS.
  tlsSecret: ""
  # User names and their bcrypt hashes. The probes need no password.
  basicAuthUsers: {}

service:
  annotations: {}

# The receiver for the API server's audit events.
audit:
  enabled: false
  # A Secret whose key `token` holds the bearer token.
  tokenSecret: ""
  # A kubernetes.io/tls Secret. The API server needs it; a log shipper can do without.
  tlsSecret: ""
  # Needed with more than one Pod: the Service is then headless, and your shipper posts each event to every address.
  fanOut: false
  service:
    type: ClusterIP
    # The API server seldom resolves cluster DNS, so give it a fixed address.
    clusterIP: ""
    annotations: {}

# The name of your kube-prometheus-stack release, which picks up only what has it as the label `release`.
prometheusRelease: kube-prometheus-stack

serviceMonitor:
  # auto: if the cluster serves the kind and config.watch.namespaces is not set.
  enabled: auto
  labels: {}
  interval: 30s
  # Default: Prometheus's own. No longer than the interval.
  scrapeTimeout: ""
  # With web.basicAuthUsers: a Secret with the keys `username` and `password`.
  basicAuthSecret: ""
  # Default with web.tlsSecret: trust its ca.crt, for the name SERVICE.NAMESPACE.svc.
  tlsConfig: {}
  relabelings: []
  metricRelabelings: []

dashboards:
  enabled: true
  # Default: the release's.
  namespace: ""
  # What Grafana's sidecar looks for.
  labels:
    grafana_dashboard: "1"
  annotations: {}

networkPolicy:
  enabled: false
  # NetworkPolicy peers. An empty list admits nobody.
  metricsFrom:
    - podSelector: {}
  auditFrom: []
  # The API server, and DNS where it is reached by name.
  egress:
    - ports:
        - {port: 443, protocol: TCP}
        - {port: 6443, protocol: TCP}
        - {port: 53, protocol: UDP}
        - {port: 53, protocol: TCP}

# For 10,000 custom resources and 30,000 Pods. docs/performance.md has other sizes.
resources:
  requests:
    cpu: 100m
    memory: 192Mi
  limits:
    memory: 512Mi

# The user is the image's, or the one that OpenShift assigns.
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
# Default: a shard's replicas prefer different nodes.
affinity: {}
topologySpreadConstraints: []

prometheusRule:
  # auto: as for the ServiceMonitor.
  enabled: auto
  labels: {}
  # Added to every alert. Not `cluster`, nor any other that the rules match on: give that to the series, or to
  # Prometheus as an external label. A `team` here goes to the alerts that have none; a `severity`, to all but those
  # in `severities`.
  alertLabels: {}
  # By the alert's name: info, warning or critical, as in {OperatorFieldFight: critical}.
  severities: {}
  # Of OperatorRolloutStuck where the object itself is to blame, or only a part of it fails: info or warning.
  objectFaultSeverity: info
  # Names of alerts to leave out.
  disabled: []
  # Where your on-call reaches the exporter's page. Default: runbookBase without its /runbooks, else the Service.
  pageBase: ""
  # Default: the page's /runbooks.
  runbookBase: ""
  # Where your on-call reaches Grafana. Default: the Service of prometheusRelease's Grafana, in dashboards.namespace.
  grafanaBase: ""
  # A time is a duration such as 1h30m, or seconds. A rate is a second.
# From here on, written by `make generate`.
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
