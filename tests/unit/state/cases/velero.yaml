source: vmware-tanzu/velero
generation: No kind reports one, and the v1 CRDs have no status subresource, so each status write raises metadata.generation.
cases:
  - story: A backup waits behind others.
    files: [pkg/apis/velero/v1/backup_types.go, pkg/controller/backup_queue_controller.go]
    expect: quiet
    object:
      apiVersion: velero.io/v1
      kind: Backup
      metadata: {generation: 2}
      spec: {includedNamespaces: [a]}
      status:
        phase: Queued
        queuePosition: 2
  - story: A backup left the queue and is never started.
    files: [pkg/apis/velero/v1/backup_types.go, pkg/controller/backup_queue_controller.go]
    expect: stuck
    blame: unknown
    object:
      apiVersion: velero.io/v1
      kind: Backup
      metadata: {generation: 3}
      spec: {includedNamespaces: [a]}
      status:
        phase: ReadyToStart
  - story: Data is uploaded, within the time that the spec allows.
    files: [pkg/apis/velero/v1/backup_types.go, pkg/controller/backup_queue_controller.go]
    expect: quiet
    object:
      apiVersion: velero.io/v1
      kind: Backup
      metadata: {generation: 6}
      spec: {snapshotMoveData: true, itemOperationTimeout: 4h0m0s}
      status:
        phase: WaitingForPluginOperations
        backupItemOperationsAttempted: 2
  - story: A backup ended with errors.
    files: [pkg/apis/velero/v1/backup_types.go, pkg/controller/backup_queue_controller.go]
    expect: quiet
    object:
      apiVersion: velero.io/v1
      kind: Backup
      metadata: {generation: 9}
      spec: {includedNamespaces: [a]}
      status:
        phase: PartiallyFailed
        errors: 2
        completionTimestamp: '2026-01-01T01:00:00Z'
  - story: A backup ended at validation, with no completion time.
    files: [pkg/apis/velero/v1/backup_types.go, pkg/controller/backup_queue_controller.go]
    expect: quiet
    object:
      apiVersion: velero.io/v1
      kind: Backup
      metadata: {generation: 4}
      spec: {storageLocation: typo}
      status:
        phase: FailedValidation
        validationErrors: [no such location]
  - story: A schedule cannot be parsed.
    files: [pkg/controller/schedule_controller.go]
    expect: stuck
    blame: object
    columns:
      - {name: Status, jsonPath: .status.phase}
      - {name: Paused, jsonPath: .spec.paused}
    object:
      apiVersion: velero.io/v1
      kind: Schedule
      metadata: {generation: 2}
      spec: {schedule: never}
      status:
        phase: FailedValidation
        validationErrors: [invalid schedule]
  - story: A schedule has not had its first run.
    files: [pkg/controller/schedule_controller.go]
    expect: quiet
    columns:
      - {name: Status, jsonPath: .status.phase}
      - {name: Paused, jsonPath: .spec.paused}
    object:
      apiVersion: velero.io/v1
      kind: Schedule
      metadata: {generation: 2}
      spec: {schedule: 0 1 1 * *}
      status:
        phase: Enabled
  - story: Periodic validation is off, so its time stands still.
    files: [pkg/controller/backup_storage_location_controller.go, internal/storage/storagelocation.go]
    expect: quiet
    columns:
      - {name: Phase, jsonPath: .status.phase}
      - {name: Last Validated, jsonPath: .status.lastValidationTime}
    object:
      apiVersion: velero.io/v1
      kind: BackupStorageLocation
      metadata: {generation: 2}
      spec: {provider: aws, validationFrequency: 0s}
      status:
        phase: Available
        lastValidationTime: '2025-01-01T00:00:00Z'
  - story: The store cannot be reached.
    files: [pkg/controller/backup_storage_location_controller.go, internal/storage/storagelocation.go]
    expect: stuck
    blame: unknown
    columns:
      - {name: Phase, jsonPath: .status.phase}
      - {name: Last Validated, jsonPath: .status.lastValidationTime}
    object:
      apiVersion: velero.io/v1
      kind: BackupStorageLocation
      metadata: {generation: 900}
      spec: {provider: aws}
      status:
        phase: Unavailable
        message: request timed out
