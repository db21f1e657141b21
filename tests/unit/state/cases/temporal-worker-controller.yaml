source: temporalio/temporal-worker-controller
generation: Only on each condition.
cases:
  - story: Under the manual strategy a healthy new worker version waits for a person to promote it.
    files: [internal/controller/worker_controller.go, api/v1alpha1/workerdeployment_types.go]
    expect: quiet
    columns:
      - {name: Current, jsonPath: .status.currentVersion.buildID}
      - {name: Target, jsonPath: .status.targetVersion.buildID}
      - {name: Ramp %, jsonPath: .status.targetVersion.rampPercentage}
      - {name: Age, jsonPath: .metadata.creationTimestamp}
    object:
      apiVersion: temporal.io/v1alpha1
      kind: WorkerDeployment
      metadata: {generation: 2}
      spec:
        replicas: 3
        workerOptions:
          connectionRef: {name: prod}
          temporalNamespace: orders
        rollout: {strategy: Manual}
      status:
        versionCount: 2
        currentVersion: {buildID: v1-7c9d, status: Current, healthySince: '2025-12-20T09:00:00Z'}
        targetVersion: {buildID: v2-5f6b, status: Inactive, healthySince: '2026-01-01T06:00:00Z'}
        conditions:
          - {type: ConnectionHealthy, status: 'True', reason: ConnectionHealthy, message: Connection is healthy
              and auth secret is resolved, observedGeneration: 2}
          - {type: Ready, status: 'False', reason: WaitingForPromotion, message: Target version v2-5f6b is registered
              but not yet promoted, observedGeneration: 2}
          - {type: Progressing, status: 'True', reason: WaitingForPromotion, message: Target version v2-5f6b is
              waiting for promotion to current, observedGeneration: 2}
          - {type: RolloutComplete, status: 'True', reason: RolloutComplete, message: Rollout complete for buildID
              v1-7c9d, observedGeneration: 1}
  - story: A progressive rollout holds at ten percent for the day that its step asks for.
    files: [internal/controller/worker_controller.go, api/v1alpha1/workerdeployment_types.go]
    expect: quiet
    columns:
      - {name: Current, jsonPath: .status.currentVersion.buildID}
      - {name: Target, jsonPath: .status.targetVersion.buildID}
      - {name: Ramp %, jsonPath: .status.targetVersion.rampPercentage}
      - {name: Age, jsonPath: .metadata.creationTimestamp}
    object:
      apiVersion: temporal.io/v1alpha1
      kind: WorkerDeployment
      metadata: {generation: 2}
      spec:
        replicas: 3
        workerOptions:
          connectionRef: {name: prod}
          temporalNamespace: orders
        rollout:
          strategy: Progressive
          steps:
            - {rampPercentage: 10, pauseDuration: 24h}
            - {rampPercentage: 50, pauseDuration: 24h}
      status:
        versionCount: 2
        currentVersion: {buildID: v1-7c9d, status: Current, healthySince: '2025-12-20T09:00:00Z'}
        targetVersion: {buildID: v2-5f6b, status: Ramping, healthySince: '2026-01-01T06:00:00Z', rampPercentage: 10,
          rampingSince: '2026-01-01T06:00:00Z', rampLastModifiedAt: '2026-01-01T06:00:00Z'}
        conditions:
          - {type: ConnectionHealthy, status: 'True', reason: ConnectionHealthy, message: Connection is healthy
              and auth secret is resolved, observedGeneration: 2}
          - {type: Ready, status: 'False', reason: Ramping, message: Target version v2-5f6b is ramping, observedGeneration: 2}
          - {type: Progressing, status: 'True', reason: Ramping, message: Target version v2-5f6b is receiving a
              percentage of new workflows, observedGeneration: 2}
          - {type: RolloutComplete, status: 'True', reason: RolloutComplete, message: Rollout complete for buildID
              v1-7c9d, observedGeneration: 1}
  - story: The new workers crash and never register with Temporal.
    files: [internal/controller/worker_controller.go, api/v1alpha1/workerdeployment_types.go]
    expect: stuck
    blame: unknown
    columns:
      - {name: Current, jsonPath: .status.currentVersion.buildID}
      - {name: Target, jsonPath: .status.targetVersion.buildID}
      - {name: Ramp %, jsonPath: .status.targetVersion.rampPercentage}
      - {name: Age, jsonPath: .metadata.creationTimestamp}
    object:
      apiVersion: temporal.io/v1alpha1
      kind: WorkerDeployment
      metadata: {generation: 2}
      spec:
        replicas: 3
        workerOptions:
          connectionRef: {name: prod}
          temporalNamespace: orders
        rollout: {strategy: Manual}
      status:
        versionCount: 2
        currentVersion: {buildID: v1-7c9d, status: Current, healthySince: '2025-12-20T09:00:00Z'}
        targetVersion: {buildID: v2-5f6b, status: NotRegistered}
        conditions:
          - {type: ConnectionHealthy, status: 'True', reason: ConnectionHealthy, message: Connection is healthy
              and auth secret is resolved, observedGeneration: 2}
          - {type: Ready, status: 'False', reason: WaitingForPollers, message: Target version v2-5f6b is not yet
              registered with Temporal, observedGeneration: 2}
          - {type: Progressing, status: 'True', reason: WaitingForPollers, message: Waiting for workers with buildID
              v2-5f6b to start polling, observedGeneration: 2}
          - {type: RolloutComplete, status: 'True', reason: RolloutComplete, message: Rollout complete for buildID
              v1-7c9d, observedGeneration: 1}
