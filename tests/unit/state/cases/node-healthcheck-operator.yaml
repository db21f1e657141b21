source: medik8s/node-healthcheck-operator
generation: These states have none.
cases:
  - story: All nodes are well.
    files: [internal/controller/nodehealthcheck_controller.go]
    expect: quiet
    object:
      apiVersion: remediation.medik8s.io/v1alpha1
      kind: NodeHealthCheck
      metadata: {generation: 1}
      status:
        conditions:
          - message: No issues found, NodeHealthCheck is enabled.
            reason: NodeHealthCheckEnabled
            status: 'False'
            type: Disabled
        healthyNodes: 6
        lastUpdateTime: '2026-12-20T22:00:00Z'
        observedNodes: 6
        phase: Enabled
        reason: NHC is enabled, no ongoing remediation
  - story: Somebody has asked for a pause.
    files: [internal/controller/nodehealthcheck_controller.go]
    expect: quiet
    object:
      apiVersion: remediation.medik8s.io/v1alpha1
      kind: NodeHealthCheck
      metadata: {generation: 2}
      status:
        conditions:
          - message: No issues found, NodeHealthCheck is enabled.
            reason: NodeHealthCheckEnabled
            status: 'False'
            type: Disabled
        healthyNodes: 6
        lastUpdateTime: '2026-12-28T21:00:00Z'
        observedNodes: 6
        phase: Paused
        reason: 'NHC is paused: planned-switch-upgrade'
  - story: The operator has disabled it for lack of its template.
    files: [internal/controller/nodehealthcheck_controller.go]
    expect: stuck
    blame: unknown
    limit: true
    object:
      apiVersion: remediation.medik8s.io/v1alpha1
      kind: NodeHealthCheck
      metadata: {generation: 1}
      status:
        conditions:
          - message: 'Remediation template not found: "selfnoderemediationtemplates.self-node-remediation.medik8s.io
              \"reboot\" not found"'
            reason: RemediationTemplateNotFound
            status: 'True'
            type: Disabled
        lastUpdateTime: '2026-12-26T08:00:00Z'
        phase: Disabled
        reason: 'NHC is disabled: RemediationTemplateNotFound: Remediation template not found: "selfnoderemediationtemplates.self-node-remediation.medik8s.io
          \"reboot\" not found"'
