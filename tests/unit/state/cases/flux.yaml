source: fluxcd/source-controller, fluxcd/kustomize-controller, fluxcd/helm-controller
generation: status.observedGeneration defaults to -1 in the CRD, and moves only on success or a terminal failure.
  While the controller retries, it lags for good and the conditions carry the current generation, which is the answer.
  Conditions that were not set again (Released) keep an old one. Nothing is owed while suspended.
cases:
  - story: An OCI Helm repository is only data. Its status is the default of the CRD, or empty.
    files: [source-controller/internal/controller/helmrepository_controller.go]
    expect: quiet
    object:
      apiVersion: source.toolkit.fluxcd.io/v1
      kind: HelmRepository
      metadata: {generation: 1}
      spec: {type: oci, url: 'oci://example.com/charts'}
      status:
        observedGeneration: -1
  - story: A kustomization was created suspended.
    files: [kustomize-controller/internal/controller/kustomization_controller.go]
    expect: quiet
    object:
      apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {generation: 1}
      spec: {interval: 10m, suspend: true}
      status:
        observedGeneration: -1
  - story: A source was suspended while it failed.
    files: [source-controller/internal/controller/gitrepository_controller.go]
    expect: quiet
    object:
      apiVersion: source.toolkit.fluxcd.io/v1
      kind: GitRepository
      metadata: {generation: 2}
      spec: {interval: 10m, suspend: true}
      status:
        observedGeneration: 1
        conditions:
          - {type: Ready, status: 'False', reason: GitOperationFailed, observedGeneration: 1}
          - {type: FetchFailed, status: 'True', reason: GitOperationFailed, observedGeneration: 1}
  - story: After an edit the fetch fails. The top-level generation lags, yet the operator has answered.
    files: [source-controller/internal/reconcile/reconcile.go]
    expect: stuck
    blame: unknown
    columns:
      - {name: Ready, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
    object:
      apiVersion: source.toolkit.fluxcd.io/v1
      kind: GitRepository
      metadata: {generation: 2}
      spec: {interval: 10m}
      status:
        observedGeneration: 1
        conditions:
          - {type: Reconciling, status: 'True', reason: ProgressingWithRetry, observedGeneration: 2}
          - {type: Ready, status: 'False', reason: GitOperationFailed, observedGeneration: 2}
          - {type: FetchFailed, status: 'True', reason: GitOperationFailed, observedGeneration: 2}
          - {type: ArtifactInStorage, status: 'True', reason: Succeeded, observedGeneration: 1}
  - story: A kustomization has never built.
    files: [kustomize-controller/internal/controller/kustomization_controller.go]
    expect: stuck
    blame: unknown
    columns:
      - {name: Ready, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
    object:
      apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {generation: 1}
      spec: {interval: 10m}
      status:
        observedGeneration: -1
        conditions:
          - {type: Reconciling, status: 'True', reason: ProgressingWithRetry, observedGeneration: 1}
          - {type: Ready, status: 'False', reason: BuildFailed, observedGeneration: 1}
  - story: A kustomization waits for another that never gets ready.
    files: [kustomize-controller/internal/controller/kustomization_controller.go]
    expect: stuck
    blame: object
    object:
      apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {generation: 1}
      spec: {interval: 10m, dependsOn: [{name: infra}]}
      status:
        observedGeneration: -1
        conditions:
          - {type: Ready, status: 'False', reason: DependencyNotReady, observedGeneration: 1}
  - story: A kustomization is applied.
    files: [kustomize-controller/internal/controller/kustomization_controller.go]
    expect: quiet
    columns:
      - {name: Ready, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
    object:
      apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {generation: 2}
      spec: {interval: 10m}
      status:
        observedGeneration: 2
        conditions:
          - {type: Ready, status: 'True', reason: ReconciliationSucceeded, observedGeneration: 2}
          - {type: Healthy, status: 'True', reason: Succeeded, observedGeneration: 2}
  - story: An edit of it is never seen.
    files: [kustomize-controller/internal/controller/kustomization_controller.go]
    expect: unanswered
    object:
      apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {generation: 2}
      spec: {interval: 10m}
      status:
        observedGeneration: 1
        conditions:
          - {type: Ready, status: 'True', reason: ReconciliationSucceeded, observedGeneration: 1}
  - story: An edit needed no upgrade, so Released keeps its old generation.
    files: [helm-controller/internal/controller/helmrelease_controller.go, helm-controller/internal/reconcile/release.go]
    expect: quiet
    object:
      apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {generation: 2}
      spec: {interval: 10m}
      status:
        observedGeneration: 2
        conditions:
          - {type: Ready, status: 'True', reason: InstallSucceeded, observedGeneration: 2}
          - {type: Released, status: 'True', reason: InstallSucceeded, observedGeneration: 1}
  - story: Tests failed, and the spec says to ignore that.
    files: [helm-controller/internal/reconcile/release.go]
    expect: quiet
    columns:
      - {name: Ready, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
    object:
      apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {generation: 1}
      spec: {interval: 10m, test: {enable: true, ignoreFailures: true}}
      status:
        observedGeneration: 1
        conditions:
          - {type: Ready, status: 'True', reason: InstallSucceeded, observedGeneration: 1}
          - {type: Released, status: 'True', reason: InstallSucceeded, observedGeneration: 1}
          - {type: TestSuccess, status: 'False', reason: TestFailed, observedGeneration: 1}
  - story: Drift is only to be reported, and there is some.
    files: [helm-controller/internal/reconcile/atomic_release.go]
    expect: quiet
    object:
      apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {generation: 1}
      spec: {interval: 10m, driftDetection: {mode: warn}}
      status:
        observedGeneration: 1
        conditions:
          - {type: Ready, status: 'True', reason: InstallSucceeded, observedGeneration: 1}
          - {type: Released, status: 'True', reason: InstallSucceeded, observedGeneration: 1}
          - {type: Drifted, status: 'True', reason: DriftDetected, observedGeneration: 1}
  - story: An upgrade failed and was rolled back. Ready's reason sounds like good news.
    files: [helm-controller/internal/reconcile/release.go, helm-controller/internal/reconcile/atomic_release.go]
    expect: stuck
    blame: unknown
    columns:
      - {name: Ready, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
    object:
      apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {generation: 2}
      spec: {interval: 10m}
      status:
        observedGeneration: 2
        upgradeFailures: 4
        conditions:
          - {type: Stalled, status: 'True', reason: RetriesExceeded, observedGeneration: 2}
          - {type: Ready, status: 'False', reason: RollbackSucceeded, observedGeneration: 2}
          - {type: Released, status: 'False', reason: UpgradeFailed, observedGeneration: 2}
          - {type: Remediated, status: 'True', reason: RollbackSucceeded, observedGeneration: 2}
