source: flux-iac/tofu-controller
generation: status.observedGeneration is set whenever readiness is set, and each condition carries one too.
cases:
  - story: A plan with changes waits for a person to approve it.
    files: [api/v1alpha2/terraform_types.go, controllers/tf_controller_plan.go, controllers/tf_controller_drift_detect.go]
    expect: quiet
    columns:
      - {name: Ready, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
      - {name: Status, jsonPath: '.status.conditions[?(@.type=="Ready")].message'}
      - {name: Age, jsonPath: .metadata.creationTimestamp}
    object:
      apiVersion: infra.contrib.fluxcd.io/v1alpha2
      kind: Terraform
      metadata: {generation: 1}
      spec:
        interval: 1h
        path: ./network
        sourceRef: {kind: GitRepository, name: infra}
      status:
        observedGeneration: 1
        lastAttemptedRevision: main@sha1:b8e362c206e3d0cbb7ed22ced771a0056455a2fb
        lastPlannedRevision: main@sha1:b8e362c206e3d0cbb7ed22ced771a0056455a2fb
        lastPlannedGeneration: 1
        lastPlanAt: '2026-01-01T06:00:00Z'
        lock: {}
        plan: {pending: plan-main-b8e362c206}
        conditions:
          - {type: Ready, status: Unknown, reason: TerraformPlannedWithChanges, message: 'Plan generated: set approvePlan:
              "plan-main-b8e362c206" to approve this plan.', observedGeneration: 1}
          - {type: Plan, status: 'True', reason: TerraformPlannedWithChanges, message: Plan generated, observedGeneration: 1}
  - story: The object is in plan-only mode, so its plan is never meant to be applied.
    files: [api/v1alpha2/terraform_types.go, controllers/tf_controller_plan.go, controllers/tf_controller_drift_detect.go]
    expect: quiet
    columns:
      - {name: Ready, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
      - {name: Status, jsonPath: '.status.conditions[?(@.type=="Ready")].message'}
      - {name: Age, jsonPath: .metadata.creationTimestamp}
    object:
      apiVersion: infra.contrib.fluxcd.io/v1alpha2
      kind: Terraform
      metadata: {generation: 1}
      spec:
        planOnly: true
        storeReadablePlan: human
        interval: 1h
        path: ./network
        sourceRef: {kind: GitRepository, name: infra}
      status:
        observedGeneration: 1
        lastAttemptedRevision: main@sha1:b8e362c206e3d0cbb7ed22ced771a0056455a2fb
        lastPlannedRevision: main@sha1:b8e362c206e3d0cbb7ed22ced771a0056455a2fb
        lastPlannedGeneration: 1
        lastPlanAt: '2026-01-01T06:00:00Z'
        lock: {}
        plan: {pending: plan-main-b8e362c206}
        conditions:
          - {type: Ready, status: Unknown, reason: TerraformPlannedWithChanges, message: 'Plan generated: This object
              is in the plan only mode.', observedGeneration: 1}
          - {type: Plan, status: 'True', reason: TerraformPlannedWithChanges, message: Plan generated, observedGeneration: 1}
  - story: In drift-detection-only mode the real infrastructure has drifted from the code and nothing will correct
      it.
    files: [api/v1alpha2/terraform_types.go, controllers/tf_controller_plan.go, controllers/tf_controller_drift_detect.go]
    expect: stuck
    blame: unknown
    columns:
      - {name: Ready, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
      - {name: Status, jsonPath: '.status.conditions[?(@.type=="Ready")].message'}
      - {name: Age, jsonPath: .metadata.creationTimestamp}
    object:
      apiVersion: infra.contrib.fluxcd.io/v1alpha2
      kind: Terraform
      metadata: {generation: 1}
      spec:
        approvePlan: disable
        interval: 1h
        path: ./network
        sourceRef: {kind: GitRepository, name: infra}
      status:
        observedGeneration: 1
        lastAttemptedRevision: main@sha1:b8e362c206e3d0cbb7ed22ced771a0056455a2fb
        lastDriftDetectedAt: '2026-01-01T11:40:00Z'
        lock: {}
        plan: {}
        conditions:
          - {type: Ready, status: 'False', reason: DriftDetected, message: 'aws_security_group.web will be updated
              in-place. Plan: 0 to add, 1 to change, 0 to destroy.', observedGeneration: 1}
