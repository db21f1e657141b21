source: grafana/grafana-operator
generation: Only conditions have one, stamped on each pass. Conditions that no longer apply are removed, not set
  to False. Content kinds also write lastResync on every pass, by default each ten minutes, with no other change.
cases:
  - story: A healthy dashboard.
    files: [controllers/dashboard_controller.go, controllers/controller_shared.go]
    expect: quiet
    columns:
      - {name: No matching instances, jsonPath: .status.NoMatchingInstances}
      - {name: Last resync, jsonPath: .status.lastResync}
    object:
      apiVersion: grafana.integreatly.org/v1beta1
      kind: GrafanaDashboard
      metadata: {generation: 2}
      spec: {instanceSelector: {matchLabels: {app: grafana}}}
      status:
        conditions:
          - {type: DashboardSynchronized, status: 'True', reason: ApplySuccessful, observedGeneration: 2}
  - story: A suspended dashboard.
    files: [controllers/dashboard_controller.go, controllers/controller_shared.go]
    expect: quiet
    columns:
      - {name: No matching instances, jsonPath: .status.NoMatchingInstances}
      - {name: Last resync, jsonPath: .status.lastResync}
    object:
      apiVersion: grafana.integreatly.org/v1beta1
      kind: GrafanaDashboard
      metadata: {generation: 3}
      spec: {instanceSelector: {matchLabels: {app: grafana}}, suspend: true}
      status:
        conditions:
          - {type: Suspended, status: 'True', reason: ApplySuspended, observedGeneration: 3}
  - story: No ready Grafana matches the selector. The controller treats that as an error.
    files: [controllers/dashboard_controller.go, controllers/controller_shared.go]
    expect: stuck
    blame: object
    columns:
      - {name: No matching instances, jsonPath: .status.NoMatchingInstances}
      - {name: Last resync, jsonPath: .status.lastResync}
    object:
      apiVersion: grafana.integreatly.org/v1beta1
      kind: GrafanaDashboard
      metadata: {generation: 1}
      spec: {instanceSelector: {matchLabels: {app: grafana}}}
      status:
        NoMatchingInstances: true
        conditions:
          - {type: NoMatchingInstance, status: 'True', reason: EmptyAPIReply, observedGeneration: 1}
  - story: The model cannot be loaded.
    files: [controllers/dashboard_controller.go, controllers/controller_shared.go]
    expect: stuck
    blame: object
    columns:
      - {name: No matching instances, jsonPath: .status.NoMatchingInstances}
      - {name: Last resync, jsonPath: .status.lastResync}
    object:
      apiVersion: grafana.integreatly.org/v1beta1
      kind: GrafanaDashboard
      metadata: {generation: 1}
      spec: {instanceSelector: {matchLabels: {app: grafana}}, configMapRef: {name: typo, key: a}}
      status:
        conditions:
          - {type: InvalidSpec, status: 'True', reason: InvalidModelResolution, observedGeneration: 1}
  - story: Grafana does not take the dashboard.
    files: [controllers/dashboard_controller.go, controllers/controller_shared.go]
    expect: stuck
    blame: unknown
    columns:
      - {name: No matching instances, jsonPath: .status.NoMatchingInstances}
      - {name: Last resync, jsonPath: .status.lastResync}
    object:
      apiVersion: grafana.integreatly.org/v1beta1
      kind: GrafanaDashboard
      metadata: {generation: 1}
      spec: {instanceSelector: {matchLabels: {app: grafana}}}
      status:
        conditions:
          - {type: DashboardSynchronized, status: 'False', reason: ApplyFailed, observedGeneration: 1}
  - story: A healthy instance.
    files: [controllers/grafana_controller.go]
    expect: quiet
    object:
      apiVersion: grafana.integreatly.org/v1beta1
      kind: Grafana
      metadata: {generation: 1}
      spec: {config: {}}
      status:
        stage: complete
        stageStatus: success
        conditions:
          - {type: GrafanaReady, status: 'True', reason: GrafanaReady, observedGeneration: 1}
  - story: A stage fails, and GrafanaReady is removed.
    files: [controllers/grafana_controller.go]
    expect: stuck
    blame: unknown
    object:
      apiVersion: grafana.integreatly.org/v1beta1
      kind: Grafana
      metadata: {generation: 2}
      spec: {config: {}}
      status:
        stage: deployment
        stageStatus: failed
        lastMessage: could not update the Deployment
