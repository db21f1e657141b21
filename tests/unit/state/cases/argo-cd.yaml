source: argoproj/argo-cd
generation: Neither kind has one. Application has no status subresource, so every status write raises metadata.generation;
  its conditions have a type and no status. reconciledAt moves every two or three minutes unless timeout.reconciliation
  is 0 or the application is skipped. ApplicationSet's conditions are written only on change.
cases:
  - story: An application is synced and healthy, with a warning.
    files: [controller/appcontroller.go]
    expect: quiet
    columns:
      - {name: Sync Status, jsonPath: .status.sync.status}
      - {name: Health Status, jsonPath: .status.health.status}
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {generation: 900}
      spec: {project: default, syncPolicy: {automated: {}}}
      status:
        health: {status: Healthy}
        sync: {status: Synced}
        operationState: {phase: Succeeded}
        conditions:
          - {type: OrphanedResourceWarning, message: one orphan}
  - story: An application without automatic sync has never been synced.
    files: [controller/appcontroller.go, controller/health.go]
    expect: quiet
    columns:
      - {name: Sync Status, jsonPath: .status.sync.status}
      - {name: Health Status, jsonPath: .status.health.status}
    needs_profile: true
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {generation: 900}
      spec: {project: default}
      status:
        health: {status: Missing}
        sync: {status: OutOfSync}
  - story: Automatic sync waits for the project's window, or has only things to prune. The application says nothing
      of why.
    files: [controller/appcontroller.go]
    expect: quiet
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {generation: 900}
      spec: {project: default, syncPolicy: {automated: {}}}
      status:
        health: {status: Healthy}
        sync: {status: OutOfSync}
        operationState: {phase: Succeeded}
  - story: Automatic sync failed, and is not tried again for this revision.
    files: [controller/appcontroller.go]
    expect: stuck
    blame: unknown
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {generation: 900}
      spec: {project: default, syncPolicy: {automated: {}}}
      status:
        health: {status: Healthy}
        sync: {status: OutOfSync}
        operationState: {phase: Failed}
        conditions:
          - {type: SyncError, message: the last sync failed}
  - story: A sync waits at a paused canary.
    files: [controller/health.go, gitops-engine/pkg/sync/sync_context.go]
    expect: quiet
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {generation: 900}
      spec: {project: default, syncPolicy: {automated: {}}}
      status:
        health: {status: Suspended}
        sync: {status: OutOfSync}
        operationState: {phase: Running}
  - story: A sync is held by a sync window. Only the message tells, and it has the words "sync window".
    files: [controller/sync.go]
    expect: quiet
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {generation: 900}
      spec: {project: default, syncPolicy: {automated: {}}}
      status:
        health: {status: Healthy}
        sync: {status: OutOfSync}
        operationState: {phase: Running, message: blocked by sync window}
  - story: A sync waits for a person to confirm pruning.
    files: [gitops-engine/pkg/sync/sync_context.go, controller/state.go]
    expect: quiet
    limit: true
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {generation: 900}
      spec: {project: default}
      status:
        health: {status: Healthy}
        sync: {status: OutOfSync}
        operationState: {phase: Running}
        resources: [{kind: Namespace, name: a, status: OutOfSync, requiresPruning: true, requiresDeletionConfirmation: true}]
  - story: A sync fails and retries without end.
    files: [controller/appcontroller.go]
    expect: stuck
    blame: unknown
    needs_profile: true
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {generation: 900}
      spec: {project: default, syncPolicy: {automated: {}, retry: {limit: -1}}}
      status:
        health: {status: Healthy}
        sync: {status: OutOfSync}
        operationState: {phase: Running, retryCount: 40, finishedAt: '2026-01-01T11:58:00Z'}
  - story: A deletion waits for a person to confirm it.
    files: [controller/appcontroller.go]
    expect: quiet
    limit: true
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {generation: 900, deletionTimestamp: '2026-01-01T06:00:00Z', finalizers: [resources-finalizer.argocd.argoproj.io]}
      spec: {project: default}
      status:
        health: {status: Healthy}
        sync: {status: Synced}
        resources: [{kind: Namespace, name: a, status: Synced, requiresDeletionConfirmation: true}]
  - story: A deletion fails.
    files: [controller/appcontroller.go]
    expect: stuck
    blame: unknown
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {generation: 900, deletionTimestamp: '2026-01-01T06:00:00Z', finalizers: [resources-finalizer.argocd.argoproj.io]}
      spec: {project: default}
      status:
        health: {status: Healthy}
        sync: {status: Synced}
        conditions:
          - {type: DeletionError, message: cannot delete}
  - story: The controller is told to skip an application, so its status is frozen.
    files: [controller/appcontroller.go, common/common.go]
    expect: quiet
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {generation: 900, annotations: {argocd.argoproj.io/skip-reconcile: 'true'}}
      spec: {project: default, syncPolicy: {automated: {}}}
      status:
        health: {status: Progressing}
        sync: {status: Synced}
        reconciledAt: '2025-12-01T00:00:00Z'
  - story: An application names a project that does not exist.
    files: [controller/appcontroller.go]
    expect: stuck
    blame: object
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {generation: 2}
      spec: {project: typo}
      status:
        health: {status: Unknown}
        sync: {status: Unknown}
        conditions:
          - {type: InvalidSpecError, message: no such project}
  - story: An application set is up to date.
    files: [applicationset/controllers/applicationset_controller.go]
    expect: quiet
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: ApplicationSet
      metadata: {generation: 2}
      spec: {generators: [{list: {elements: []}}]}
      status:
        conditions:
          - {type: ErrorOccurred, status: 'False', reason: ApplicationSetUpToDate}
          - {type: ParametersGenerated, status: 'True', reason: ParametersGenerated}
          - {type: ResourcesUpToDate, status: 'True', reason: ApplicationSetUpToDate}
  - story: A rolling sync rests at a step that is to be synced by hand.
    files: [applicationset/progressivesync/progressive_sync.go]
    expect: quiet
    limit: true
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: ApplicationSet
      metadata: {generation: 1}
      spec: {strategy: {type: RollingSync, rollingSync: {steps: [{maxUpdate: 0}]}}}
      status:
        applicationStatus: [{application: a, status: Waiting, step: '1'}]
        conditions:
          - {type: ErrorOccurred, status: 'False', reason: ApplicationSetUpToDate}
          - {type: ParametersGenerated, status: 'True', reason: ParametersGenerated}
          - {type: ResourcesUpToDate, status: 'True', reason: ApplicationSetUpToDate}
          - {type: RolloutProgressing, status: 'True', reason: ApplicationSetModified}
  - story: A rolling sync rests at an application that never gets healthy.
    files: [applicationset/progressivesync/progressive_sync.go]
    expect: stuck
    blame: unknown
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: ApplicationSet
      metadata: {generation: 1}
      spec: {strategy: {type: RollingSync, rollingSync: {steps: [{maxUpdate: 1}]}}}
      status:
        applicationStatus: [{application: a, status: Progressing, step: '1'}]
        conditions:
          - {type: ErrorOccurred, status: 'False', reason: ApplicationSetUpToDate}
          - {type: ParametersGenerated, status: 'True', reason: ParametersGenerated}
          - {type: ResourcesUpToDate, status: 'True', reason: ApplicationSetUpToDate}
          - {type: RolloutProgressing, status: 'True', reason: ApplicationSetModified}
  - story: The template of an application set does not render.
    files: [applicationset/controllers/applicationset_controller.go, applicationset/controllers/template/template.go]
    expect: stuck
    blame: object
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: ApplicationSet
      metadata: {generation: 1}
      spec: {goTemplate: true}
      status:
        conditions:
          - {type: ErrorOccurred, status: 'True', reason: RenderTemplateParamsError}
          - {type: ParametersGenerated, status: 'False', reason: ErrorOccurred}
          - {type: ResourcesUpToDate, status: 'False', reason: ErrorOccurred}
