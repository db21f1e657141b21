source: longhorn/longhorn-manager
generation: No kind reports one. The controllers edit the specs of Volumes, Engines and Replicas themselves, so
  generations rise with no user.
cases:
  - story: The default target has no URL.
    files: [controller/backup_target_controller.go]
    expect: quiet
    columns:
      - {name: Available, jsonPath: .status.available}
    object:
      apiVersion: longhorn.io/v1beta2
      kind: BackupTarget
      metadata: {generation: 1}
      spec: {backupTargetURL: '', credentialSecret: '', pollInterval: 5m0s}
      status:
        available: false
        conditions:
          - {type: Unavailable, status: 'True', reason: Unavailable, message: the URL is empty}
  - story: A target with a URL cannot be read. Only the spec and the message differ.
    files: [controller/backup_target_controller.go]
    expect: stuck
    blame: unknown
    columns:
      - {name: Available, jsonPath: .status.available}
    object:
      apiVersion: longhorn.io/v1beta2
      kind: BackupTarget
      metadata: {generation: 2}
      spec: {backupTargetURL: 's3://b@r/', credentialSecret: s3, pollInterval: 5m0s}
      status:
        available: false
        conditions:
          - {type: Unavailable, status: 'True', reason: Unavailable, message: failed to list backups}
  - story: A removed snapshot stays as the parent of the volume head.
    files: [controller/snapshot_controller.go]
    expect: quiet
    columns:
      - {name: ReadyToUse, jsonPath: .status.readyToUse}
    object:
      apiVersion: longhorn.io/v1beta2
      kind: Snapshot
      metadata: {generation: 1}
      spec: {volume: v, createSnapshot: false}
      status:
        readyToUse: false
        markRemoved: true
        userCreated: false
        children: {volume-head: true}
  - story: A snapshot cannot be taken.
    files: [controller/snapshot_controller.go]
    expect: stuck
    blame: unknown
    columns:
      - {name: ReadyToUse, jsonPath: .status.readyToUse}
    object:
      apiVersion: longhorn.io/v1beta2
      kind: Snapshot
      metadata: {generation: 1}
      spec: {volume: v, createSnapshot: true}
      status:
        readyToUse: false
        markRemoved: false
        error: failed to take it since the engine is not running
  - story: A volume that nobody uses has an unknown robustness.
    files: [controller/volume_controller.go]
    expect: quiet
    columns:
      - {name: State, jsonPath: .status.state}
      - {name: Robustness, jsonPath: .status.robustness}
    object:
      apiVersion: longhorn.io/v1beta2
      kind: Volume
      metadata: {generation: 3}
      spec: {numberOfReplicas: 3, nodeID: ''}
      status:
        state: detached
        robustness: unknown
        conditions:
          - {type: Scheduled, status: 'True'}
          - {type: Restore, status: 'False'}
          - {type: TooManySnapshots, status: 'False'}
          - {type: WaitForBackingImage, status: 'False'}
  - story: Every replica of a detached volume has failed.
    files: [controller/volume_controller.go]
    expect: stuck
    blame: unknown
    columns:
      - {name: State, jsonPath: .status.state}
      - {name: Robustness, jsonPath: .status.robustness}
    object:
      apiVersion: longhorn.io/v1beta2
      kind: Volume
      metadata: {generation: 3}
      spec: {numberOfReplicas: 3, nodeID: ''}
      status:
        state: detached
        robustness: faulted
        conditions:
          - {type: Scheduled, status: 'True'}
          - {type: Restore, status: 'False'}
          - {type: TooManySnapshots, status: 'False'}
          - {type: WaitForBackingImage, status: 'False'}
  - story: A healthy attached volume.
    files: [controller/volume_controller.go]
    expect: quiet
    columns:
      - {name: State, jsonPath: .status.state}
      - {name: Robustness, jsonPath: .status.robustness}
    object:
      apiVersion: longhorn.io/v1beta2
      kind: Volume
      metadata: {generation: 2}
      spec: {numberOfReplicas: 3, nodeID: n1}
      status:
        state: attached
        robustness: healthy
        conditions:
          - {type: Scheduled, status: 'True'}
          - {type: Restore, status: 'False'}
          - {type: TooManySnapshots, status: 'False'}
          - {type: WaitForBackingImage, status: 'False'}
  - story: No disk has room for the third replica.
    files: [controller/volume_controller.go]
    expect: stuck
    blame: unknown
    columns:
      - {name: State, jsonPath: .status.state}
      - {name: Robustness, jsonPath: .status.robustness}
    object:
      apiVersion: longhorn.io/v1beta2
      kind: Volume
      metadata: {generation: 2}
      spec: {numberOfReplicas: 3, nodeID: n1}
      status:
        state: attached
        robustness: degraded
        conditions:
          - {type: Scheduled, status: 'False', reason: ReplicaSchedulingFailure}
          - {type: Restore, status: 'False'}
          - {type: TooManySnapshots, status: 'False'}
          - {type: WaitForBackingImage, status: 'False'}
  - story: The engine of a detached volume is stopped.
    files: [controller/instance_handler.go, k8s/pkg/apis/longhorn/v1beta2/instancemanager.go]
    expect: quiet
    columns:
      - {name: State, jsonPath: .status.currentState}
    object:
      apiVersion: longhorn.io/v1beta2
      kind: Engine
      metadata: {generation: 3}
      spec: {desireState: stopped}
      status:
        currentState: stopped
        started: false
        conditions:
          - {type: InstanceCreation, status: 'True'}
          - {type: FilesystemReadOnly, status: 'False'}
  - story: An engine that should run cannot be started.
    files: [controller/instance_handler.go, k8s/pkg/apis/longhorn/v1beta2/instancemanager.go]
    expect: stuck
    blame: unknown
    columns:
      - {name: State, jsonPath: .status.currentState}
    object:
      apiVersion: longhorn.io/v1beta2
      kind: Engine
      metadata: {generation: 4}
      spec: {desireState: running}
      status:
        currentState: stopped
        started: false
        conditions:
          - {type: InstanceCreation, status: 'False', reason: InstanceCreationFailure}
          - {type: FilesystemReadOnly, status: 'False'}
  - story: A replica of a detached volume is stopped.
    files: [controller/instance_handler.go, k8s/pkg/apis/longhorn/v1beta2/instancemanager.go]
    expect: quiet
    columns:
      - {name: State, jsonPath: .status.currentState}
    object:
      apiVersion: longhorn.io/v1beta2
      kind: Replica
      metadata: {generation: 3}
      spec: {desireState: stopped, failedAt: ''}
      status:
        currentState: stopped
        started: false
        conditions:
          - {type: InstanceCreation, status: 'True'}
  - story: A replica that should run stays in error.
    files: [controller/instance_handler.go, k8s/pkg/apis/longhorn/v1beta2/instancemanager.go]
    expect: stuck
    blame: unknown
    columns:
      - {name: State, jsonPath: .status.currentState}
    object:
      apiVersion: longhorn.io/v1beta2
      kind: Replica
      metadata: {generation: 2}
      spec: {desireState: running}
      status:
        currentState: error
        started: true
