source: projectcontour/contour
generation: These states have it in conditions.
cases:
  - story: It serves, with a warning about a repeated header.
    files: [internal/dag/policy.go]
    expect: quiet
    object:
      apiVersion: projectcontour.io/v1
      kind: HTTPProxy
      metadata: {generation: 1}
      status:
        currentStatus: valid
        description: Valid HTTPProxy
        conditions:
          - type: Valid
            status: 'True'
            reason: Valid
            observedGeneration: 1
            warnings: [{type: SpecError, status: 'True', reason: IgnoredField}]
        loadBalancer: {ingress: [{ip: 203.0.113.10}]}
