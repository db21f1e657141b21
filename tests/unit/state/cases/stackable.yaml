source: stackabletech/operator-rs
generation: These states have none.
cases:
  - story: The spec stops it, so it is not Available.
    files:
      - crates/stackable-operator/src/status/condition/operations.rs
      - crates/stackable-operator/src/status/condition/statefulset.rs
    expect: quiet
    object:
      apiVersion: trino.stackable.tech/v1alpha1
      kind: TrinoCluster
      metadata: {generation: 4}
      spec: {clusterOperation: {reconciliationPaused: false, stopped: true}}
      status:
        conditions:
          - message: StatefulSet ["adhoc-trino-coordinator-default", "adhoc-trino-worker-default"] missing
              ready replicas.
            status: 'False'
            type: Available
          - {message: The cluster is reconciled normally., status: 'False', type: ReconciliationPaused}
          - {status: 'True', type: Stopped}
  - story: It should run, and no replica is ready.
    files:
      - crates/stackable-operator/src/status/condition/operations.rs
      - crates/stackable-operator/src/status/condition/statefulset.rs
    expect: stuck
    blame: unknown
    object:
      apiVersion: trino.stackable.tech/v1alpha1
      kind: TrinoCluster
      metadata: {generation: 4}
      spec: {clusterOperation: {reconciliationPaused: false, stopped: false}}
      status:
        conditions:
          - message: StatefulSet ["bi-trino-coordinator-default", "bi-trino-worker-default"] missing ready replicas.
            status: 'False'
            type: Available
          - {message: The cluster is reconciled normally., status: 'False', type: ReconciliationPaused}
          - {message: The cluster is running., status: 'False', type: Stopped}
