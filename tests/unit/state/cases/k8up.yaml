source: k8up-io/k8up
generation: These states have none.
cases:
  - story: A backup that went well is kept.
    files: [operator/backupcontroller/controller.go]
    expect: quiet
    object:
      apiVersion: k8up.io/v1
      kind: Backup
      metadata: {generation: 1}
      status:
        started: true
        finished: true
        conditions:
          - {type: PreBackupPodReady, status: 'True', reason: NoPreBackupPodsFound}
          - type: Progressing
            status: 'False'
            reason: Finished
            message: job 'backup_nightly-backup-7xk2p' completed successfully
          - {type: Completed, status: 'True', reason: Succeeded}
          - {type: Scrubbed, status: 'True', reason: Succeeded}
  - story: The backup has ended in failure, which only a reason shows.
    files: [operator/backupcontroller/controller.go]
    expect: quiet
    object:
      apiVersion: k8up.io/v1
      kind: Backup
      metadata: {generation: 1}
      status:
        started: true
        finished: true
        conditions:
          - type: PreBackupPodReady
            status: 'True'
            reason: NoPreBackupPodsFound
            message: no container definitions found
          - type: Progressing
            status: 'False'
            reason: Finished
            message: job 'backup_nightly-backup-q4m9d' has failed
          - type: Completed
            status: 'True'
            reason: Failed
            message: '"backup_nightly-backup-q4m9d" has 0 succeeded, 1 failed, and 0 started jobs'
          - {type: Scrubbed, status: 'True', reason: Succeeded, message: Deleted 1 resources}
