source: open-policy-agent/gatekeeper
generation: Only in status.byPod[], one entry a Gatekeeper Pod, written on success and on failure. auditTimestamp
  is a heartbeat, every 60 s by default, while audit runs. A false "enforced" is left out.
cases:
  - story: A constraint is enforced. Its template has no CEL, so one engine is in error for good.
    files: [pkg/controller/constraint/constraint_controller.go]
    expect: quiet
    object:
      apiVersion: constraints.gatekeeper.sh/v1beta1
      kind: K8sRequiredLabels
      metadata: {generation: 1}
      spec: {enforcementAction: deny}
      status:
        byPod: [{id: audit, enforced: true, observedGeneration: 1, enforcementPointsStatus: [{enforcementPoint: vap.k8s.io,
                state: error, message: no CEL code, observedGeneration: 1}]}, {id: webhook, enforced: true, observedGeneration: 1}]
  - story: No Pod could load a constraint.
    files: [pkg/controller/constraint/constraint_controller.go]
    expect: stuck
    blame: unknown
    object:
      apiVersion: constraints.gatekeeper.sh/v1beta1
      kind: K8sRequiredLabels
      metadata: {generation: 1}
      spec: {enforcementAction: deny}
      status:
        byPod: [{id: audit, observedGeneration: 1, errors: [{code: '', message: cannot add it}]}]
  - story: The audit finds violations. They are faults of other objects.
    files: [pkg/audit/manager.go]
    expect: quiet
    object:
      apiVersion: constraints.gatekeeper.sh/v1beta1
      kind: K8sRequiredLabels
      metadata: {generation: 1}
      spec: {enforcementAction: dryrun}
      status:
        auditTimestamp: '2026-01-01T11:59:30Z'
        totalViolations: 31
        violations: [{enforcementAction: dryrun, kind: Namespace, name: a, message: a label is missing}]
        byPod: [{id: audit, enforced: true, observedGeneration: 1}]
  - story: No Pod has seen an edit of a constraint.
    files: [pkg/controller/constraint/constraint_controller.go]
    expect: unanswered
    limit: true
    object:
      apiVersion: constraints.gatekeeper.sh/v1beta1
      kind: K8sRequiredLabels
      metadata: {generation: 2}
      spec: {enforcementAction: deny}
      status:
        byPod: [{id: audit, enforced: true, observedGeneration: 1}, {id: webhook, enforced: true, observedGeneration: 1}]
  - story: A template is in order.
    files: [pkg/controller/constrainttemplate/constrainttemplate_controller.go, pkg/controller/constrainttemplate/constants.go]
    expect: quiet
    object:
      apiVersion: templates.gatekeeper.sh/v1
      kind: ConstraintTemplate
      metadata: {generation: 1}
      spec: {targets: [{target: admission.k8s.gatekeeper.sh}]}
      status:
        created: true
        byPod: [{id: audit, observedGeneration: 1}]
  - story: A template's Rego does not compile.
    files: [pkg/controller/constrainttemplate/constrainttemplate_controller.go, pkg/controller/constrainttemplate/constants.go]
    expect: stuck
    blame: unknown
    object:
      apiVersion: templates.gatekeeper.sh/v1
      kind: ConstraintTemplate
      metadata: {generation: 1}
      spec: {targets: [{target: admission.k8s.gatekeeper.sh}]}
      status:
        created: false
        byPod: [{id: audit, observedGeneration: 1, errors: [{code: ingest_error, message: bad Rego}]}]
