source: openshift/hive
generation: These states have none.
cases:
  - story: The pool holds as many clusters as it may.
    files: [pkg/controller/clusterpool/clusterpool_controller.go]
    expect: quiet
    object:
      apiVersion: hive.openshift.io/v1
      kind: ClusterPool
      metadata: {generation: 1}
      spec: {size: 3, maxSize: 4}
      status:
        size: 3
        standby: 3
        ready: 0
        conditions:
          - {type: MissingDependencies, status: 'False', reason: Verified, message: Dependencies verified}
          - type: CapacityAvailable
            status: 'False'
            reason: MaxCapacity
            message: Pool is at maximum capacity of 4 waiting and claimed clusters.
          - {type: AllClustersCurrent, status: 'True', reason: ClusterDeploymentsCurrent}
          - {type: InventoryValid, status: Unknown, reason: Initialized, message: Condition Initialized}
          - {type: DeletionPossible, status: Unknown, reason: Initialized, message: Condition Initialized}
  - story: The claimed cluster is hibernated by its user, and the claim calls that Resuming.
    files: [pkg/controller/clusterclaim/clusterclaim_controller.go]
    expect: quiet
    limit: true
    object:
      apiVersion: hive.openshift.io/v1
      kind: ClusterClaim
      metadata: {generation: 2}
      status:
        conditions:
          - {type: Pending, status: 'False', reason: ClusterClaimed, message: Cluster claimed}
          - {type: ClusterRunning, status: 'False', reason: Resuming, message: Waiting for cluster to be running}
  - story: The image set that the pool needs is gone.
    files: [pkg/controller/clusterpool/clusterpool_controller.go]
    expect: stuck
    blame: object
    object:
      apiVersion: hive.openshift.io/v1
      kind: ClusterPool
      metadata: {generation: 1}
      spec: {size: 3, maxSize: 4}
      status:
        size: 0
        standby: 0
        ready: 0
        conditions:
          - type: MissingDependencies
            status: 'True'
            reason: Missing
            message: 'cluster image set: ClusterImageSet.hive.openshift.io "ocp-4.19" not found'
          - type: CapacityAvailable
            status: 'True'
            reason: Available
            message: There is capacity to add more clusters to the pool.
          - type: AllClustersCurrent
            status: 'True'
            reason: ClusterDeploymentsCurrent
            message: All unassigned ClusterDeployments match the pool configuration
          - {type: InventoryValid, status: Unknown, reason: Initialized, message: Condition Initialized}
          - {type: DeletionPossible, status: Unknown, reason: Initialized, message: Condition Initialized}
