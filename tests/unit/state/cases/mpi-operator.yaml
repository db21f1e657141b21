source: kubeflow/mpi-operator
generation: These states have none.
cases:
  - story: It was made suspended.
    files: [pkg/controller/mpi_job_controller.go]
    expect: quiet
    object:
      apiVersion: kubeflow.org/v2beta1
      kind: MPIJob
      metadata: {generation: 1}
      spec: {runPolicy: {cleanPodPolicy: Running, suspend: true}}
      status:
        conditions:
          - {reason: MPIJobCreated, status: 'True', type: Created}
          - {reason: MPIJobSuspended, status: 'True', type: Suspended}
          - {message: MPIJob ml/finetune-q1 is suspended., reason: MPIJobSuspended, status: 'False', type: Running}
        replicaStatuses: {Launcher: {}, Worker: {}}
  - story: It trains for days.
    files: [pkg/controller/mpi_job_controller.go]
    expect: quiet
    object:
      apiVersion: kubeflow.org/v2beta1
      kind: MPIJob
      metadata: {generation: 1}
      spec: {runPolicy: {cleanPodPolicy: Running, suspend: false}}
      status:
        conditions:
          - {reason: MPIJobCreated, status: 'True', type: Created}
          - {reason: MPIJobRunning, status: 'True', type: Running}
        replicaStatuses: {Launcher: {active: 1}, Worker: {active: 4}}
        startTime: '2026-12-26T18:00:00Z'
  - story: It has ended well.
    files: [pkg/controller/mpi_job_controller.go]
    expect: quiet
    object:
      apiVersion: kubeflow.org/v2beta1
      kind: MPIJob
      metadata: {generation: 1}
      spec: {runPolicy: {cleanPodPolicy: Running, suspend: false}}
      status:
        completionTime: '2026-12-27T14:00:00Z'
        conditions:
          - {reason: MPIJobCreated, status: 'True', type: Created}
          - {message: MPIJob ml/resnet-sweep is running., reason: MPIJobRunning, status: 'False', type: Running}
          - {reason: MPIJobSucceeded, status: 'True', type: Succeeded}
        replicaStatuses: {Launcher: {succeeded: 1}, Worker: {}}
        startTime: '2026-12-26T18:00:00Z'
  - story: Two workers never come up, so it stays at Created.
    files: [pkg/controller/mpi_job_controller.go]
    expect: stuck
    blame: unknown
    limit: true
    object:
      apiVersion: kubeflow.org/v2beta1
      kind: MPIJob
      metadata: {generation: 1}
      spec: {runPolicy: {cleanPodPolicy: Running, suspend: false}}
      status:
        conditions:
          - {message: MPIJob ml/pretrain-13b is created., reason: MPIJobCreated, status: 'True', type: Created}
        replicaStatuses: {Launcher: {active: 1}, Worker: {active: 2}}
        startTime: '2026-12-26T18:00:00Z'
