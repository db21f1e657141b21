source: operator-framework/operator-lifecycle-manager
generation: None of the three kinds has one. installPlanGeneration counts plans, and lastUpdated moves only on change.
  The conditions of a ClusterServiceVersion are a history of phases, with no type or status.
cases:
  - story: An upgrade waits for a person.
    files: [pkg/controller/operators/catalog/subscription/state.go]
    expect: quiet
    object:
      apiVersion: operators.coreos.com/v1alpha1
      kind: Subscription
      metadata: {generation: 1}
      spec: {installPlanApproval: Manual}
      status:
        state: UpgradePending
        installedCSV: a.v1
        currentCSV: a.v2
        installPlanGeneration: 2
        conditions:
          - {type: CatalogSourcesUnhealthy, status: 'False', reason: AllCatalogSourcesHealthy}
          - {type: InstallPlanPending, status: 'True', reason: RequiresApproval}
  - story: An approved upgrade never ends.
    files: [pkg/controller/operators/catalog/subscription/state.go]
    expect: stuck
    blame: unknown
    object:
      apiVersion: operators.coreos.com/v1alpha1
      kind: Subscription
      metadata: {generation: 1}
      spec: {installPlanApproval: Manual}
      status:
        state: UpgradePending
        installedCSV: a.v1
        currentCSV: a.v2
        conditions:
          - {type: CatalogSourcesUnhealthy, status: 'False', reason: AllCatalogSourcesHealthy}
          - {type: InstallPlanPending, status: 'True', reason: Installing}
  - story: An install plan waits for a person.
    files: [pkg/controller/operators/catalog/operator.go]
    expect: quiet
    object:
      apiVersion: operators.coreos.com/v1alpha1
      kind: InstallPlan
      metadata: {generation: 1}
      spec: {approval: Manual, approved: false}
      status:
        phase: RequiresApproval
        plan: [{resolving: a.v2, status: Unknown}]
  - story: The plan was approved, and its phase never moved.
    files: [pkg/controller/operators/catalog/operator.go]
    expect: stuck
    blame: unknown
    object:
      apiVersion: operators.coreos.com/v1alpha1
      kind: InstallPlan
      metadata: {generation: 2}
      spec: {approval: Manual, approved: true}
      status:
        phase: RequiresApproval
        plan: [{resolving: a.v2, status: Unknown}]
  - story: A plan failed. It has ended and is kept; its subscription tells of the fault.
    files: [pkg/controller/operators/catalog/operator.go]
    expect: quiet
    needs_profile: true
    object:
      apiVersion: operators.coreos.com/v1alpha1
      kind: InstallPlan
      metadata: {generation: 1}
      spec: {approval: Automatic, approved: true}
      status:
        phase: Failed
        conditions:
          - {type: Installed, status: 'False', reason: InstallComponentFailed}
  - story: A subscription's plan failed.
    files: [pkg/controller/operators/catalog/subscription/state.go]
    expect: stuck
    blame: unknown
    object:
      apiVersion: operators.coreos.com/v1alpha1
      kind: Subscription
      metadata: {generation: 1}
      spec: {installPlanApproval: Automatic}
      status:
        state: UpgradePending
        installedCSV: a.v1
        currentCSV: a.v2
        conditions:
          - {type: CatalogSourcesUnhealthy, status: 'False', reason: AllCatalogSourcesHealthy}
          - {type: InstallPlanFailed, status: 'True', reason: InstallComponentFailed}
  - story: A subscription names a channel that does not exist.
    files: [pkg/controller/operators/catalog/operator.go]
    expect: stuck
    blame: object
    object:
      apiVersion: operators.coreos.com/v1alpha1
      kind: Subscription
      metadata: {generation: 1}
      spec: {channel: typo}
      status:
        conditions:
          - {type: CatalogSourcesUnhealthy, status: 'False', reason: AllCatalogSourcesHealthy}
          - {type: ResolutionFailed, status: 'True', reason: ConstraintsNotSatisfiable}
  - story: A subscription is up to date, on a deprecated channel.
    files: [pkg/controller/operators/catalog/subscription/reconciler.go]
    expect: quiet
    object:
      apiVersion: operators.coreos.com/v1alpha1
      kind: Subscription
      metadata: {generation: 1}
      spec: {channel: old}
      status:
        state: AtLatestKnown
        installedCSV: a.v2
        currentCSV: a.v2
        conditions:
          - {type: CatalogSourcesUnhealthy, status: 'False', reason: AllCatalogSourcesHealthy}
          - {type: Deprecated, status: 'True'}
          - {type: ChannelDeprecated, status: 'True'}
  - story: A new version waits because the running operator says that it must not be upgraded now.
    files: [pkg/controller/operators/olm/operator.go]
    expect: quiet
    columns:
      - {name: Phase, jsonPath: .status.phase}
    object:
      apiVersion: operators.coreos.com/v1alpha1
      kind: ClusterServiceVersion
      metadata: {generation: 1}
      spec: {replaces: a.v1}
      status:
        phase: Pending
        reason: OperatorConditionNotUpgradeable
  - story: A new version waits for requirements that never come.
    files: [pkg/controller/operators/olm/operator.go]
    expect: stuck
    blame: unknown
    columns:
      - {name: Phase, jsonPath: .status.phase}
    object:
      apiVersion: operators.coreos.com/v1alpha1
      kind: ClusterServiceVersion
      metadata: {generation: 1}
      spec: {replaces: a.v1}
      status:
        phase: Pending
        reason: RequirementsNotMet
  - story: The old version rests as Replacing while the new one is held. If the new one fails, that one tells.
    files: [pkg/controller/operators/olm/operator.go]
    expect: quiet
    columns:
      - {name: Phase, jsonPath: .status.phase}
    needs_profile: true
    object:
      apiVersion: operators.coreos.com/v1alpha1
      kind: ClusterServiceVersion
      metadata: {generation: 1}
      spec: {version: 1.0.0}
      status:
        phase: Replacing
        reason: BeingReplaced
  - story: An operator is installed, with a failure in its history.
    files: [pkg/controller/operators/olm/operator.go]
    expect: quiet
    columns:
      - {name: Phase, jsonPath: .status.phase}
    object:
      apiVersion: operators.coreos.com/v1alpha1
      kind: ClusterServiceVersion
      metadata: {generation: 1}
      spec: {version: 2.0.0}
      status:
        phase: Succeeded
        reason: InstallSucceeded
        conditions:
          - {phase: Failed, reason: ComponentUnhealthy}
          - {phase: Pending, reason: NeedsReinstall}
          - {phase: Succeeded, reason: InstallSucceeded}
