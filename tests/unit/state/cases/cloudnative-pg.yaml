source: cloudnative-pg/cloudnative-pg
generation: A Cluster reports none, in status or in conditions, and Ready only mirrors the phase. Database, Publication
  and Subscription get status.observedGeneration on success alone, from the instance manager in the primary Pod
  and not from the operator, so it lags while they fail or wait.
cases:
  - story: The replicas are updated, and the primary waits for a person to switch over.
    files: [internal/controller/cluster_upgrade.go]
    expect: quiet
    columns:
      - {name: Ready, jsonPath: .status.readyInstances}
      - {name: Status, jsonPath: .status.phase}
    object:
      apiVersion: postgresql.cnpg.io/v1
      kind: Cluster
      metadata: {generation: 2}
      spec: {instances: 3, primaryUpdateStrategy: supervised}
      status:
        phase: Waiting for user action
        phaseReason: a person must switch over
        instances: 3
        readyInstances: 3
        conditions:
          - {type: Ready, status: 'False', reason: ClusterIsNotReady}
  - story: A switchover began and never ends.
    files: [api/v1/cluster_types.go, pkg/resources/status/transactions.go, internal/controller/cluster_controller.go]
    expect: stuck
    blame: unknown
    columns:
      - {name: Ready, jsonPath: .status.readyInstances}
      - {name: Status, jsonPath: .status.phase}
    object:
      apiVersion: postgresql.cnpg.io/v1
      kind: Cluster
      metadata: {generation: 2}
      spec: {instances: 3, primaryUpdateStrategy: supervised}
      status:
        phase: Switchover in progress
        instances: 3
        readyInstances: 2
        conditions:
          - {type: Ready, status: 'False', reason: ClusterIsNotReady}
  - story: The operator is set to space out rollouts, and this cluster waits for its turn.
    files: [api/v1/cluster_types.go, pkg/resources/status/transactions.go, internal/controller/cluster_controller.go]
    expect: quiet
    columns:
      - {name: Ready, jsonPath: .status.readyInstances}
      - {name: Status, jsonPath: .status.phase}
    object:
      apiVersion: postgresql.cnpg.io/v1
      kind: Cluster
      metadata: {generation: 1}
      spec: {instances: 3}
      status:
        phase: Cluster upgrade delayed
        instances: 3
        readyInstances: 3
        conditions:
          - {type: Ready, status: 'False', reason: ClusterIsNotReady}
  - story: A Pod never starts, and the annotation left by a lifted fence fences nothing.
    files: [internal/controller/cluster_controller.go, pkg/utils/fencing.go]
    expect: stuck
    blame: unknown
    columns:
      - {name: Ready, jsonPath: .status.readyInstances}
      - {name: Status, jsonPath: .status.phase}
    object:
      apiVersion: postgresql.cnpg.io/v1
      kind: Cluster
      metadata: {generation: 1, annotations: {cnpg.io/fencedInstances: '[]'}}
      spec: {instances: 3}
      status:
        phase: Waiting for the instances to become active
        instances: 3
        readyInstances: 2
        conditions:
          - {type: Ready, status: 'False', reason: ClusterIsNotReady}
  - story: One instance is fenced on purpose.
    files: [internal/controller/cluster_controller.go, pkg/utils/fencing.go]
    expect: quiet
    columns:
      - {name: Ready, jsonPath: .status.readyInstances}
      - {name: Status, jsonPath: .status.phase}
    needs_profile: true
    object:
      apiVersion: postgresql.cnpg.io/v1
      kind: Cluster
      metadata: {generation: 1, annotations: {cnpg.io/fencedInstances: '["db-2"]'}}
      spec: {instances: 3}
      status:
        phase: Cluster in healthy state
        instances: 3
        readyInstances: 2
        conditions:
          - {type: Ready, status: 'True', reason: ClusterIsReady}
  - story: A hibernated cluster has no Pods.
    files: [pkg/reconciler/hibernation/status.go]
    expect: quiet
    columns:
      - {name: Ready, jsonPath: .status.readyInstances}
      - {name: Status, jsonPath: .status.phase}
    object:
      apiVersion: postgresql.cnpg.io/v1
      kind: Cluster
      metadata: {generation: 1, annotations: {cnpg.io/hibernation: 'on'}}
      spec: {instances: 3}
      status:
        phase: Cluster in healthy state
        instances: 3
        conditions:
          - {type: Ready, status: 'True', reason: ClusterIsReady}
          - {type: cnpg.io/hibernation, status: 'True', reason: Hibernated}
  - story: Hibernation is asked for, and never starts since the cluster is broken.
    files: [pkg/reconciler/hibernation/status.go]
    expect: stuck
    blame: unknown
    columns:
      - {name: Ready, jsonPath: .status.readyInstances}
      - {name: Status, jsonPath: .status.phase}
    limit: true
    object:
      apiVersion: postgresql.cnpg.io/v1
      kind: Cluster
      metadata: {generation: 1, annotations: {cnpg.io/hibernation: 'on'}}
      spec: {instances: 3}
      status:
        phase: Waiting for the instances to become active
        instances: 3
        readyInstances: 2
        conditions:
          - {type: Ready, status: 'False', reason: ClusterIsNotReady}
          - {type: cnpg.io/hibernation, status: 'False', reason: WaitingForHealthy}
  - story: A healthy cluster whose last backup failed.
    files: [api/v1/cluster_types.go, pkg/resources/status/transactions.go, internal/controller/cluster_controller.go]
    expect: quiet
    columns:
      - {name: Ready, jsonPath: .status.readyInstances}
      - {name: Status, jsonPath: .status.phase}
    object:
      apiVersion: postgresql.cnpg.io/v1
      kind: Cluster
      metadata: {generation: 1}
      spec: {instances: 3}
      status:
        phase: Cluster in healthy state
        instances: 3
        readyInstances: 3
        conditions:
          - {type: Ready, status: 'True', reason: ClusterIsReady}
          - {type: ContinuousArchiving, status: 'True', reason: ContinuousArchivingSuccess}
          - {type: LastBackupSucceeded, status: 'False', reason: LastBackupFailed}
  - story: The image catalog that the spec names has no such version.
    files: [api/v1/cluster_types.go, pkg/resources/status/transactions.go, internal/controller/cluster_controller.go]
    expect: stuck
    blame: object
    columns:
      - {name: Ready, jsonPath: .status.readyInstances}
      - {name: Status, jsonPath: .status.phase}
    object:
      apiVersion: postgresql.cnpg.io/v1
      kind: Cluster
      metadata: {generation: 2}
      spec: {instances: 3, imageCatalogRef: {kind: ImageCatalog, name: pg, major: 99}}
      status:
        phase: Cluster has incomplete or invalid image catalog
        instances: 3
        readyInstances: 3
        conditions:
          - {type: Ready, status: 'False', reason: ClusterIsNotReady}
  - story: A database of a replica cluster waits for a promotion, with neither applied nor a generation.
    files: [internal/management/controller/database_controller.go, api/v1/database_funcs.go]
    expect: quiet
    columns:
      - {name: Applied, jsonPath: .status.applied}
      - {name: Message, jsonPath: .status.message}
    object:
      apiVersion: postgresql.cnpg.io/v1
      kind: Database
      metadata: {generation: 1}
      spec: {cluster: {name: db}, name: app, owner: app}
      status:
        message: waiting until this cluster is the primary
  - story: An edit names an owner that does not exist. The lag is a failure, not silence.
    files: [internal/management/controller/database_controller.go, api/v1/database_funcs.go]
    expect: stuck
    blame: object
    columns:
      - {name: Applied, jsonPath: .status.applied}
      - {name: Message, jsonPath: .status.message}
    object:
      apiVersion: postgresql.cnpg.io/v1
      kind: Database
      metadata: {generation: 2}
      spec: {cluster: {name: db}, name: app, owner: nobody}
      status:
        observedGeneration: 1
        applied: false
        message: role nobody does not exist
