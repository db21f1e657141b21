source: actions/actions-runner-controller
generation: No kind of actions.github.com reports one, or has conditions. The listener edits the spec of an EphemeralRunnerSet
  to scale it, so that generation rises with no user.
cases:
  - story: There are no jobs, and so no runners.
    files: [controllers/actions.github.com/autoscalingrunnerset_controller.go]
    expect: quiet
    columns:
      - {name: Phase, jsonPath: .status.phase}
    object:
      apiVersion: actions.github.com/v1alpha1
      kind: AutoscalingRunnerSet
      metadata: {generation: 1}
      spec: {minRunners: 0, maxRunners: 5}
      status:
        phase: Running
        currentRunners: 0
        pendingEphemeralRunners: 0
        runningEphemeralRunners: 0
        failedEphemeralRunners: 0
  - story: The listener is never started.
    files: [controllers/actions.github.com/autoscalingrunnerset_controller.go]
    expect: stuck
    blame: unknown
    columns:
      - {name: Phase, jsonPath: .status.phase}
    object:
      apiVersion: actions.github.com/v1alpha1
      kind: AutoscalingRunnerSet
      metadata: {generation: 1}
      spec: {minRunners: 0, maxRunners: 5}
      status:
        phase: Pending
        currentRunners: 0
        pendingEphemeralRunners: 0
        runningEphemeralRunners: 0
        failedEphemeralRunners: 0
  - story: The runner version is too old, and the set stays shut down.
    files: [controllers/actions.github.com/autoscalingrunnerset_controller.go]
    expect: stuck
    blame: unknown
    columns:
      - {name: Phase, jsonPath: .status.phase}
    object:
      apiVersion: actions.github.com/v1alpha1
      kind: AutoscalingRunnerSet
      metadata: {generation: 1}
      spec: {minRunners: 0, maxRunners: 5}
      status:
        phase: Outdated
        currentRunners: 0
        pendingEphemeralRunners: 0
        runningEphemeralRunners: 0
        failedEphemeralRunners: 0
  - story: An idle set has been scaled often.
    files: [apis/actions.github.com/v1alpha1/ephemeralrunnerset_types.go]
    expect: quiet
    object:
      apiVersion: actions.github.com/v1alpha1
      kind: EphemeralRunnerSet
      metadata: {generation: 900}
      spec: {patchID: 0}
      status:
        phase: Running
        currentReplicas: 0
        pendingEphemeralRunners: 0
        runningEphemeralRunners: 0
        failedEphemeralRunners: 0
  - story: A warm runner waits for a job, after one Pod that failed.
    files: [controllers/actions.github.com/ephemeralrunner_controller.go]
    expect: quiet
    object:
      apiVersion: actions.github.com/v1alpha1
      kind: EphemeralRunner
      metadata: {generation: 1}
      spec: {runnerScaleSetId: 1}
      status:
        phase: Running
        ready: true
        runnerId: 7
        failures: {pod-uid: '2026-01-01T00:00:00Z'}
  - story: The Pod of a runner is never scheduled.
    files: [controllers/actions.github.com/ephemeralrunner_controller.go]
    expect: stuck
    blame: unknown
    object:
      apiVersion: actions.github.com/v1alpha1
      kind: EphemeralRunner
      metadata: {generation: 1}
      spec: {runnerScaleSetId: 1}
      status:
        phase: Pending
        ready: false
        runnerId: 7
  - story: The Pod template is invalid. The runner never ran, and it stays.
    files: [controllers/actions.github.com/ephemeralrunner_controller.go]
    expect: stuck
    blame: object
    object:
      apiVersion: actions.github.com/v1alpha1
      kind: EphemeralRunner
      metadata: {generation: 1}
      spec: {runnerScaleSetId: 1}
      status:
        phase: Failed
        ready: false
        reason: InvalidPod
        message: the Pod was refused
