source: openkruise/rollouts
generation: These states have it in status.observedGeneration.
cases:
  - story: It is disabled after a finished release.
    files: [pkg/controller/rollout/rollout_status.go]
    expect: quiet
    object:
      apiVersion: rollouts.kruise.io/v1beta1
      kind: Rollout
      metadata: {generation: 2}
      spec: {disabled: true}
      status:
        observedGeneration: 2
        phase: Disabled
        message: Rollout is disabled
        currentStepIndex: 2
        currentStepState: Completed
        canaryStatus:
          observedWorkloadGeneration: 4
          observedRolloutID: 6f8cc56547
          currentStepIndex: 2
          nextStepIndex: -1
          currentStepState: Completed
          canaryReplicas: 0
          canaryReadyReplicas: 0
  - story: The canary is well, and sits out a day's pause.
    files: [pkg/controller/rollout/rollout_canary.go]
    expect: quiet
    object:
      apiVersion: rollouts.kruise.io/v1beta1
      kind: Rollout
      metadata: {generation: 1}
      spec: {disabled: false}
      status:
        observedGeneration: 1
        phase: Progressing
        message: Rollout is in step(1/2), and wait duration(86400 seconds) to enter the next step
        currentStepIndex: 1
        currentStepState: StepPaused
        conditions:
          - {type: Progressing, status: 'True', reason: InRolling}
        canaryStatus:
          observedWorkloadGeneration: 4
          observedRolloutID: 6f8cc56547
          currentStepIndex: 1
          nextStepIndex: 2
          currentStepState: StepPaused
          canaryReplicas: 2
          canaryReadyReplicas: 2
          lastUpdateTime: '2026-09-01T11:30:00Z'
          message: BatchRelease is at state Ready, rollout-id 6f8cc56547, step 1
  - story: The canary is well, and sits out two days' pause.
    files: [pkg/controller/rollout/rollout_canary.go]
    expect: quiet
    object:
      apiVersion: rollouts.kruise.io/v1beta1
      kind: Rollout
      metadata: {generation: 1}
      spec: {disabled: false}
      status:
        canaryStatus:
          canaryReadyReplicas: 2
          canaryReplicas: 2
          currentStepIndex: 1
          currentStepState: StepPaused
          lastUpdateTime: '2026-12-28T00:00:00Z'
          message: BatchRelease is at state Ready, rollout-id 7f9c6d5b48, step 1
          nextStepIndex: 2
          observedRolloutID: 7f9c6d5b48
          observedWorkloadGeneration: 12
        conditions:
          - {reason: InRolling, status: 'True', type: Progressing}
        currentStepIndex: 1
        currentStepState: StepPaused
        message: Rollout is in step(1/2), and wait duration(172800 seconds) to enter the next step
        observedGeneration: 1
        phase: Progressing
  - story: It is disabled, and the Deployment rolls by itself.
    files: [pkg/controller/rollout/rollout_status.go]
    expect: quiet
    object:
      apiVersion: rollouts.kruise.io/v1beta1
      kind: Rollout
      metadata: {generation: 1}
      spec: {disabled: true}
      status:
        currentStepIndex: 0
        message: Rollout is disabled
        observedGeneration: 1
        phase: Disabled
  - story: No Pod of the first canary step gets ready.
    files: [pkg/controller/rollout/rollout_canary.go]
    expect: stuck
    blame: unknown
    object:
      apiVersion: rollouts.kruise.io/v1beta1
      kind: Rollout
      metadata: {generation: 1}
      spec: {disabled: false}
      status:
        canaryStatus:
          canaryReadyReplicas: 0
          canaryReplicas: 2
          currentStepIndex: 1
          currentStepState: StepUpgrade
          lastUpdateTime: '2026-12-28T00:00:00Z'
          message: BatchRelease is at state Verifying, rollout-id 7f9c6d5b48, step 1
          nextStepIndex: 2
          observedRolloutID: 7f9c6d5b48
          observedWorkloadGeneration: 12
        conditions:
          - message: Rollout is in step(1/2), and upgrade workload to new version
            reason: InRolling
            status: 'True'
            type: Progressing
        currentStepIndex: 1
        currentStepState: StepUpgrade
        message: Rollout is in step(1/2), and upgrade workload to new version
        observedGeneration: 1
        phase: Progressing
