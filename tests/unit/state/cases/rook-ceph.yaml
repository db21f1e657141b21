source: rook/rook
generation: status.observedGeneration is written on success only; on a CephCluster, only with the condition Ready,
  so an external cluster (Connected) never has one. Ready=True is kept through every later failure, and the health
  check writes status.ceph alone.
cases:
  - story: Ceph is in error beside Ready.
    files: [pkg/operator/ceph/controller/conditions.go, pkg/operator/ceph/cluster/cephstatus.go, pkg/operator/ceph/cluster/cluster.go]
    expect: stuck
    blame: unknown
    columns:
      - {name: Phase, jsonPath: .status.phase}
      - {name: Message, jsonPath: .status.message}
      - {name: Health, jsonPath: .status.ceph.health}
    object:
      apiVersion: ceph.rook.io/v1
      kind: CephCluster
      metadata: {generation: 1}
      spec: {mon: {count: 3}}
      status:
        observedGeneration: 1
        phase: Ready
        state: Created
        conditions:
          - {type: Ready, status: 'True', reason: ClusterCreated}
        ceph: {health: HEALTH_ERR, details: {OSD_FULL: {severity: HEALTH_ERR, message: one OSD is full}}}
  - story: Ceph recovered, and the earlier health stays in the status.
    files: [pkg/operator/ceph/controller/conditions.go, pkg/operator/ceph/cluster/cephstatus.go, pkg/operator/ceph/cluster/cluster.go]
    expect: quiet
    columns:
      - {name: Phase, jsonPath: .status.phase}
      - {name: Message, jsonPath: .status.message}
      - {name: Health, jsonPath: .status.ceph.health}
    object:
      apiVersion: ceph.rook.io/v1
      kind: CephCluster
      metadata: {generation: 1}
      spec: {mon: {count: 3}}
      status:
        observedGeneration: 1
        phase: Ready
        state: Created
        conditions:
          - {type: Ready, status: 'True', reason: ClusterCreated}
        ceph: {health: HEALTH_OK, previousHealth: HEALTH_ERR}
  - story: A standing warning, with nothing to converge.
    files: [pkg/operator/ceph/controller/conditions.go, pkg/operator/ceph/cluster/cephstatus.go, pkg/operator/ceph/cluster/cluster.go]
    expect: quiet
    columns:
      - {name: Phase, jsonPath: .status.phase}
      - {name: Message, jsonPath: .status.message}
      - {name: Health, jsonPath: .status.ceph.health}
    object:
      apiVersion: ceph.rook.io/v1
      kind: CephCluster
      metadata: {generation: 1}
      spec: {mon: {count: 3}}
      status:
        observedGeneration: 1
        phase: Ready
        state: Created
        conditions:
          - {type: Ready, status: 'True', reason: ClusterCreated}
        ceph: {health: HEALTH_WARN, details: {POOL_NO_REDUNDANCY: {severity: HEALTH_WARN, message: a pool has one
                copy}}}
  - story: An external cluster is Connected, with no Ready and no generation.
    files: [pkg/operator/ceph/cluster/cluster_external.go]
    expect: quiet
    columns:
      - {name: Phase, jsonPath: .status.phase}
      - {name: Message, jsonPath: .status.message}
      - {name: Health, jsonPath: .status.ceph.health}
    object:
      apiVersion: ceph.rook.io/v1
      kind: CephCluster
      metadata: {generation: 2}
      spec: {external: {enable: true}}
      status:
        phase: Connected
        state: Connected
        ceph: {health: HEALTH_OK}
        conditions:
          - {type: Connected, status: 'True', reason: ClusterConnected}
  - story: An external cluster never connects.
    files: [pkg/operator/ceph/cluster/cluster_external.go]
    expect: stuck
    blame: unknown
    columns:
      - {name: Phase, jsonPath: .status.phase}
      - {name: Message, jsonPath: .status.message}
      - {name: Health, jsonPath: .status.ceph.health}
    object:
      apiVersion: ceph.rook.io/v1
      kind: CephCluster
      metadata: {generation: 1}
      spec: {external: {enable: true}}
      status:
        phase: Connecting
        state: Connecting
        conditions:
          - {type: Connecting, status: 'True', reason: ClusterConnecting}
  - story: An edit fails. The old Ready stays, and Progressing=False is the failure.
    files: [pkg/operator/ceph/controller/conditions.go, pkg/operator/ceph/cluster/cephstatus.go, pkg/operator/ceph/cluster/cluster.go]
    expect: stuck
    blame: unknown
    columns:
      - {name: Phase, jsonPath: .status.phase}
      - {name: Message, jsonPath: .status.message}
      - {name: Health, jsonPath: .status.ceph.health}
    object:
      apiVersion: ceph.rook.io/v1
      kind: CephCluster
      metadata: {generation: 2}
      spec: {mon: {count: 3}}
      status:
        observedGeneration: 1
        phase: Progressing
        state: Error
        message: failed to start the monitors
        ceph: {health: HEALTH_OK}
        conditions:
          - {type: Ready, status: 'True', reason: ClusterCreated, lastTransitionTime: '2026-01-01T01:00:00Z'}
          - {type: Progressing, status: 'False', reason: ClusterProgressing, lastTransitionTime: '2026-01-01T02:00:00Z'}
  - story: A label keeps the operator from reconciling an edit.
    files: [pkg/operator/ceph/controller/predicate.go]
    expect: quiet
    columns:
      - {name: Phase, jsonPath: .status.phase}
      - {name: Message, jsonPath: .status.message}
      - {name: Health, jsonPath: .status.ceph.health}
    object:
      apiVersion: ceph.rook.io/v1
      kind: CephCluster
      metadata: {generation: 2, labels: {do_not_reconcile: 'true'}}
      spec: {mon: {count: 3}}
      status:
        observedGeneration: 1
        phase: Ready
        state: Created
        conditions:
          - {type: Ready, status: 'True', reason: ClusterCreated}
        ceph: {health: HEALTH_OK}
  - story: An edit is ignored, while the health check still writes.
    files: [pkg/operator/ceph/controller/conditions.go, pkg/operator/ceph/cluster/cephstatus.go, pkg/operator/ceph/cluster/cluster.go]
    expect: unanswered
    columns:
      - {name: Phase, jsonPath: .status.phase}
      - {name: Message, jsonPath: .status.message}
      - {name: Health, jsonPath: .status.ceph.health}
    object:
      apiVersion: ceph.rook.io/v1
      kind: CephCluster
      metadata: {generation: 2}
      spec: {mon: {count: 3}}
      status:
        observedGeneration: 1
        phase: Ready
        state: Created
        conditions:
          - {type: Ready, status: 'True', reason: ClusterCreated}
        ceph: {health: HEALTH_OK}
  - story: A healthy pool.
    files: [pkg/operator/ceph/pool/controller.go, pkg/operator/ceph/pool/status.go]
    expect: quiet
    columns:
      - {name: Phase, jsonPath: .status.phase}
    object:
      apiVersion: ceph.rook.io/v1
      kind: CephBlockPool
      metadata: {generation: 1}
      spec: {replicated: {size: 3}}
      status:
        observedGeneration: 1
        phase: Ready
  - story: An edit of a pool fails, so its generation lags.
    files: [pkg/operator/ceph/pool/controller.go, pkg/operator/ceph/pool/status.go]
    expect: stuck
    blame: unknown
    columns:
      - {name: Phase, jsonPath: .status.phase}
    object:
      apiVersion: ceph.rook.io/v1
      kind: CephBlockPool
      metadata: {generation: 2}
      spec: {replicated: {size: 3}}
      status:
        observedGeneration: 1
        phase: Failure
