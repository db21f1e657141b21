source: argoproj/argo-rollouts
generation: status.observedGeneration is the generation as a decimal STRING, written at each sync, also while paused.
  workloadObservedGeneration is that of the Deployment in workloadRef, not of this object. Conditions have none.
cases:
  - story: A canary waits to be promoted.
    files: [rollout/sync.go, utils/rollout/rolloututil.go]
    expect: quiet
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Rollout
      metadata: {generation: 2}
      spec: {replicas: 5, strategy: {canary: {steps: [{setWeight: 20}, {pause: {}}]}}}
      status:
        observedGeneration: '2'
        replicas: 5
        updatedReplicas: 1
        readyReplicas: 5
        availableReplicas: 5
        phase: Paused
        controllerPause: true
        currentStepIndex: 1
        pauseConditions: [{reason: CanaryPauseStep}]
        conditions:
          - {type: Available, status: 'True', reason: AvailableReason}
          - {type: Healthy, status: 'False', reason: RolloutHealthy}
          - {type: Completed, status: 'False', reason: RolloutCompleted}
          - {type: Progressing, status: Unknown, reason: RolloutPaused}
          - {type: Paused, status: 'True', reason: RolloutPaused}
  - story: A blue-green preview waits to be promoted.
    files: [rollout/sync.go, utils/rollout/rolloututil.go]
    expect: quiet
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Rollout
      metadata: {generation: 2}
      spec: {replicas: 2, strategy: {blueGreen: {activeService: a, autoPromotionEnabled: false}}}
      status:
        observedGeneration: '2'
        replicas: 4
        updatedReplicas: 2
        availableReplicas: 2
        phase: Paused
        controllerPause: true
        pauseConditions: [{reason: BlueGreenPause}]
        conditions:
          - {type: Available, status: 'True', reason: AvailableReason}
          - {type: Healthy, status: 'False', reason: RolloutHealthy}
          - {type: Completed, status: 'False', reason: RolloutCompleted}
          - {type: Progressing, status: Unknown, reason: RolloutPaused}
          - {type: Paused, status: 'True', reason: RolloutPaused}
  - story: An analysis step runs for hours. The controller suspends its own progress deadline for it.
    files: [rollout/sync.go, utils/rollout/rolloututil.go]
    expect: quiet
    limit: true
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Rollout
      metadata: {generation: 2}
      spec: {replicas: 5, strategy: {canary: {steps: [{setWeight: 20}, {analysis: {templates: [{templateName: t}]}}]}}}
      status:
        observedGeneration: '2'
        replicas: 5
        updatedReplicas: 1
        readyReplicas: 5
        availableReplicas: 5
        phase: Progressing
        currentStepIndex: 1
        canary: {currentStepAnalysisRunStatus: {name: r, status: Running}}
        conditions:
          - {type: Available, status: 'True', reason: AvailableReason}
          - {type: Healthy, status: 'False', reason: RolloutHealthy}
          - {type: Completed, status: 'False', reason: RolloutCompleted}
          - {type: Progressing, status: 'True', reason: ReplicaSetUpdated}
  - story: The canary Pods never get ready.
    files: [rollout/sync.go, utils/rollout/rolloututil.go]
    expect: stuck
    blame: unknown
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Rollout
      metadata: {generation: 2}
      spec: {replicas: 5, strategy: {canary: {steps: [{setWeight: 20}, {pause: {}}]}}}
      status:
        observedGeneration: '2'
        replicas: 6
        updatedReplicas: 1
        readyReplicas: 5
        availableReplicas: 5
        phase: Degraded
        currentStepIndex: 0
        conditions:
          - {type: Available, status: 'True', reason: AvailableReason}
          - {type: Healthy, status: 'False', reason: RolloutHealthy}
          - {type: Completed, status: 'False', reason: RolloutCompleted}
          - {type: Progressing, status: 'False', reason: ProgressDeadlineExceeded}
  - story: An update was aborted. The old version serves, and the spec is not met.
    files: [rollout/sync.go, utils/rollout/rolloututil.go]
    expect: stuck
    blame: unknown
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Rollout
      metadata: {generation: 2}
      spec: {replicas: 5, strategy: {canary: {steps: [{setWeight: 20}, {analysis: {templates: [{templateName: t}]}}]}}}
      status:
        observedGeneration: '2'
        replicas: 5
        readyReplicas: 5
        availableReplicas: 5
        abort: true
        phase: Degraded
        conditions:
          - {type: Available, status: 'True', reason: AvailableReason}
          - {type: Healthy, status: 'False', reason: RolloutHealthy}
          - {type: Completed, status: 'False', reason: RolloutCompleted}
          - {type: Progressing, status: 'False', reason: RolloutAborted}
  - story: A rollout names a Service that does not exist.
    files: [rollout/sync.go, utils/rollout/rolloututil.go, utils/conditions/conditions.go]
    expect: stuck
    blame: object
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Rollout
      metadata: {generation: 1}
      spec: {replicas: 2, strategy: {blueGreen: {activeService: typo}}}
      status:
        observedGeneration: '1'
        phase: Degraded
        conditions:
          - {type: InvalidSpec, status: 'True', reason: InvalidSpec}
  - story: A background analysis has no count, and runs for as long as its rollout rests.
    files: [analysis/analysis.go, pkg/apis/rollouts/v1alpha1/analysis_types.go]
    expect: quiet
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: AnalysisRun
      metadata: {generation: 71}
      spec: {metrics: [{name: m, interval: 5m}]}
      status:
        phase: Running
        metricResults: [{name: m, phase: Running, count: 70, successful: 70}]
  - story: An analysis ended with no verdict.
    files: [analysis/analysis.go]
    expect: quiet
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: AnalysisRun
      metadata: {generation: 2}
      spec: {metrics: [{name: m}]}
      status:
        phase: Inconclusive
        completedAt: '2026-01-01T06:00:00Z'
  - story: A rollout is done.
    files: [rollout/sync.go, utils/rollout/rolloututil.go]
    expect: quiet
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Rollout
      metadata: {generation: 2}
      spec: {replicas: 5, strategy: {canary: {steps: [{setWeight: 20}, {pause: {}}]}}}
      status:
        observedGeneration: '2'
        phase: Healthy
        replicas: 5
        updatedReplicas: 5
        readyReplicas: 5
        availableReplicas: 5
        conditions:
          - {type: Available, status: 'True', reason: AvailableReason}
          - {type: Healthy, status: 'True', reason: RolloutHealthy}
          - {type: Completed, status: 'True', reason: RolloutCompleted}
          - {type: Progressing, status: 'True', reason: NewReplicaSetAvailable}
          - {type: Paused, status: 'False', reason: RolloutPaused}
  - story: An edit is never seen.
    files: [rollout/sync.go, utils/rollout/rolloututil.go]
    expect: unanswered
    needs_profile: true
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Rollout
      metadata: {generation: 3}
      spec: {replicas: 5, strategy: {canary: {steps: [{setWeight: 20}, {pause: {}}]}}}
      status:
        observedGeneration: '2'
        phase: Healthy
        replicas: 5
        updatedReplicas: 5
        readyReplicas: 5
        availableReplicas: 5
        conditions:
          - {type: Available, status: 'True', reason: AvailableReason}
          - {type: Healthy, status: 'True', reason: RolloutHealthy}
          - {type: Completed, status: 'True', reason: RolloutCompleted}
          - {type: Progressing, status: 'True', reason: NewReplicaSetAvailable}
          - {type: Paused, status: 'False', reason: RolloutPaused}
