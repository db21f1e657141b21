source: kubernetes-csi/external-snapshotter
generation: No kind reports one, and there are no conditions. readyToUse and error are all there is; an unchanged
  error is not written again.
cases:
  - story: The snapshot is cut, and the provider copies it for hours. A copy that hangs looks the same.
    files: [pkg/common-controller/snapshot_controller.go]
    expect: quiet
    columns:
      - {name: ReadyToUse, jsonPath: .status.readyToUse}
    limit: true
    object:
      apiVersion: snapshot.storage.k8s.io/v1
      kind: VolumeSnapshot
      metadata: {generation: 1}
      spec: {source: {persistentVolumeClaimName: data}, volumeSnapshotClassName: a}
      status:
        readyToUse: false
        boundVolumeSnapshotContentName: c
        creationTime: '2026-01-01T00:00:00Z'
        restoreSize: 4Ti
  - story: 'No sidecar takes the snapshot: it is bound, with no creation time and no error.'
    files: [pkg/common-controller/snapshot_controller.go]
    expect: stuck
    blame: unknown
    columns:
      - {name: ReadyToUse, jsonPath: .status.readyToUse}
    object:
      apiVersion: snapshot.storage.k8s.io/v1
      kind: VolumeSnapshot
      metadata: {generation: 1}
      spec: {source: {persistentVolumeClaimName: data}, volumeSnapshotClassName: a}
      status:
        readyToUse: false
        boundVolumeSnapshotContentName: c
  - story: The class does not exist, and readyToUse is not even set.
    files: [pkg/common-controller/snapshot_controller.go]
    expect: stuck
    blame: object
    columns:
      - {name: ReadyToUse, jsonPath: .status.readyToUse}
    object:
      apiVersion: snapshot.storage.k8s.io/v1
      kind: VolumeSnapshot
      metadata: {generation: 1}
      spec: {source: {persistentVolumeClaimName: data}, volumeSnapshotClassName: a}
      status:
        error: {message: snapshot class a not found}
  - story: The claim does not exist.
    files: [pkg/common-controller/snapshot_controller.go]
    expect: stuck
    blame: object
    columns:
      - {name: ReadyToUse, jsonPath: .status.readyToUse}
    object:
      apiVersion: snapshot.storage.k8s.io/v1
      kind: VolumeSnapshot
      metadata: {generation: 1}
      spec: {source: {persistentVolumeClaimName: data}, volumeSnapshotClassName: a}
      status:
        readyToUse: false
        error: {message: claim data not found}
  - story: The driver fails.
    files: [pkg/common-controller/snapshot_controller.go]
    expect: stuck
    blame: unknown
    columns:
      - {name: ReadyToUse, jsonPath: .status.readyToUse}
    object:
      apiVersion: snapshot.storage.k8s.io/v1
      kind: VolumeSnapshot
      metadata: {generation: 1}
      spec: {source: {persistentVolumeClaimName: data}, volumeSnapshotClassName: a}
      status:
        readyToUse: false
        boundVolumeSnapshotContentName: c
        error: {message: the call to the driver timed out}
  - story: A ready snapshot.
    files: [pkg/common-controller/snapshot_controller.go]
    expect: quiet
    columns:
      - {name: ReadyToUse, jsonPath: .status.readyToUse}
    object:
      apiVersion: snapshot.storage.k8s.io/v1
      kind: VolumeSnapshot
      metadata: {generation: 1}
      spec: {source: {persistentVolumeClaimName: data}, volumeSnapshotClassName: a}
      status:
        readyToUse: true
        boundVolumeSnapshotContentName: c
        creationTime: '2026-01-01T00:00:00Z'
  - story: Retained content outlives the snapshot that it names.
    files: [pkg/common-controller/snapshot_controller.go]
    expect: quiet
    columns:
      - {name: ReadyToUse, jsonPath: .status.readyToUse}
    object:
      apiVersion: snapshot.storage.k8s.io/v1
      kind: VolumeSnapshotContent
      metadata: {generation: 1}
      spec: {deletionPolicy: Retain, driver: d, volumeSnapshotRef: {kind: VolumeSnapshot, name: gone, namespace: a}}
      status:
        readyToUse: true
        snapshotHandle: h
