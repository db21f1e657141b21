source: backube/volsync
generation: These states have none.
cases:
  - story: It rests between weekly backups.
    files: [internal/controller/statemachine/conditions.go]
    expect: quiet
    object:
      apiVersion: volsync.backube/v1alpha1
      kind: ReplicationSource
      metadata: {generation: 1}
      spec: {trigger: {schedule: 0 3 * * 0}}
      status:
        conditions:
          - message: Waiting for next scheduled synchronization
            reason: WaitingForSchedule
            status: 'False'
            type: Synchronizing
        lastSyncDuration: 3m0.21s
        lastSyncTime: '2026-12-27T03:03:00Z'
        latestMoverStatus: {result: Successful}
        nextSyncTime: '2027-01-03T03:00:00Z'
        restic: {}
  - story: A restore is done, and nobody has asked for another.
    files: [internal/controller/statemachine/conditions.go]
    expect: quiet
    object:
      apiVersion: volsync.backube/v1alpha1
      kind: ReplicationDestination
      metadata: {generation: 1}
      spec: {trigger: {manual: restore-once}}
      status:
        conditions:
          - {message: Waiting for manual trigger, reason: WaitingForManual, status: 'False', type: Synchronizing}
        lastManualSync: restore-once
        lastSyncDuration: 6m0.4s
        lastSyncTime: '2026-12-08T10:06:00Z'
        latestMoverStatus: {result: Successful}
  - story: It listens for the next push, and calls that a sync in progress.
    files: [internal/controller/statemachine/conditions.go]
    expect: quiet
    object:
      apiVersion: volsync.backube/v1alpha1
      kind: ReplicationDestination
      metadata: {generation: 1}
      status:
        conditions:
          - {reason: SyncInProgress, status: 'True', type: Synchronizing}
        lastSyncDuration: 23h59m52s
        lastSyncStartTime: '2026-12-28T10:00:00Z'
        lastSyncTime: '2026-12-28T09:59:52Z'
        latestMoverStatus: {result: Successful}
        rsyncTLS: {address: 10.96.41.17, keySecret: volsync-rsync-tls-ledger-dr}
  - story: A Syncthing sync has no end.
    files: [internal/controller/mover/syncthing/mover.go]
    expect: quiet
    object:
      apiVersion: volsync.backube/v1alpha1
      kind: ReplicationSource
      metadata: {generation: 2}
      status:
        conditions:
          - {reason: SyncInProgress, status: 'True', type: Synchronizing}
        lastSyncStartTime: '2026-11-30T02:00:00Z'
        latestMoverStatus: {}
        syncthing: {address: 'tcp://10.96.7.11:22000', peers: [{address: '10.96.7.20:22000', connected: true}]}
  - story: The mover keeps failing while the sync is said to be in progress.
    files: [internal/controller/mover/restic/mover.go]
    expect: stuck
    blame: unknown
    object:
      apiVersion: volsync.backube/v1alpha1
      kind: ReplicationSource
      metadata: {generation: 1}
      spec: {trigger: {schedule: 0 3 * * *}}
      status:
        conditions:
          - {message: Synchronization in-progress, reason: SyncInProgress, status: 'True', type: Synchronizing}
        lastSyncDuration: 3m0.6s
        lastSyncStartTime: '2026-12-26T03:00:00Z'
        lastSyncTime: '2026-12-25T03:03:00Z'
        latestMoverStatus: {result: Failed}
        nextSyncTime: '2026-12-26T03:00:00Z'
        restic: {}
  - story: The Secret of its repository is missing.
    files: [internal/controller/statemachine/conditions.go]
    expect: stuck
    blame: object
    object:
      apiVersion: volsync.backube/v1alpha1
      kind: ReplicationSource
      metadata: {generation: 1}
      spec: {trigger: {schedule: 0 3 * * *}}
      status:
        conditions:
          - {message: Secret "mail-data-restic" not found, reason: Error, status: 'False', type: Synchronizing}
        lastSyncStartTime: '2026-12-27T06:00:00Z'
        latestMoverStatus: {}
        restic: {}
