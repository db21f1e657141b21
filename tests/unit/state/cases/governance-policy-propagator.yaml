source: stolostron/governance-policy-propagator
generation: These states have none.
cases:
  - story: The spec disables it.
    files: [controllers/common/common_status_update.go]
    expect: quiet
    object:
      apiVersion: policy.open-cluster-management.io/v1
      kind: Policy
      metadata: {generation: 3}
      spec: {disabled: true}
      status:
        placement: [{placement: all-clusters, placementBinding: legacy-namespace}]
