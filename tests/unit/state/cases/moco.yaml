source: cybozu-go/moco
generation: These states have it in conditions.
cases:
  - story: The spec takes it offline.
    files: [clustering/process.go, controllers/mysqlcluster_controller.go]
    expect: quiet
    object:
      apiVersion: moco.cybozu.com/v1beta2
      kind: MySQLCluster
      metadata: {generation: 3}
      spec: {offline: true, replicas: 3}
      status:
        conditions:
          - {observedGeneration: 3, reason: StatefulSetReady, status: 'True', type: StatefulSetReady}
          - {observedGeneration: 3, reason: ReconcileSuccess, status: 'True', type: ReconcileSuccess}
          - {reason: ReconciliationActive, status: 'True', type: ReconciliationActive}
          - {reason: Offline, status: 'True', type: Initialized}
          - {message: the current state is Offline, reason: Offline, status: 'False', type: Available}
          - {message: the current state is Offline, reason: Offline, status: 'False', type: Healthy}
          - {reason: ClusteringActive, status: 'True', type: ClusteringActive}
        currentPrimaryIndex: 0
        reconcileInfo: {generation: 3, reconcileVersion: 1}
  - story: Clustering is stopped for manual work, so its health is Unknown.
    files: [clustering/process.go, controllers/mysqlcluster_controller.go]
    expect: quiet
    object:
      apiVersion: moco.cybozu.com/v1beta2
      kind: MySQLCluster
      metadata: {generation: 3}
      spec: {replicas: 3}
      status:
        conditions:
          - {observedGeneration: 3, reason: StatefulSetReady, status: 'True', type: StatefulSetReady}
          - {observedGeneration: 3, reason: ReconcileSuccess, status: 'True', type: ReconcileSuccess}
          - {reason: ReconciliationActive, status: 'True', type: ReconciliationActive}
          - {reason: Healthy, status: 'True', type: Initialized}
          - {message: the current state is Healthy, reason: Healthy, status: Unknown, type: Available}
          - {message: the current state is Healthy, reason: Healthy, status: Unknown, type: Healthy}
          - {message: clustering is inactive, reason: ClusteringInactive, status: 'False', type: ClusteringActive}
        currentPrimaryIndex: 0
        reconcileInfo: {generation: 3, reconcileVersion: 1}
        syncedReplicas: 3
  - story: Too many instances are lost for a failover.
    files: [clustering/process.go, controllers/mysqlcluster_controller.go]
    expect: stuck
    blame: unknown
    object:
      apiVersion: moco.cybozu.com/v1beta2
      kind: MySQLCluster
      metadata: {generation: 3}
      spec: {replicas: 3}
      status:
        conditions:
          - message: StatefulSet is not ready
            observedGeneration: 3
            reason: StatefulSetNotReady
            status: 'False'
            type: StatefulSetReady
          - message: reconcile successfully
            observedGeneration: 3
            reason: ReconcileSuccess
            status: 'True'
            type: ReconcileSuccess
          - message: reconciliation is active
            reason: ReconciliationActive
            status: 'True'
            type: ReconciliationActive
          - {message: the current state is Lost, reason: Lost, status: 'True', type: Initialized}
          - {message: the current state is Lost, reason: Lost, status: 'False', type: Available}
          - {message: the current state is Lost, reason: Lost, status: 'False', type: Healthy}
          - {message: clustering is active, reason: ClusteringActive, status: 'True', type: ClusteringActive}
        currentPrimaryIndex: 0
        reconcileInfo: {generation: 3, reconcileVersion: 1}
