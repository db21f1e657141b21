source: percona/percona-server-mongodb-operator
generation: 'status.observedGeneration is written by each pass that has no error, so it lags while the state is
  error. The state conditions (initializing, ready, error, stopping, paused) are added once as True, never turn
  False and keep their first time: only status.state tells.'
cases:
  - story: A cluster recovered. Its newest condition is still error=True.
    files: [pkg/controller/perconaservermongodb/status.go, pkg/apis/psmdb/v1/psmdb_types.go]
    expect: quiet
    columns:
      - {name: Status, jsonPath: .status.state}
    needs_profile: true
    object:
      apiVersion: psmdb.percona.com/v1
      kind: PerconaServerMongoDB
      metadata: {generation: 1}
      spec: {replsets: [{name: rs0, size: 3}]}
      status:
        observedGeneration: 1
        state: ready
        size: 3
        ready: 3
        conditions:
          - {type: initializing, status: 'True', lastTransitionTime: '2026-01-01T01:00:00Z'}
          - {type: ready, status: 'True', lastTransitionTime: '2026-01-01T02:00:00Z'}
          - {type: error, status: 'True', reason: ErrorReconcile, lastTransitionTime: '2026-01-01T03:00:00Z', message: a
              call failed}
  - story: An edit fails, with the same conditions.
    files: [pkg/controller/perconaservermongodb/status.go, pkg/apis/psmdb/v1/psmdb_types.go]
    expect: stuck
    blame: unknown
    columns:
      - {name: Status, jsonPath: .status.state}
    object:
      apiVersion: psmdb.percona.com/v1
      kind: PerconaServerMongoDB
      metadata: {generation: 2}
      spec: {replsets: [{name: rs0, size: 3}]}
      status:
        observedGeneration: 1
        state: error
        message: 'Error: a call failed'
        size: 3
        ready: 3
        conditions:
          - {type: initializing, status: 'True', lastTransitionTime: '2026-01-01T01:00:00Z'}
          - {type: ready, status: 'True', lastTransitionTime: '2026-01-01T02:00:00Z'}
          - {type: error, status: 'True', reason: ErrorReconcile, lastTransitionTime: '2026-01-01T03:00:00Z', message: a
              call failed}
  - story: A healthy cluster is still initializing=True.
    files: [pkg/controller/perconaservermongodb/status.go, pkg/apis/psmdb/v1/psmdb_types.go]
    expect: quiet
    columns:
      - {name: Status, jsonPath: .status.state}
    object:
      apiVersion: psmdb.percona.com/v1
      kind: PerconaServerMongoDB
      metadata: {generation: 1}
      spec: {replsets: [{name: rs0, size: 3}]}
      status:
        observedGeneration: 1
        state: ready
        size: 3
        ready: 3
        conditions:
          - {type: initializing, status: 'True', lastTransitionTime: '2026-01-01T01:00:00Z'}
          - {type: ready, status: 'True', lastTransitionTime: '2026-01-01T02:00:00Z'}
  - story: A member is down, and ready=True is still the newest condition.
    files: [pkg/controller/perconaservermongodb/status.go, pkg/apis/psmdb/v1/psmdb_types.go]
    expect: stuck
    blame: unknown
    columns:
      - {name: Status, jsonPath: .status.state}
    object:
      apiVersion: psmdb.percona.com/v1
      kind: PerconaServerMongoDB
      metadata: {generation: 1}
      spec: {replsets: [{name: rs0, size: 3}]}
      status:
        observedGeneration: 1
        state: initializing
        size: 3
        ready: 2
        conditions:
          - {type: initializing, status: 'True', lastTransitionTime: '2026-01-01T01:00:00Z'}
          - {type: ready, status: 'True', lastTransitionTime: '2026-01-01T02:00:00Z'}
  - story: A paused cluster.
    files: [pkg/controller/perconaservermongodb/status.go, pkg/apis/psmdb/v1/psmdb_types.go]
    expect: quiet
    columns:
      - {name: Status, jsonPath: .status.state}
    object:
      apiVersion: psmdb.percona.com/v1
      kind: PerconaServerMongoDB
      metadata: {generation: 2}
      spec: {replsets: [{name: rs0, size: 3}], pause: true}
      status:
        observedGeneration: 2
        state: paused
        ready: 0
        conditions:
          - {type: initializing, status: 'True', lastTransitionTime: '2026-01-01T01:00:00Z'}
          - {type: ready, status: 'True', lastTransitionTime: '2026-01-01T02:00:00Z'}
          - {type: stopping, status: 'True', lastTransitionTime: '2026-01-01T03:00:00Z'}
          - {type: paused, status: 'True', lastTransitionTime: '2026-01-01T04:00:00Z'}
  - story: A resumed cluster never comes up, and paused=True remains.
    files: [pkg/controller/perconaservermongodb/status.go, pkg/apis/psmdb/v1/psmdb_types.go]
    expect: stuck
    blame: unknown
    columns:
      - {name: Status, jsonPath: .status.state}
    needs_profile: true
    object:
      apiVersion: psmdb.percona.com/v1
      kind: PerconaServerMongoDB
      metadata: {generation: 3}
      spec: {replsets: [{name: rs0, size: 3}], pause: false}
      status:
        observedGeneration: 3
        state: initializing
        size: 3
        ready: 0
        conditions:
          - {type: initializing, status: 'True', lastTransitionTime: '2026-01-01T01:00:00Z'}
          - {type: ready, status: 'True', lastTransitionTime: '2026-01-01T02:00:00Z'}
          - {type: stopping, status: 'True', lastTransitionTime: '2026-01-01T03:00:00Z'}
          - {type: paused, status: 'True', lastTransitionTime: '2026-01-01T04:00:00Z'}
  - story: A backup waits for another to end.
    files: [pkg/controller/perconaservermongodbbackup/psmdb_backup_controller.go]
    expect: quiet
    limit: true
    object:
      apiVersion: psmdb.percona.com/v1
      kind: PerconaServerMongoDBBackup
      metadata: {generation: 1}
      spec: {clusterName: db, storageName: s3}
      status:
        state: waiting
  - story: A backup has ended well, which is called ready.
    files: [pkg/controller/perconaservermongodbbackup/psmdb_backup_controller.go]
    expect: quiet
    object:
      apiVersion: psmdb.percona.com/v1
      kind: PerconaServerMongoDBBackup
      metadata: {generation: 1}
      spec: {clusterName: db, storageName: s3}
      status:
        state: ready
        completed: '2026-01-01T01:00:00Z'
  - story: A backup has ended badly, with no completion time.
    files: [pkg/controller/perconaservermongodbbackup/psmdb_backup_controller.go]
    expect: quiet
    object:
      apiVersion: psmdb.percona.com/v1
      kind: PerconaServerMongoDBBackup
      metadata: {generation: 1}
      spec: {clusterName: db, storageName: s3}
      status:
        state: error
        error: the upload failed
