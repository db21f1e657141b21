source: argoproj-labs/gitops-promoter
generation: observedGeneration is in status and on the Ready condition.
cases:
  - story: A change soaks in staging for a required three days.
    files: [api/v1alpha1/timedcommitstatus_types.go, internal/utils/utils.go]
    expect: quiet
    columns:
      - {name: PromotionStrategy, jsonPath: .spec.promotionStrategyRef.name}
      - {name: Ready, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
    object:
      apiVersion: promoter.argoproj.io/v1alpha1
      kind: TimedCommitStatus
      metadata: {generation: 1}
      spec:
        promotionStrategyRef: {name: shop}
        environments:
          - {branch: env/staging, duration: 72h}
      status:
        observedGeneration: 1
        environments:
          - {branch: env/staging, sha: 3f2a9c1d3f2a9c1d3f2a9c1d3f2a9c1d3f2a9c1d, commitTime: '2025-12-31T09:00:00Z',
            requiredDuration: 72h0m0s, phase: pending, atMostDurationRemaining: 45h0m0s}
        conditions:
          - {type: Ready, status: 'True', reason: ReconciliationSuccess, message: Reconciliation successful, observedGeneration: 1}
  - story: A gate is meant to be pending and has been published as pending.
    files: [api/v1alpha1/commitstatus_types.go, internal/utils/utils.go]
    expect: quiet
    columns:
      - {name: Phase, jsonPath: .status.phase}
      - {name: Sha, jsonPath: .status.sha}
      - {name: Name, jsonPath: .spec.name}
      - {name: Ready, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
    object:
      apiVersion: promoter.argoproj.io/v1alpha1
      kind: CommitStatus
      metadata:
        generation: 1
        labels: {promoter.argoproj.io/commit-status: timer}
      spec:
        gitRepositoryRef: {name: shop}
        sha: 3f2a9c1d3f2a9c1d3f2a9c1d3f2a9c1d3f2a9c1d
        name: timer/env/staging
        description: Waiting for 72h0m0s duration gate to complete on env/staging
        phase: pending
      status:
        observedGeneration: 1
        id: '8812'
        sha: 3f2a9c1d3f2a9c1d3f2a9c1d3f2a9c1d3f2a9c1d
        phase: pending
        conditions:
          - {type: Ready, status: 'True', reason: ReconciliationSuccess, message: Reconciliation successful, observedGeneration: 1}
  - story: The pending gate cannot be published to the Git host.
    files: [api/v1alpha1/commitstatus_types.go, internal/utils/utils.go]
    expect: stuck
    blame: unknown
    columns:
      - {name: Phase, jsonPath: .status.phase}
      - {name: Sha, jsonPath: .status.sha}
      - {name: Name, jsonPath: .spec.name}
      - {name: Ready, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
    object:
      apiVersion: promoter.argoproj.io/v1alpha1
      kind: CommitStatus
      metadata:
        generation: 1
        labels: {promoter.argoproj.io/commit-status: timer}
      spec:
        gitRepositoryRef: {name: shop}
        sha: 3f2a9c1d3f2a9c1d3f2a9c1d3f2a9c1d3f2a9c1d
        name: timer/env/staging
        description: Waiting for 72h0m0s duration gate to complete on env/staging
        phase: pending
      status:
        observedGeneration: 1
        conditions:
          - {type: Ready, status: 'False', reason: ReconciliationError, message: 'Reconciliation failed: failed
              to set CommitStatus state: 401 Bad credentials', observedGeneration: 1}
