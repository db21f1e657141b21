source: kubevirt/containerized-data-importer
generation: A DataVolume reports none, in status or in conditions.
cases:
  - story: The storage class binds only when a machine uses the volume.
    files: [pkg/controller/datavolume/controller-base.go, pkg/controller/datavolume/conditions.go, pkg/controller/util.go]
    expect: quiet
    columns:
      - {name: Phase, jsonPath: .status.phase}
    object:
      apiVersion: cdi.kubevirt.io/v1beta1
      kind: DataVolume
      metadata: {generation: 1}
      spec: {source: {http: {url: 'https://example.com/disk.img'}}}
      status:
        phase: WaitForFirstConsumer
        conditions:
          - {type: Bound, status: 'False', reason: Pending}
          - {type: Ready, status: 'False'}
          - {type: Running, status: 'False'}
  - story: The same wait, with a volume populator.
    files: [pkg/controller/datavolume/controller-base.go, pkg/controller/datavolume/conditions.go, pkg/controller/util.go]
    expect: quiet
    columns:
      - {name: Phase, jsonPath: .status.phase}
    object:
      apiVersion: cdi.kubevirt.io/v1beta1
      kind: DataVolume
      metadata: {generation: 1}
      spec: {source: {http: {url: 'https://example.com/disk.img'}}}
      status:
        phase: PendingPopulation
        conditions:
          - {type: Bound, status: 'False', reason: Pending}
          - {type: Ready, status: 'False'}
          - {type: Running, status: 'False'}
  - story: The claim should bind at once, and never does. Only the phase differs.
    files: [pkg/controller/datavolume/controller-base.go, pkg/controller/datavolume/conditions.go, pkg/controller/util.go]
    expect: stuck
    blame: unknown
    columns:
      - {name: Phase, jsonPath: .status.phase}
    object:
      apiVersion: cdi.kubevirt.io/v1beta1
      kind: DataVolume
      metadata: {generation: 1}
      spec: {source: {http: {url: 'https://example.com/disk.img'}}}
      status:
        phase: Pending
        conditions:
          - {type: Bound, status: 'False', reason: Pending}
          - {type: Ready, status: 'False'}
          - {type: Running, status: 'False'}
  - story: The upload server waits for someone to send a disk.
    files: [pkg/controller/datavolume/upload-controller.go, pkg/controller/datavolume/conditions.go]
    expect: quiet
    columns:
      - {name: Phase, jsonPath: .status.phase}
    object:
      apiVersion: cdi.kubevirt.io/v1beta1
      kind: DataVolume
      metadata: {generation: 1}
      spec: {source: {upload: {}}}
      status:
        phase: UploadReady
        conditions:
          - {type: Bound, status: 'True', reason: Bound}
          - {type: Ready, status: 'False', reason: TransferRunning}
          - {type: Running, status: 'True', reason: Pod is running}
  - story: The importer fails and restarts, under a phase that says work.
    files: [pkg/controller/datavolume/controller-base.go, pkg/controller/datavolume/conditions.go, pkg/controller/util.go]
    expect: stuck
    blame: unknown
    columns:
      - {name: Phase, jsonPath: .status.phase}
    object:
      apiVersion: cdi.kubevirt.io/v1beta1
      kind: DataVolume
      metadata: {generation: 1}
      spec: {source: {http: {url: 'https://example.com/disk.img'}}}
      status:
        phase: ImportInProgress
        restartCount: 40
        conditions:
          - {type: Bound, status: 'True', reason: Bound}
          - {type: Ready, status: 'False'}
          - {type: Running, status: 'False', reason: Error, message: connection failed}
  - story: A staged import waits for its next checkpoint.
    files: [pkg/controller/datavolume/import-controller.go]
    expect: quiet
    columns:
      - {name: Phase, jsonPath: .status.phase}
    object:
      apiVersion: cdi.kubevirt.io/v1beta1
      kind: DataVolume
      metadata: {generation: 1}
      spec: {source: {vddk: {}}, checkpoints: [{previous: '', current: s1}], finalCheckpoint: false}
      status:
        phase: Paused
        conditions:
          - {type: Ready, status: 'False'}
  - story: No claim can be made from the spec, and there is no phase.
    files: [pkg/controller/datavolume/controller-base.go, pkg/controller/datavolume/conditions.go, pkg/controller/util.go]
    expect: stuck
    blame: object
    columns:
      - {name: Phase, jsonPath: .status.phase}
    object:
      apiVersion: cdi.kubevirt.io/v1beta1
      kind: DataVolume
      metadata: {generation: 1}
      spec: {source: {http: {url: 'https://example.com/disk.img'}}, storage: {storageClassName: typo}}
      status:
        conditions:
          - {type: Bound, status: 'False', reason: ErrClaimNotValid}
          - {type: Ready, status: 'False', reason: ErrClaimNotValid}
          - {type: Running, status: 'False'}
  - story: An import is done, so Running is false.
    files: [pkg/controller/datavolume/controller-base.go, pkg/controller/datavolume/conditions.go, pkg/controller/util.go]
    expect: quiet
    columns:
      - {name: Phase, jsonPath: .status.phase}
    object:
      apiVersion: cdi.kubevirt.io/v1beta1
      kind: DataVolume
      metadata: {generation: 1}
      spec: {source: {http: {url: 'https://example.com/disk.img'}}}
      status:
        phase: Succeeded
        progress: 100.0%
        restartCount: 2
        conditions:
          - {type: Bound, status: 'True', reason: Bound}
          - {type: Ready, status: 'True'}
          - {type: Running, status: 'False', reason: Completed}
