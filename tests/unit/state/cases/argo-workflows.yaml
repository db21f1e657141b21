source: argoproj/argo-workflows
generation: There is none, and Workflow has no status subresource, so each status write raises metadata.generation.
cases:
  - story: A workflow waits for a mutex.
    files: [workflow/controller/operator.go, pkg/apis/workflow/v1alpha1/workflow_types.go]
    expect: quiet
    columns:
      - {name: Status, jsonPath: .status.phase}
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Workflow
      metadata: {generation: 2}
      spec: {entrypoint: main, synchronization: {mutexes: [{name: db}]}}
      status:
        phase: Pending
        message: waiting for a lock
        synchronization: {mutex: {waiting: [{mutex: a/Mutex/db, holder: a/other}]}}
  - story: A workflow is queued by the controller's parallelism limit. Only the message says why.
    files: [workflow/controller/controller.go]
    expect: quiet
    columns:
      - {name: Status, jsonPath: .status.phase}
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Workflow
      metadata: {generation: 2}
      spec: {entrypoint: main}
      status:
        phase: Pending
        message: postponed, too many workflows are running
  - story: A workflow waits for approval at a suspend step. Nothing in the top level of spec or status says so.
    files: [workflow/controller/operator.go]
    expect: quiet
    columns:
      - {name: Status, jsonPath: .status.phase}
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Workflow
      metadata: {generation: 2}
      spec: {entrypoint: main, templates: [{name: main, suspend: {}}]}
      status:
        phase: Running
        nodes: {w: {type: Suspend, phase: Running}}
        conditions:
          - {type: PodRunning, status: 'False'}
  - story: A workflow is suspended as a whole.
    files: [workflow/controller/operator.go]
    expect: quiet
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Workflow
      metadata: {generation: 3}
      spec: {entrypoint: main, suspend: true}
      status:
        phase: Running
  - story: A workflow ended in error.
    files: [workflow/controller/operator.go]
    expect: quiet
    columns:
      - {name: Status, jsonPath: .status.phase}
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Workflow
      metadata: {generation: 6}
      spec: {entrypoint: main}
      status:
        phase: Error
        finishedAt: '2026-01-01T06:00:00Z'
        conditions:
          - {type: PodRunning, status: 'False'}
          - {type: Completed, status: 'True'}
  - story: A workflow succeeded.
    files: [workflow/controller/operator.go]
    expect: quiet
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Workflow
      metadata: {generation: 6}
      spec: {entrypoint: main}
      status:
        phase: Succeeded
        finishedAt: '2026-01-01T06:00:00Z'
        conditions:
          - {type: PodRunning, status: 'False'}
          - {type: Completed, status: 'True'}
  - story: A schedule's stop rule has been met. The failed field counts past runs.
    files: [workflow/cron/operator.go]
    expect: quiet
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: CronWorkflow
      metadata: {generation: 30}
      spec: {schedules: [0 0 1 * *], stopStrategy: {expression: cronworkflow.failed >= 3}}
      status:
        phase: Stopped
        failed: 3
        succeeded: 9
  - story: A schedule holds an invalid workflow.
    files: [workflow/cron/operator.go]
    expect: stuck
    blame: object
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: CronWorkflow
      metadata: {generation: 2}
      spec: {schedules: [0 0 1 * *]}
      status:
        conditions:
          - {type: SpecError, status: 'True'}
  - story: A schedule cannot submit its workflow.
    files: [workflow/cron/operator.go]
    expect: stuck
    blame: unknown
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: CronWorkflow
      metadata: {generation: 30}
      spec: {schedules: [0 0 1 * *]}
      status:
        phase: Active
        failed: 0
        succeeded: 9
        conditions:
          - {type: SubmissionError, status: 'True'}
