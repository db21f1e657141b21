source: openshift/cluster-version-operator
generation: These states have it in status.observedGeneration.
cases:
  - story: It has no update channel, by choice.
    files: [pkg/cvo/status.go, pkg/cvo/availableupdates.go]
    expect: quiet
    object:
      apiVersion: config.openshift.io/v1
      kind: ClusterVersion
      metadata: {generation: 3}
      status:
        conditions:
          - {status: 'True', type: Available}
          - {status: 'False', type: Failing}
          - {message: Cluster version is 4.6.62, status: 'False', type: Progressing}
          - message: The update channel has not been configured.
            reason: NoChannel
            status: 'False'
            type: RetrievedUpdates
        desired: {version: 4.6.62}
        history:
          - completionTime: '2026-10-06T23:00:00Z'
            startedTime: '2026-10-06T22:00:00Z'
            state: Completed
            verified: false
            version: 4.6.62
        observedGeneration: 3
