source: knative/serving
generation: status.observedGeneration is set after every reconcile, failed or not, so a lag means that the controller
  did not run. A failed first reconcile of a generation leaves Ready Unknown with the reason NewObservedGenFailure.
  Conditions have no generation.
cases:
  - story: A revision is idle, at zero.
    files: [pkg/apis/serving/v1/revision_lifecycle.go]
    expect: quiet
    columns:
      - {name: Ready, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
    object:
      apiVersion: serving.knative.dev/v1
      kind: Revision
      metadata: {generation: 1}
      spec: {containers: [{image: web}]}
      status:
        observedGeneration: 1
        actualReplicas: 0
        desiredReplicas: 0
        conditions:
          - {type: Active, status: 'False', reason: NoTraffic, severity: Info}
          - {type: ContainerHealthy, status: 'True'}
          - {type: Ready, status: 'True'}
          - {type: ResourcesAvailable, status: 'True'}
  - story: Its autoscaler is not Ready, for lack of traffic.
    files: [pkg/reconciler/autoscaling/kpa/kpa.go, pkg/apis/autoscaling/v1alpha1/pa_lifecycle.go]
    expect: quiet
    columns:
      - {name: Ready, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
    object:
      apiVersion: autoscaling.internal.knative.dev/v1alpha1
      kind: PodAutoscaler
      metadata: {generation: 1}
      spec: {reachability: Reachable}
      status:
        observedGeneration: 1
        actualScale: 0
        desiredScale: 0
        conditions:
          - {type: Active, status: 'False', reason: NoTraffic}
          - {type: Ready, status: 'False', reason: NoTraffic}
          - {type: SKSReady, status: Unknown, reason: NotReady}
          - {type: ScaleTargetInitialized, status: 'True'}
  - story: Requests wait, and no Pod comes up. The revision is still Ready.
    files: [pkg/reconciler/autoscaling/kpa/kpa.go, pkg/apis/autoscaling/v1alpha1/pa_lifecycle.go]
    expect: stuck
    blame: unknown
    columns:
      - {name: Ready, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
    object:
      apiVersion: autoscaling.internal.knative.dev/v1alpha1
      kind: PodAutoscaler
      metadata: {generation: 1}
      spec: {reachability: Reachable}
      status:
        observedGeneration: 1
        actualScale: 0
        desiredScale: 1
        conditions:
          - {type: Active, status: Unknown, reason: Queued}
          - {type: Ready, status: Unknown, reason: Queued}
          - {type: SKSReady, status: Unknown, reason: NotReady}
          - {type: ScaleTargetInitialized, status: 'True'}
  - story: A revision never got its first Pod. It was then scaled to zero.
    files: [pkg/apis/serving/v1/revision_lifecycle.go]
    expect: stuck
    blame: unknown
    object:
      apiVersion: serving.knative.dev/v1
      kind: Revision
      metadata: {generation: 1}
      spec: {containers: [{image: web}]}
      status:
        observedGeneration: 1
        actualReplicas: 0
        desiredReplicas: 0
        conditions:
          - {type: Active, status: 'False', reason: TimedOut, severity: Info}
          - {type: ContainerHealthy, status: Unknown, reason: Deploying}
          - {type: Ready, status: 'False', reason: ProgressDeadlineExceeded}
          - {type: ResourcesAvailable, status: 'False', reason: ProgressDeadlineExceeded}
  - story: A revision's image does not exist.
    files: [pkg/apis/serving/v1/revision_lifecycle.go]
    expect: stuck
    blame: object
    object:
      apiVersion: serving.knative.dev/v1
      kind: Revision
      metadata: {generation: 1}
      spec: {containers: [{image: typo}]}
      status:
        observedGeneration: 1
        conditions:
          - {type: ContainerHealthy, status: 'False', reason: ContainerMissing}
          - {type: Ready, status: 'False', reason: ContainerMissing}
          - {type: ResourcesAvailable, status: Unknown, reason: ResolvingDigests}
  - story: A revision serves.
    files: [pkg/apis/serving/v1/revision_lifecycle.go]
    expect: quiet
    object:
      apiVersion: serving.knative.dev/v1
      kind: Revision
      metadata: {generation: 1}
      spec: {containers: [{image: web}]}
      status:
        observedGeneration: 1
        actualReplicas: 2
        desiredReplicas: 2
        conditions:
          - {type: Active, status: 'True', severity: Info}
          - {type: ContainerHealthy, status: 'True'}
          - {type: Ready, status: 'True'}
          - {type: ResourcesAvailable, status: 'True'}
  - story: An edit of an idle autoscaler is never seen.
    files: [vendor/knative.dev/pkg/reconciler/reconcile_common.go]
    expect: unanswered
    object:
      apiVersion: autoscaling.internal.knative.dev/v1alpha1
      kind: PodAutoscaler
      metadata: {generation: 2}
      spec: {reachability: Reachable}
      status:
        observedGeneration: 1
        actualScale: 0
        desiredScale: 0
        conditions:
          - {type: Active, status: 'False', reason: NoTraffic}
          - {type: Ready, status: 'False', reason: NoTraffic}
          - {type: SKSReady, status: Unknown, reason: NotReady}
          - {type: ScaleTargetInitialized, status: 'True'}
