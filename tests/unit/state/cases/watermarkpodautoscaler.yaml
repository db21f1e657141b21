source: DataDog/watermarkpodautoscaler
generation: The status type has an observedGeneration that the controller never sets.
cases:
  - story: The metric sits between the watermarks and nothing needs scaling.
    files: [controllers/datadoghq/watermarkpodautoscaler_controller.go, controllers/datadoghq/replica_calculator.go]
    expect: quiet
    columns:
      - {name: scaling active, jsonPath: '.status.conditions[?(@.type=="ScalingActive")].status'}
      - {name: condition, jsonPath: .status.lastConditionType}
      - {name: condition state, jsonPath: .status.lastConditionState}
      - {name: min replicas, jsonPath: .spec.minReplicas}
      - {name: max replicas, jsonPath: .spec.maxReplicas}
      - {name: dry-run, jsonPath: '.status.conditions[?(@.type=="DryRun")].status'}
    object:
      apiVersion: datadoghq.com/v1alpha1
      kind: WatermarkPodAutoscaler
      metadata: {generation: 1}
      spec:
        minReplicas: 2
        maxReplicas: 10
        scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
        metrics:
          - type: External
            external: {metricName: requests, highWatermark: '80', lowWatermark: '40'}
      status:
        currentReplicas: 4
        desiredReplicas: 4
        lastScaleTime: '2025-12-31T08:55:00Z'
        scalingEventsCount: 6
        lastConditionType: ScalingLimited
        lastConditionState: 'False'
        conditions:
          - {type: DryRun, status: 'False', reason: DryRun mode disabled, message: Scaling changes can be applied}
          - {type: AbleToScale, status: 'True', reason: SucceededGetScale, message: the WPA controller was able
              to get the target's current scale}
          - {type: ConvergeToWatermark, status: 'False', reason: Feature not enabled, message: Value between Watermarks}
          - {type: AboveHighWatermark, status: 'False', reason: Value above High Watermark, message: Allow upscaling
              if the value stays over the Watermark}
          - {type: BelowLowWatermark, status: 'False', reason: Value above Low Watermark, message: Allow downscaling
              if the value stays under the Watermark}
          - {type: ScalingActive, status: 'True', reason: ValidMetricFound, message: the WPA was able to successfully
              calculate a replica count from requests}
          - {type: ScalingLimited, status: 'False', reason: DesiredWithinRange, message: the desired count is within
              the acceptable range}
  - story: The external metric cannot be fetched, so autoscaling does not work.
    files: [controllers/datadoghq/watermarkpodautoscaler_controller.go, controllers/datadoghq/replica_calculator.go]
    expect: stuck
    limit: true
    columns:
      - {name: scaling active, jsonPath: '.status.conditions[?(@.type=="ScalingActive")].status'}
      - {name: condition, jsonPath: .status.lastConditionType}
      - {name: condition state, jsonPath: .status.lastConditionState}
      - {name: min replicas, jsonPath: .spec.minReplicas}
      - {name: max replicas, jsonPath: .spec.maxReplicas}
      - {name: dry-run, jsonPath: '.status.conditions[?(@.type=="DryRun")].status'}
    object:
      apiVersion: datadoghq.com/v1alpha1
      kind: WatermarkPodAutoscaler
      metadata: {generation: 1}
      spec:
        minReplicas: 2
        maxReplicas: 10
        scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
        metrics:
          - type: External
            external: {metricName: requests, highWatermark: '80', lowWatermark: '40'}
      status:
        currentReplicas: 4
        desiredReplicas: 0
        lastConditionType: ScalingActive
        lastConditionState: 'False'
        conditions:
          - {type: DryRun, status: 'False', reason: DryRun mode disabled, message: Scaling changes can be applied}
          - {type: AbleToScale, status: 'True', reason: SucceededGetScale, message: the WPA controller was able
              to get the target's current scale}
          - {type: ScalingActive, status: 'False', reason: FailedGetExternalMetric, message: 'the WPA was unable
              to compute the replica count: unable to get external metric requests: no metrics returned from external
              metrics API'}
  - story: An autoscaler in dry-run mode watches an idle service at its minimum size.
    files: [controllers/datadoghq/watermarkpodautoscaler_controller.go, controllers/datadoghq/replica_calculator.go]
    expect: quiet
    columns:
      - {name: scaling active, jsonPath: '.status.conditions[?(@.type=="ScalingActive")].status'}
      - {name: condition, jsonPath: .status.lastConditionType}
      - {name: condition state, jsonPath: .status.lastConditionState}
      - {name: min replicas, jsonPath: .spec.minReplicas}
      - {name: max replicas, jsonPath: .spec.maxReplicas}
      - {name: dry-run, jsonPath: '.status.conditions[?(@.type=="DryRun")].status'}
    object:
      apiVersion: datadoghq.com/v1alpha1
      kind: WatermarkPodAutoscaler
      metadata: {generation: 1}
      spec:
        minReplicas: 2
        maxReplicas: 10
        scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
        metrics:
          - type: External
            external: {metricName: requests, highWatermark: '80', lowWatermark: '40'}
        dryRun: true
      status:
        currentReplicas: 2
        desiredReplicas: 2
        lastConditionType: ScalingLimited
        lastConditionState: 'True'
        conditions:
          - {type: DryRun, status: 'True', reason: DryRun mode enabled, message: Scaling changes won't be applied}
          - {type: AbleToScale, status: 'True', reason: SucceededGetScale, message: the WPA controller was able
              to get the target's current scale}
          - {type: AboveHighWatermark, status: 'False', reason: Value above High Watermark, message: Allow upscaling
              if the value stays over the Watermark}
          - {type: BelowLowWatermark, status: 'True', reason: Value above Low Watermark, message: Allow downscaling
              if the value stays under the Watermark}
          - {type: ScalingActive, status: 'True', reason: ValidMetricFound, message: the WPA was able to successfully
              calculate a replica count from requests}
          - {type: ScalingLimited, status: 'True', reason: TooFewReplicas, message: the desired replica count is
              below the minimum replica count}
