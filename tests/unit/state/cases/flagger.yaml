source: fluxcd/flagger
generation: There is none. lastAppliedSpec is a hash of the target workload, not of the Canary, so an edit of the
  Canary may get no answer. A gate that cannot be reached reads the same as one that is closed.
cases:
  - story: A new version waits for approval to start.
    files: [pkg/canary/status.go, pkg/controller/scheduler_hooks.go]
    expect: quiet
    columns:
      - {name: Status, jsonPath: .status.phase}
    object:
      apiVersion: flagger.app/v1beta1
      kind: Canary
      metadata: {generation: 1}
      spec: {targetRef: {kind: Deployment, name: web}, analysis: {webhooks: [{name: gate, type: confirm-rollout}]}}
      status:
        phase: Waiting
        canaryWeight: 0
        failedChecks: 0
        conditions:
          - {type: Promoted, status: Unknown, reason: Waiting, message: Waiting for approval.}
  - story: A canary has passed, and waits for approval to be promoted.
    files: [pkg/canary/status.go, pkg/controller/scheduler_hooks.go]
    expect: quiet
    columns:
      - {name: Status, jsonPath: .status.phase}
    object:
      apiVersion: flagger.app/v1beta1
      kind: Canary
      metadata: {generation: 1}
      spec: {targetRef: {kind: Deployment, name: web}, analysis: {webhooks: [{name: gate, type: confirm-promotion}]}}
      status:
        phase: WaitingPromotion
        canaryWeight: 50
        failedChecks: 0
        conditions:
          - {type: Promoted, status: Unknown, reason: WaitingPromotion}
  - story: A canary waits for approval of its next traffic step. Only the spec shows the gate.
    files: [pkg/canary/status.go, pkg/controller/scheduler_hooks.go]
    expect: quiet
    columns:
      - {name: Status, jsonPath: .status.phase}
    limit: true
    object:
      apiVersion: flagger.app/v1beta1
      kind: Canary
      metadata: {generation: 1}
      spec: {targetRef: {kind: Deployment, name: web}, analysis: {webhooks: [{name: gate, type: confirm-traffic-increase}]}}
      status:
        phase: Progressing
        canaryWeight: 10
        failedChecks: 0
        conditions:
          - {type: Promoted, status: Unknown, reason: Progressing}
  - story: A canary with no gate stays at one step.
    files: [pkg/canary/status.go]
    expect: stuck
    blame: unknown
    columns:
      - {name: Status, jsonPath: .status.phase}
    object:
      apiVersion: flagger.app/v1beta1
      kind: Canary
      metadata: {generation: 1}
      spec: {targetRef: {kind: Deployment, name: web}, analysis: {interval: 1m, stepWeight: 10, maxWeight: 50}}
      status:
        phase: Progressing
        canaryWeight: 10
        failedChecks: 0
        conditions:
          - {type: Promoted, status: Unknown, reason: Progressing}
  - story: The primary workload never gets ready.
    files: [pkg/canary/status.go]
    expect: stuck
    blame: unknown
    columns:
      - {name: Status, jsonPath: .status.phase}
    object:
      apiVersion: flagger.app/v1beta1
      kind: Canary
      metadata: {generation: 1}
      spec: {targetRef: {kind: Deployment, name: web}}
      status:
        phase: Initializing
        canaryWeight: 0
        failedChecks: 0
        conditions:
          - {type: Promoted, status: Unknown, reason: Initializing}
  - story: An analysis failed and was rolled back. The old version serves until the next change.
    files: [pkg/canary/status.go]
    expect: stuck
    blame: unknown
    columns:
      - {name: Status, jsonPath: .status.phase}
    object:
      apiVersion: flagger.app/v1beta1
      kind: Canary
      metadata: {generation: 1}
      spec: {targetRef: {kind: Deployment, name: web}}
      status:
        phase: Failed
        canaryWeight: 0
        failedChecks: 0
        conditions:
          - {type: Promoted, status: 'False', reason: Failed}
  - story: A canary is suspended halfway.
    files: [pkg/controller/scheduler.go]
    expect: quiet
    object:
      apiVersion: flagger.app/v1beta1
      kind: Canary
      metadata: {generation: 2}
      spec: {targetRef: {kind: Deployment, name: web}, suspend: true}
      status:
        phase: Progressing
        canaryWeight: 10
        failedChecks: 0
        conditions:
          - {type: Promoted, status: Unknown, reason: Progressing}
  - story: A canary is set up, and has had no release yet.
    files: [pkg/canary/status.go]
    expect: quiet
    columns:
      - {name: Status, jsonPath: .status.phase}
    object:
      apiVersion: flagger.app/v1beta1
      kind: Canary
      metadata: {generation: 3}
      spec: {targetRef: {kind: Deployment, name: web}}
      status:
        phase: Initialized
        canaryWeight: 0
        failedChecks: 0
        conditions:
          - {type: Promoted, status: 'True', reason: Initialized}
