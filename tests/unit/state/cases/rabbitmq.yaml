source: rabbitmq/cluster-operator
generation: status.observedGeneration is written only with ReconcileSuccess=True, so it lags while a reconcile fails
  or is paused. Conditions have none.
cases:
  - story: A cluster is scaled to zero.
    files: [internal/controller/rabbitmqcluster_controller.go, internal/status/all_replicas_ready.go, internal/status/no_warnings.go]
    expect: quiet
    columns:
      - {name: AllReplicasReady, jsonPath: '.status.conditions[?(@.type==''AllReplicasReady'')].status'}
      - {name: ReconcileSuccess, jsonPath: '.status.conditions[?(@.type==''ReconcileSuccess'')].status'}
    object:
      apiVersion: rabbitmq.com/v1beta1
      kind: RabbitmqCluster
      metadata: {generation: 2}
      spec: {replicas: 0}
      status:
        observedGeneration: 2
        conditions:
          - {type: AllReplicasReady, status: 'False', reason: ScaledToZero}
          - {type: ClusterAvailable, status: 'False', reason: NoEndpointsAvailable}
          - {type: NoWarnings, status: 'True', reason: NoWarnings}
          - {type: ReconcileSuccess, status: 'True', reason: Success}
  - story: No Pod is ready, though the reconcile succeeded.
    files: [internal/controller/rabbitmqcluster_controller.go, internal/status/all_replicas_ready.go, internal/status/no_warnings.go]
    expect: stuck
    blame: unknown
    columns:
      - {name: AllReplicasReady, jsonPath: '.status.conditions[?(@.type==''AllReplicasReady'')].status'}
      - {name: ReconcileSuccess, jsonPath: '.status.conditions[?(@.type==''ReconcileSuccess'')].status'}
    object:
      apiVersion: rabbitmq.com/v1beta1
      kind: RabbitmqCluster
      metadata: {generation: 2}
      spec: {replicas: 3}
      status:
        observedGeneration: 2
        conditions:
          - {type: AllReplicasReady, status: 'False', reason: NotAllPodsReady}
          - {type: ClusterAvailable, status: 'False', reason: NoEndpointsAvailable}
          - {type: NoWarnings, status: 'True', reason: NoWarnings}
          - {type: ReconcileSuccess, status: 'True', reason: Success}
  - story: A label pauses the cluster, and it was edited.
    files: [internal/controller/rabbitmqcluster_controller.go, internal/status/all_replicas_ready.go, internal/status/no_warnings.go]
    expect: quiet
    columns:
      - {name: AllReplicasReady, jsonPath: '.status.conditions[?(@.type==''AllReplicasReady'')].status'}
      - {name: ReconcileSuccess, jsonPath: '.status.conditions[?(@.type==''ReconcileSuccess'')].status'}
    object:
      apiVersion: rabbitmq.com/v1beta1
      kind: RabbitmqCluster
      metadata: {generation: 3, labels: {rabbitmq.com/pauseReconciliation: 'true'}}
      spec: {replicas: 3}
      status:
        observedGeneration: 2
        conditions:
          - {type: AllReplicasReady, status: 'True', reason: AllPodsAreReady}
          - {type: ClusterAvailable, status: 'True', reason: AtLeastOneEndpointAvailable}
          - {type: NoWarnings, status: 'False', reason: reconciliation paused}
          - {type: ReconcileSuccess, status: 'True', reason: Success}
  - story: The label is false, and the edit is still not seen.
    files: [internal/controller/rabbitmqcluster_controller.go, internal/status/all_replicas_ready.go, internal/status/no_warnings.go]
    expect: unanswered
    columns:
      - {name: AllReplicasReady, jsonPath: '.status.conditions[?(@.type==''AllReplicasReady'')].status'}
      - {name: ReconcileSuccess, jsonPath: '.status.conditions[?(@.type==''ReconcileSuccess'')].status'}
    object:
      apiVersion: rabbitmq.com/v1beta1
      kind: RabbitmqCluster
      metadata: {generation: 3, labels: {rabbitmq.com/pauseReconciliation: 'false'}}
      spec: {replicas: 3}
      status:
        observedGeneration: 2
        conditions:
          - {type: AllReplicasReady, status: 'True', reason: AllPodsAreReady}
          - {type: ClusterAvailable, status: 'True', reason: AtLeastOneEndpointAvailable}
          - {type: NoWarnings, status: 'False', reason: reconciliation paused}
          - {type: ReconcileSuccess, status: 'True', reason: Success}
  - story: The memory request and limit differ, which is only advice.
    files: [internal/controller/rabbitmqcluster_controller.go, internal/status/all_replicas_ready.go, internal/status/no_warnings.go]
    expect: quiet
    columns:
      - {name: AllReplicasReady, jsonPath: '.status.conditions[?(@.type==''AllReplicasReady'')].status'}
      - {name: ReconcileSuccess, jsonPath: '.status.conditions[?(@.type==''ReconcileSuccess'')].status'}
    object:
      apiVersion: rabbitmq.com/v1beta1
      kind: RabbitmqCluster
      metadata: {generation: 1}
      spec: {replicas: 3}
      status:
        observedGeneration: 1
        conditions:
          - {type: AllReplicasReady, status: 'True', reason: AllPodsAreReady}
          - {type: ClusterAvailable, status: 'True', reason: AtLeastOneEndpointAvailable}
          - {type: NoWarnings, status: 'False', reason: MemoryRequestAndLimitDifferent}
          - {type: ReconcileSuccess, status: 'True', reason: Success}
  - story: A scale-down is refused. The lag is a refusal, not silence.
    files: [internal/controller/reconcile_scale_down.go]
    expect: stuck
    blame: object
    columns:
      - {name: AllReplicasReady, jsonPath: '.status.conditions[?(@.type==''AllReplicasReady'')].status'}
      - {name: ReconcileSuccess, jsonPath: '.status.conditions[?(@.type==''ReconcileSuccess'')].status'}
    object:
      apiVersion: rabbitmq.com/v1beta1
      kind: RabbitmqCluster
      metadata: {generation: 2}
      spec: {replicas: 1}
      status:
        observedGeneration: 1
        conditions:
          - {type: AllReplicasReady, status: 'True', reason: AllPodsAreReady}
          - {type: ClusterAvailable, status: 'True', reason: AtLeastOneEndpointAvailable}
          - {type: NoWarnings, status: 'True', reason: NoWarnings}
          - {type: ReconcileSuccess, status: 'False', reason: UnsupportedOperation, message: cannot scale down}
  - story: The TLS secret does not exist.
    files: [internal/controller/reconcile_tls.go]
    expect: stuck
    blame: object
    columns:
      - {name: AllReplicasReady, jsonPath: '.status.conditions[?(@.type==''AllReplicasReady'')].status'}
      - {name: ReconcileSuccess, jsonPath: '.status.conditions[?(@.type==''ReconcileSuccess'')].status'}
    object:
      apiVersion: rabbitmq.com/v1beta1
      kind: RabbitmqCluster
      metadata: {generation: 2}
      spec: {replicas: 3, tls: {secretName: typo}}
      status:
        observedGeneration: 1
        conditions:
          - {type: AllReplicasReady, status: 'True', reason: AllPodsAreReady}
          - {type: ClusterAvailable, status: 'True', reason: AtLeastOneEndpointAvailable}
          - {type: NoWarnings, status: 'True', reason: NoWarnings}
          - {type: ReconcileSuccess, status: 'False', reason: TLSError, message: secret typo not found}
  - story: A healthy cluster.
    files: [internal/controller/rabbitmqcluster_controller.go, internal/status/all_replicas_ready.go, internal/status/no_warnings.go]
    expect: quiet
    columns:
      - {name: AllReplicasReady, jsonPath: '.status.conditions[?(@.type==''AllReplicasReady'')].status'}
      - {name: ReconcileSuccess, jsonPath: '.status.conditions[?(@.type==''ReconcileSuccess'')].status'}
    object:
      apiVersion: rabbitmq.com/v1beta1
      kind: RabbitmqCluster
      metadata: {generation: 1}
      spec: {replicas: 3}
      status:
        observedGeneration: 1
        conditions:
          - {type: AllReplicasReady, status: 'True', reason: AllPodsAreReady}
          - {type: ClusterAvailable, status: 'True', reason: AtLeastOneEndpointAvailable}
          - {type: NoWarnings, status: 'True', reason: NoWarnings}
          - {type: ReconcileSuccess, status: 'True', reason: Success}
