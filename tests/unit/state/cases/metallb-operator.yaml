source: metallb/metallb-operator
generation: These states have none.
cases:
  - story: All is well, and each false condition has its own type for a reason.
    files: [pkg/status/status.go]
    expect: quiet
    object:
      apiVersion: metallb.io/v1beta1
      kind: MetalLB
      metadata: {generation: 1}
      status:
        conditions:
          - {reason: Available, status: 'True', type: Available}
          - {reason: Upgradeable, status: 'True', type: Upgradeable}
          - {reason: Progressing, status: 'False', type: Progressing}
          - {reason: Degraded, status: 'False', type: Degraded}
