source: padok-team/burrito
generation: No status.observedGeneration; do not rely on one in the conditions.
cases:
  - story: The layer is applied and idle between drift checks.
    files: [internal/controllers/terraformlayer/conditions.go, internal/controllers/terraformlayer/states.go]
    expect: quiet
    columns:
      - {name: State, jsonPath: .status.state}
      - {name: Branch, jsonPath: .spec.branch}
      - {name: Path, jsonPath: .spec.path}
      - {name: Last Result, jsonPath: .status.lastResult}
    object:
      apiVersion: config.terraform.padok.cloud/v1alpha1
      kind: TerraformLayer
      metadata: {generation: 1}
      spec:
        branch: main
        path: network
        repository: {name: infra, namespace: burrito}
        remediationStrategy: {autoApply: true}
      status:
        state: Idle
        lastResult: 'Plan: 0 to create, 0 to update, 0 to delete'
        lastRun: {name: example-plan-x1, action: plan, commit: 4be1c07, date: '2026-01-01T09:00:00Z'}
        conditions:
          - {type: IsRunning, status: 'False', reason: RunFinished, message: The last run has finished}
          - {type: IsLastPlanTooOld, status: 'False', reason: PlanIsRecent, message: The plan has been made less
              than 4h0m0s ago.}
          - {type: IsLastRelevantCommitPlanned, status: 'True', reason: LastRelevantCommitPlanned, message: The
              last relevant commit has already been planned}
          - {type: HasLastPlanFailed, status: 'False', reason: LastPlanHasSucceeded, message: The last plan has
              succeeded}
          - {type: IsApplyUpToDate, status: 'True', reason: ApplyUpToDate, message: Last planned artifact is the
              same as the last applied one}
          - {type: IsSyncScheduled, status: 'False', reason: NoSyncScheduled, message: No sync has been manually
              scheduled}
          - {type: HasLastRunReachedRetryLimit, status: 'False', reason: LastRunNotFailed, message: The last run
              has not failed}
  - story: Automatic apply is off, so a good plan waits for a person.
    files: [internal/controllers/terraformlayer/conditions.go, internal/controllers/terraformlayer/states.go]
    expect: quiet
    columns:
      - {name: State, jsonPath: .status.state}
      - {name: Branch, jsonPath: .spec.branch}
      - {name: Path, jsonPath: .spec.path}
      - {name: Last Result, jsonPath: .status.lastResult}
    object:
      apiVersion: config.terraform.padok.cloud/v1alpha1
      kind: TerraformLayer
      metadata: {generation: 1}
      spec:
        branch: main
        path: network
        repository: {name: infra, namespace: burrito}
        remediationStrategy: {autoApply: false}
      status:
        state: ApplyNeeded
        lastResult: 'Plan: 2 to create, 0 to update, 0 to delete'
        lastRun: {name: example-plan-x1, action: plan, commit: 4be1c07, date: '2026-01-01T09:00:00Z'}
        conditions:
          - {type: IsRunning, status: 'False', reason: RunFinished, message: The last run has finished}
          - {type: IsLastPlanTooOld, status: 'False', reason: PlanIsRecent, message: The plan has been made less
              than 4h0m0s ago.}
          - {type: IsLastRelevantCommitPlanned, status: 'True', reason: LastRelevantCommitPlanned, message: The
              last relevant commit has already been planned}
          - {type: HasLastPlanFailed, status: 'False', reason: LastPlanHasSucceeded, message: The last plan has
              succeeded}
          - {type: IsApplyUpToDate, status: 'False', reason: NoApplyHasRun, message: 'Apply has not run yet but
              a plan is available, launching apply'}
          - {type: IsSyncScheduled, status: 'False', reason: NoSyncScheduled, message: No sync has been manually
              scheduled}
          - {type: HasLastRunReachedRetryLimit, status: 'False', reason: LastRunNotFailed, message: The last run
              has not failed}
  - story: Planning failed until the retries ran out.
    files: [internal/controllers/terraformlayer/conditions.go, internal/controllers/terraformlayer/states.go]
    expect: stuck
    blame: unknown
    columns:
      - {name: State, jsonPath: .status.state}
      - {name: Branch, jsonPath: .spec.branch}
      - {name: Path, jsonPath: .spec.path}
      - {name: Last Result, jsonPath: .status.lastResult}
    object:
      apiVersion: config.terraform.padok.cloud/v1alpha1
      kind: TerraformLayer
      metadata: {generation: 1}
      spec:
        branch: main
        path: network
        repository: {name: infra, namespace: burrito}
        remediationStrategy: {autoApply: true}
      status:
        state: MaxRetriesReached
        lastResult: Error getting last Result
        lastRun: {name: example-plan-x1, action: plan, commit: 4be1c07, date: '2026-01-01T09:00:00Z'}
        conditions:
          - {type: IsRunning, status: 'False', reason: RunFinished, message: The last run has finished}
          - {type: IsLastPlanTooOld, status: 'False', reason: PlanIsRecent, message: The plan has been made less
              than 4h0m0s ago.}
          - {type: IsLastRelevantCommitPlanned, status: 'True', reason: LastRelevantCommitPlanned, message: The
              last relevant commit has already been planned}
          - {type: HasLastPlanFailed, status: 'True', reason: NoPlanSum, message: 'The last plan has no sum, considering
              plan failed'}
          - {type: IsApplyUpToDate, status: 'True', reason: ApplyUpToDate, message: Last planned artifact is the
              same as the last applied one}
          - {type: IsSyncScheduled, status: 'False', reason: NoSyncScheduled, message: No sync has been manually
              scheduled}
          - {type: HasLastRunReachedRetryLimit, status: 'True', reason: HasReachedRetryLimit, message: The last
              plan run has reached the retry limit (5)}
