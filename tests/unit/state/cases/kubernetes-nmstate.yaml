source: nmstate/kubernetes-nmstate
generation: These states have none.
cases:
  - story: Its selector finds no node, as the node pool is empty.
    files: [pkg/policyconditions/conditions.go]
    expect: quiet
    object:
      apiVersion: nmstate.io/v1
      kind: NodeNetworkConfigurationPolicy
      metadata: {generation: 1}
      status:
        conditions:
          - {reason: NoMatchingNode, status: 'False', type: Available}
          - {reason: NoMatchingNode, status: 'False', type: Degraded}
          - {reason: NoMatchingNode, status: 'False', type: Progressing}
          - {reason: NoMatchingNode, status: 'True', type: Ignored}
  - story: Every node is configured.
    files: [pkg/policyconditions/conditions.go]
    expect: quiet
    object:
      apiVersion: nmstate.io/v1
      kind: NodeNetworkConfigurationPolicy
      metadata: {generation: 1}
      status:
        conditions:
          - {reason: SuccessfullyConfigured, status: 'True', type: Available}
          - {reason: SuccessfullyConfigured, status: 'False', type: Degraded}
          - {reason: SuccessfullyConfigured, status: 'False', type: Progressing}
          - {reason: SuccessfullyConfigured, status: 'False', type: Ignored}
  - story: One node could not take the configuration.
    files: [pkg/policyconditions/conditions.go]
    expect: stuck
    blame: unknown
    object:
      apiVersion: nmstate.io/v1
      kind: NodeNetworkConfigurationPolicy
      metadata: {generation: 2}
      status:
        conditions:
          - {reason: FailedToConfigure, status: 'False', type: Available}
          - message: 1/3 nodes failed to configure, 2 nodes aborted configuration
            reason: FailedToConfigure
            status: 'True'
            type: Degraded
          - {reason: ConfigurationProgressing, status: 'False', type: Progressing}
          - {reason: FailedToConfigure, status: 'False', type: Ignored}
