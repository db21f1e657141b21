source: external-secrets/external-secrets
generation: There is none. syncedResourceVersion is GENERATION-HASH of the last successful sync, and lags for good
  under CreatedOnce or an interval of 0. refreshTime is a heartbeat only under the Periodic policy, with an interval
  above 0, and within any sync windows.
cases:
  - story: A secret is synced.
    files: [pkg/controllers/externalsecret/externalsecret_controller.go]
    expect: quiet
    object:
      apiVersion: external-secrets.io/v1
      kind: ExternalSecret
      metadata: {generation: 1}
      spec: {refreshInterval: 1h0m0s}
      status:
        refreshTime: '2026-01-01T11:30:00Z'
        syncedResourceVersion: 1-ab12
        conditions:
          - {type: Ready, status: 'True', reason: SecretSynced}
  - story: A secret is made once. Later edits are ignored on purpose.
    files: [pkg/controllers/externalsecret/externalsecret_controller.go]
    expect: quiet
    object:
      apiVersion: external-secrets.io/v1
      kind: ExternalSecret
      metadata: {generation: 2}
      spec: {refreshInterval: 1h0m0s, refreshPolicy: CreatedOnce}
      status:
        refreshTime: '2025-12-01T00:00:00Z'
        syncedResourceVersion: 1-ab12
        conditions:
          - {type: Ready, status: 'True', reason: SecretSynced}
  - story: A secret has an interval of 0, and is never refreshed.
    files: [pkg/controllers/externalsecret/externalsecret_controller.go]
    expect: quiet
    object:
      apiVersion: external-secrets.io/v1
      kind: ExternalSecret
      metadata: {generation: 1}
      spec: {refreshInterval: 0s}
      status:
        refreshTime: '2025-12-01T00:00:00Z'
        syncedResourceVersion: 1-ab12
        conditions:
          - {type: Ready, status: 'True', reason: SecretSynced}
  - story: A secret is refreshed only when edited, though it still has the default interval.
    files: [pkg/controllers/externalsecret/externalsecret_controller.go]
    expect: quiet
    object:
      apiVersion: external-secrets.io/v1
      kind: ExternalSecret
      metadata: {generation: 1}
      spec: {refreshInterval: 1h0m0s, refreshPolicy: OnChange}
      status:
        refreshTime: '2025-12-01T00:00:00Z'
        syncedResourceVersion: 1-ab12
        conditions:
          - {type: Ready, status: 'True', reason: SecretSynced}
  - story: Refreshes are allowed only in a monthly window.
    files: [pkg/controllers/externalsecret/externalsecret_controller.go]
    expect: quiet
    object:
      apiVersion: external-secrets.io/v1
      kind: ExternalSecret
      metadata: {generation: 1}
      spec: {refreshInterval: 1h0m0s, syncWindows: {kind: allow, windows: [{schedule: 0 0 2 * *, duration: 2h}]}}
      status:
        refreshTime: '2025-12-02T01:30:00Z'
        syncedResourceVersion: 1-ab12
        conditions:
          - {type: Ready, status: 'True', reason: SecretSynced}
  - story: There is no Secret yet to merge into, which the policy allows.
    files: [pkg/controllers/externalsecret/externalsecret_controller.go]
    expect: quiet
    object:
      apiVersion: external-secrets.io/v1
      kind: ExternalSecret
      metadata: {generation: 1}
      spec: {refreshInterval: 1h0m0s, target: {creationPolicy: Merge}}
      status:
        refreshTime: '2026-01-01T11:30:00Z'
        syncedResourceVersion: 1-ab12
        conditions:
          - {type: Ready, status: 'True', reason: SecretMissing}
  - story: A sync fails. One reason serves for a mistyped key, a missing store and an outage.
    files: [pkg/controllers/externalsecret/externalsecret_controller.go]
    expect: stuck
    blame: object
    object:
      apiVersion: external-secrets.io/v1
      kind: ExternalSecret
      metadata: {generation: 1}
      spec: {refreshInterval: 1h0m0s}
      status:
        conditions:
          - {type: Ready, status: 'False', reason: SecretSyncedError}
  - story: The provider offers no way to check a store.
    files: [pkg/controllers/secretstore/common.go]
    expect: quiet
    object:
      apiVersion: external-secrets.io/v1
      kind: SecretStore
      metadata: {generation: 1}
      spec: {provider: {webhook: {}}}
      status:
        conditions:
          - {type: Ready, status: 'True', reason: ValidationUnknown}
  - story: A store cannot log in. An outage of the provider gives the same reason.
    files: [pkg/controllers/secretstore/common.go]
    expect: stuck
    blame: object
    object:
      apiVersion: external-secrets.io/v1
      kind: SecretStore
      metadata: {generation: 1}
      spec: {provider: {vault: {}}}
      status:
        conditions:
          - {type: Ready, status: 'False', reason: InvalidProviderConfig}
