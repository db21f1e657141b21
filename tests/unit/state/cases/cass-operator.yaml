source: k8ssandra/cass-operator
generation: These states have it in status.observedGeneration.
cases:
  - story: Its owner has stopped it, so it is not Ready.
    files: [pkg/reconciliation/reconcile_racks.go]
    expect: quiet
    object:
      apiVersion: cassandra.datastax.com/v1beta1
      kind: CassandraDatacenter
      metadata: {generation: 2}
      spec: {size: 3, stopped: true}
      status:
        cassandraOperatorProgress: Ready
        conditions:
          - {type: Healthy, status: 'True'}
          - {type: Stopped, status: 'True'}
          - {type: ReplacingNodes, status: 'False'}
          - {type: Updating, status: 'False'}
          - {type: RollingRestart, status: 'False'}
          - {type: Resuming, status: 'False'}
          - {type: ScalingDown, status: 'False'}
          - {type: Valid, status: 'True'}
          - {type: Initialized, status: 'True'}
          - {type: Ready, status: 'False'}
          - {type: RequiresUpdate, status: 'False'}
        datacenterName: dc-staging
        metadataVersion: 1
        observedGeneration: 2
        lastServerNodeStarted: '2026-09-01T08:02:10Z'
        superUserUpserted: '2026-09-01T08:02:10Z'
        usersUpserted: '2026-09-01T08:02:10Z'
        quietPeriod: '2026-09-01T11:30:00Z'
  - story: The storage class cannot grow the disks, though Ready stays true.
    files: [pkg/reconciliation/reconcile_racks.go]
    expect: stuck
    blame: object
    object:
      apiVersion: cassandra.datastax.com/v1beta1
      kind: CassandraDatacenter
      metadata: {generation: 2}
      spec: {size: 3}
      status:
        cassandraOperatorProgress: Ready
        conditions:
          - {type: Healthy, status: 'True'}
          - {type: Stopped, status: 'False'}
          - {type: ReplacingNodes, status: 'False'}
          - {type: Updating, status: 'False'}
          - {type: RollingRestart, status: 'False'}
          - {type: Resuming, status: 'False'}
          - {type: ScalingDown, status: 'False'}
          - type: Valid
            status: 'False'
            reason: storageClassDoesNotSupportExpansion
            message: PVC resize requested, but StorageClass standard does not support expansion
          - {type: Initialized, status: 'True'}
          - {type: Ready, status: 'True'}
          - {type: RequiresUpdate, status: 'False'}
        datacenterName: dc-east
        metadataVersion: 1
        observedGeneration: 1
        lastServerNodeStarted: '2026-09-01T08:02:10Z'
        superUserUpserted: '2026-09-01T08:02:10Z'
        usersUpserted: '2026-09-01T08:02:10Z'
        quietPeriod: '2026-09-01T08:02:10Z'
