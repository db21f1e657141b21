source: CrunchyData/postgres-operator
generation: A PostgresCluster gets status.observedGeneration at the end of a pass; early returns, such as a pause,
  skip it. Each condition has the generation at which it was last set, and those of one-off work keep an old one.
  A PGUpgrade has it only in conditions.
cases:
  - story: A healthy cluster has no Ready condition.
    files: [internal/controller/postgrescluster/controller.go, internal/controller/postgrescluster/instance.go,
      internal/controller/postgrescluster/pgbackrest.go]
    expect: quiet
    object:
      apiVersion: postgres-operator.crunchydata.com/v1beta1
      kind: PostgresCluster
      metadata: {generation: 1}
      spec: {instances: [{name: a, replicas: 2}]}
      status:
        observedGeneration: 1
        instances: [{name: a, replicas: 2, readyReplicas: 2, updatedReplicas: 2}]
        conditions:
          - {type: PGBackRestRepoHostReady, status: 'True', reason: RepoHostReady, observedGeneration: 1}
          - {type: PGBackRestReplicaRepoReady, status: 'True', reason: StanzaCreated, observedGeneration: 1}
          - {type: PGBackRestReplicaCreate, status: 'True', reason: RepoBackupComplete, observedGeneration: 1}
  - story: A paused cluster was edited. Only one condition has the new generation.
    files: [internal/controller/postgrescluster/controller.go, internal/controller/postgrescluster/instance.go,
      internal/controller/postgrescluster/pgbackrest.go]
    expect: quiet
    object:
      apiVersion: postgres-operator.crunchydata.com/v1beta1
      kind: PostgresCluster
      metadata: {generation: 3}
      spec: {instances: [{name: a, replicas: 2}], paused: true}
      status:
        observedGeneration: 1
        instances: [{name: a, replicas: 2, readyReplicas: 2, updatedReplicas: 2}]
        conditions:
          - {type: PGBackRestRepoHostReady, status: 'True', reason: RepoHostReady, observedGeneration: 1}
          - {type: PGBackRestReplicaRepoReady, status: 'True', reason: StanzaCreated, observedGeneration: 1}
          - {type: PGBackRestReplicaCreate, status: 'True', reason: RepoBackupComplete, observedGeneration: 1}
          - {type: Progressing, status: 'False', reason: Paused, observedGeneration: 3}
  - story: The pause was lifted, and the status never follows.
    files: [internal/controller/postgrescluster/controller.go, internal/controller/postgrescluster/instance.go,
      internal/controller/postgrescluster/pgbackrest.go]
    expect: unanswered
    object:
      apiVersion: postgres-operator.crunchydata.com/v1beta1
      kind: PostgresCluster
      metadata: {generation: 4}
      spec: {instances: [{name: a, replicas: 2}], paused: false}
      status:
        observedGeneration: 1
        instances: [{name: a, replicas: 2, readyReplicas: 2, updatedReplicas: 2}]
        conditions:
          - {type: PGBackRestRepoHostReady, status: 'True', reason: RepoHostReady, observedGeneration: 1}
          - {type: PGBackRestReplicaRepoReady, status: 'True', reason: StanzaCreated, observedGeneration: 1}
          - {type: PGBackRestReplicaCreate, status: 'True', reason: RepoBackupComplete, observedGeneration: 1}
          - {type: Progressing, status: 'False', reason: Paused, observedGeneration: 3}
  - story: A cluster is shut down, with its repository host.
    files: [internal/controller/postgrescluster/controller.go, internal/controller/postgrescluster/instance.go,
      internal/controller/postgrescluster/pgbackrest.go]
    expect: quiet
    object:
      apiVersion: postgres-operator.crunchydata.com/v1beta1
      kind: PostgresCluster
      metadata: {generation: 2}
      spec: {instances: [{name: a, replicas: 2}], shutdown: true}
      status:
        observedGeneration: 2
        instances: [{name: a}]
        conditions:
          - {type: PGBackRestRepoHostReady, status: 'False', reason: RepoHostNotReady, observedGeneration: 2}
          - {type: PGBackRestReplicaRepoReady, status: 'True', reason: StanzaCreated, observedGeneration: 2}
  - story: No Pod is ready, and nobody asked for that.
    files: [internal/controller/postgrescluster/controller.go, internal/controller/postgrescluster/instance.go,
      internal/controller/postgrescluster/pgbackrest.go]
    expect: stuck
    blame: unknown
    object:
      apiVersion: postgres-operator.crunchydata.com/v1beta1
      kind: PostgresCluster
      metadata: {generation: 2}
      spec: {instances: [{name: a, replicas: 2}]}
      status:
        observedGeneration: 2
        instances: [{name: a, replicas: 2, updatedReplicas: 2}]
        conditions:
          - {type: PGBackRestRepoHostReady, status: 'False', reason: RepoHostNotReady, observedGeneration: 2}
          - {type: PGBackRestReplicaRepoReady, status: 'True', reason: StanzaCreated, observedGeneration: 2}
  - story: The backup repository is never set up.
    files: [internal/controller/postgrescluster/controller.go, internal/controller/postgrescluster/instance.go,
      internal/controller/postgrescluster/pgbackrest.go]
    expect: stuck
    blame: unknown
    object:
      apiVersion: postgres-operator.crunchydata.com/v1beta1
      kind: PostgresCluster
      metadata: {generation: 1}
      spec: {instances: [{name: a, replicas: 2}]}
      status:
        observedGeneration: 1
        instances: [{name: a, replicas: 2, readyReplicas: 1, updatedReplicas: 2}]
        conditions:
          - {type: PGBackRestReplicaRepoReady, status: 'False', reason: StanzaNotCreated, observedGeneration: 1}
          - {type: PGBackRestReplicaCreate, status: 'False', reason: RepoBackupNotComplete, observedGeneration: 1}
  - story: An upgrade waits for a person to shut the cluster down.
    files: [internal/controller/pgupgrade/pgupgrade_controller.go]
    expect: quiet
    object:
      apiVersion: postgres-operator.crunchydata.com/v1beta1
      kind: PGUpgrade
      metadata: {generation: 1}
      spec: {postgresClusterName: db, fromPostgresVersion: 16, toPostgresVersion: 17}
      status:
        conditions:
          - {type: Progressing, status: 'False', reason: PGClusterNotShutdown, observedGeneration: 1}
  - story: An upgrade names a cluster that does not exist.
    files: [internal/controller/pgupgrade/pgupgrade_controller.go]
    expect: stuck
    blame: object
    object:
      apiVersion: postgres-operator.crunchydata.com/v1beta1
      kind: PGUpgrade
      metadata: {generation: 1}
      spec: {postgresClusterName: db, fromPostgresVersion: 16, toPostgresVersion: 17}
      status:
        conditions:
          - {type: Progressing, status: 'False', reason: PGClusterNotFound, observedGeneration: 1}
  - story: An upgrade has ended well.
    files: [internal/controller/pgupgrade/pgupgrade_controller.go]
    expect: quiet
    object:
      apiVersion: postgres-operator.crunchydata.com/v1beta1
      kind: PGUpgrade
      metadata: {generation: 1}
      spec: {postgresClusterName: db, fromPostgresVersion: 16, toPostgresVersion: 17}
      status:
        conditions:
          - {type: Progressing, status: 'False', reason: PGUpgradeCompleted, observedGeneration: 1}
          - {type: Succeeded, status: 'True', reason: PGUpgradeSucceeded, observedGeneration: 1}
