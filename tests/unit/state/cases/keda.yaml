source: kedacore/keda
generation: There is none, in status or conditions, so a harmless edit changes nothing in status. lastActiveTime
  records outside activity and is no heartbeat.
cases:
  - story: There is no work, and the target is scaled to zero.
    files: [pkg/scaling/executor/scale_scaledobjects.go]
    expect: quiet
    object:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {generation: 1}
      spec: {scaleTargetRef: {name: web}, minReplicaCount: 0}
      status:
        lastActiveTime: '2025-12-01T00:00:00Z'
        conditions:
          - {type: Ready, status: 'True', reason: ScaledObjectReady}
          - {type: Active, status: 'False', reason: ScalerNotActive}
          - {type: Fallback, status: 'False', reason: NoFallbackFound}
          - {type: Paused, status: 'False'}
          - {type: HPAActive, status: 'True', reason: ScalingDisabled}
  - story: The target is at zero because its trigger cannot be read.
    files: [pkg/scaling/executor/scale_scaledobjects.go]
    expect: stuck
    blame: unknown
    object:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {generation: 1}
      spec: {scaleTargetRef: {name: web}, minReplicaCount: 0}
      status:
        conditions:
          - {type: Ready, status: 'False', reason: TriggerError}
          - {type: Active, status: 'False', reason: ScalerNotActive}
          - {type: Fallback, status: 'False', reason: NoFallbackFound}
          - {type: Paused, status: 'False'}
  - story: One trigger of two fails.
    files: [pkg/scaling/executor/scale_scaledobjects.go]
    expect: stuck
    blame: unknown
    object:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {generation: 1}
      spec: {scaleTargetRef: {name: web}, minReplicaCount: 0}
      status:
        conditions:
          - {type: Ready, status: Unknown, reason: PartialTriggerError}
          - {type: Active, status: 'True', reason: ScalerActive}
          - {type: Fallback, status: 'False', reason: NoFallbackFound}
          - {type: Paused, status: 'False'}
  - story: The trigger fails, and the fallback count is in force under Ready.
    files: [pkg/scaling/executor/scale_scaledobjects.go, pkg/fallback/fallback.go]
    expect: stuck
    blame: unknown
    object:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {generation: 1}
      spec: {scaleTargetRef: {name: web}, minReplicaCount: 0, fallback: {failureThreshold: 3, replicas: 4}}
      status:
        health: {s0-queue: {status: Failing, numberOfFailures: 200}}
        conditions:
          - {type: Ready, status: 'True', reason: ScaledObjectReady}
          - {type: Active, status: 'False', reason: ScalerNotActive}
          - {type: Fallback, status: 'True', reason: FallbackExists}
          - {type: Paused, status: 'False'}
  - story: The HPA gets no metrics, under Ready.
    files: [pkg/scaling/executor/scale_scaledobjects.go]
    expect: stuck
    blame: unknown
    needs_profile: true
    object:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {generation: 1}
      spec: {scaleTargetRef: {name: web}, minReplicaCount: 0}
      status:
        conditions:
          - {type: Ready, status: 'True', reason: ScaledObjectReady}
          - {type: Active, status: 'True', reason: ScalerActive}
          - {type: Fallback, status: 'False', reason: NoFallbackFound}
          - {type: Paused, status: 'False'}
          - {type: HPAActive, status: 'False', reason: FailedGetExternalMetric}
  - story: Scaling is paused at a fixed count.
    files: [controllers/keda/scaledobject_controller.go]
    expect: quiet
    object:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {generation: 1, annotations: {autoscaling.keda.sh/paused-replicas: '0'}}
      spec: {scaleTargetRef: {name: web}, minReplicaCount: 0}
      status:
        conditions:
          - {type: Ready, status: 'True', reason: ScaledObjectReady}
          - {type: Active, status: Unknown}
          - {type: Fallback, status: 'False', reason: NoFallbackFound}
          - {type: Paused, status: 'True', reason: ScaledObjectPaused}
  - story: Only scaling in is paused. The object is still at work, and its check fails.
    files: [controllers/keda/scaledobject_controller.go]
    expect: stuck
    blame: unknown
    needs_profile: true
    object:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {generation: 1, annotations: {autoscaling.keda.sh/paused-scale-in: 'true'}}
      spec: {scaleTargetRef: {name: web}, minReplicaCount: 0}
      status:
        conditions:
          - {type: Ready, status: 'False', reason: ScaledObjectCheckFailed}
          - {type: Active, status: Unknown, reason: UnknownState}
          - {type: Fallback, status: 'False', reason: NoFallbackFound}
          - {type: Paused, status: 'True', reason: ScaledObjectPaused}
  - story: A scaled job has no work. Its Fallback stays Unknown for good.
    files: [pkg/scaling/executor/scale_jobs.go, apis/keda/v1alpha1/condition_types.go]
    expect: quiet
    object:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledJob
      metadata: {generation: 1}
      spec: {maxReplicaCount: 5}
      status:
        conditions:
          - {type: Ready, status: 'True', reason: ScaledJobReady}
          - {type: Active, status: 'False', reason: ScalerNotActive}
          - {type: Fallback, status: Unknown}
          - {type: Paused, status: 'False'}
  - story: A target is being scaled.
    files: [pkg/scaling/executor/scale_scaledobjects.go]
    expect: quiet
    object:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {generation: 1}
      spec: {scaleTargetRef: {name: web}, minReplicaCount: 0}
      status:
        conditions:
          - {type: Ready, status: 'True', reason: ScaledObjectReady}
          - {type: Active, status: 'True', reason: ScalerActive}
          - {type: Fallback, status: 'False', reason: NoFallbackFound}
          - {type: Paused, status: 'False'}
          - {type: HPAActive, status: 'True', reason: HPAActive}
