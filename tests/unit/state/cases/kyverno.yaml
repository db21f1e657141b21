source: kyverno/kyverno
generation: Never written, though the conditions' schema has the field. An edit of a policy may change nothing in
  its status.
cases:
  - story: A policy is Ready. An optional admission policy was not generated from it.
    files: [api/kyverno/v1/policy_status.go, pkg/controllers/webhook/controller.go, pkg/admissionpolicy/kyvernopolicy_checker.go]
    expect: quiet
    object:
      apiVersion: kyverno.io/v1
      kind: ClusterPolicy
      metadata: {generation: 3}
      spec: {rules: [{name: a}]}
      status:
        conditions:
          - {type: Ready, status: 'True', reason: Succeeded}
        rulecount: {validate: 1, generate: 0, mutate: 0, verifyimages: 0}
        validatingadmissionpolicy: {generated: false, message: 'skipped, since the rule is not CEL'}
  - story: A policy is not in the webhook.
    files: [api/kyverno/v1/policy_status.go, pkg/controllers/webhook/controller.go]
    expect: stuck
    blame: unknown
    object:
      apiVersion: kyverno.io/v1
      kind: ClusterPolicy
      metadata: {generation: 1}
      spec: {rules: [{name: a}]}
      status:
        conditions:
          - {type: Ready, status: 'False', reason: Failed}
        validatingadmissionpolicy: {generated: false, message: ''}
  - story: A CEL policy is ready. Its conditions lie one level down.
    files: [pkg/controllers/policystatus/controller.go, pkg/controllers/policystatus/vpol.go]
    expect: quiet
    columns:
      - {name: READY, jsonPath: .status.conditionStatus.ready}
    object:
      apiVersion: policies.kyverno.io/v1beta1
      kind: ValidatingPolicy
      metadata: {generation: 1}
      spec: {validationActions: [Deny]}
      status:
        generated: false
        conditionStatus: {ready: true, conditions: [{type: WebhookConfigured, status: 'True'}, {type: RBACPermissionsGranted,
              status: 'True'}]}
  - story: Kyverno lacks the rights to scan what a CEL policy matches.
    files: [pkg/controllers/policystatus/controller.go, pkg/controllers/policystatus/vpol.go]
    expect: stuck
    blame: unknown
    columns:
      - {name: READY, jsonPath: .status.conditionStatus.ready}
    object:
      apiVersion: policies.kyverno.io/v1beta1
      kind: ValidatingPolicy
      metadata: {generation: 1}
      spec: {validationActions: [Deny]}
      status:
        generated: false
        conditionStatus: {ready: false, conditions: [{type: WebhookConfigured, status: 'True'}, {type: RBACPermissionsGranted,
              status: 'False'}]}
  - story: A monthly cleanup last ran weeks ago.
    files: [pkg/controllers/cleanup/controller.go]
    expect: quiet
    object:
      apiVersion: kyverno.io/v2
      kind: ClusterCleanupPolicy
      metadata: {generation: 1}
      spec: {schedule: 0 0 15 * *}
      status:
        lastExecutionTime: '2025-12-15T00:00:00Z'
  - story: An update request was skipped. It has ended.
    files: [pkg/background/update_request_controller.go]
    expect: quiet
    object:
      apiVersion: kyverno.io/v2
      kind: UpdateRequest
      metadata: {generation: 1}
      spec: {requestType: generate, policy: a}
      status:
        state: Skip
  - story: An update request is never worked on. A working controller deletes it when done, or after a few failures.
    files: [pkg/background/update_request_controller.go, pkg/background/common/util.go]
    expect: stuck
    blame: unknown
    object:
      apiVersion: kyverno.io/v2
      kind: UpdateRequest
      metadata: {generation: 1}
      spec: {requestType: generate, policy: a}
      status:
        state: Pending
