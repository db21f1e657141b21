source: kubernetes-sigs/jobset
generation: These states have none.
cases:
  - story: It was made suspended, and has not run yet.
    files: [pkg/controllers/jobset_controller.go]
    expect: quiet
    object:
      apiVersion: jobset.x-k8s.io/v1alpha2
      kind: JobSet
      metadata: {generation: 1}
      spec: {suspend: true}
      status:
        restarts: 0
        replicatedJobsStatus: [{name: workers, ready: 0, active: 0, succeeded: 0, failed: 0, suspended: 2}]
        conditions:
          - {type: Suspended, status: 'True', reason: SuspendedJobs}
  - story: A long training run is at work again after one restart.
    files: [pkg/controllers/jobset_controller.go]
    expect: quiet
    object:
      apiVersion: jobset.x-k8s.io/v1alpha2
      kind: JobSet
      metadata: {generation: 2}
      spec: {suspend: false}
      status:
        restarts: 1
        restartsCountTowardsMax: 1
        replicatedJobsStatus: [{name: workers, ready: 2, active: 2, succeeded: 0, failed: 0, suspended: 0}]
        conditions:
          - {type: Suspended, status: 'False', reason: ResumeJobs, message: jobset is resumed}
          - {type: RestartingJobSet, status: 'False', reason: JobsReady, message: all jobs are ready}
