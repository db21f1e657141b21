source: tektoncd/pipeline
generation: The schema has status.observedGeneration, but the PipelineRun and TaskRun reconcilers never write it.
  A run declares its timeout (1 h by default, 0 for none), so an unfinished run well past it means that the controller
  is not working.
cases:
  - story: A pipeline run is held back by its user.
    files: [pkg/reconciler/pipelinerun/pipelinerun.go]
    expect: quiet
    object:
      apiVersion: tekton.dev/v1
      kind: PipelineRun
      metadata: {generation: 1}
      spec: {pipelineRef: {name: p}, status: PipelineRunPending}
      status:
        conditions:
          - {type: Succeeded, status: Unknown, reason: PipelineRunPending}
  - story: The hold was lifted, and the run never started.
    files: [pkg/reconciler/pipelinerun/pipelinerun.go]
    expect: stuck
    blame: unknown
    object:
      apiVersion: tekton.dev/v1
      kind: PipelineRun
      metadata: {generation: 2}
      spec: {pipelineRef: {name: p}}
      status:
        conditions:
          - {type: Succeeded, status: Unknown, reason: PipelineRunPending}
  - story: A task run is held back by its user.
    files: [pkg/reconciler/taskrun/taskrun.go]
    expect: quiet
    object:
      apiVersion: tekton.dev/v1
      kind: TaskRun
      metadata: {generation: 1}
      spec: {taskRef: {name: t}, status: TaskRunPending}
      status:
        conditions:
          - {type: Succeeded, status: Unknown, reason: TaskRunPending}
  - story: A task run waits for room in a ResourceQuota. Its start time is cleared, so it never times out.
    files: [pkg/reconciler/taskrun/taskrun.go]
    expect: quiet
    object:
      apiVersion: tekton.dev/v1
      kind: TaskRun
      metadata: {generation: 1}
      spec: {taskRef: {name: t}, timeout: 1h0m0s}
      status:
        conditions:
          - {type: Succeeded, status: Unknown, reason: ExceededResourceQuota}
  - story: A task run with no timeout cannot pull its image.
    files: [pkg/pod/status.go]
    expect: stuck
    blame: unknown
    object:
      apiVersion: tekton.dev/v1
      kind: TaskRun
      metadata: {generation: 1}
      spec: {taskRef: {name: t}, timeout: 0s}
      status:
        startTime: '2026-01-01T06:00:00Z'
        podName: t-pod
        conditions:
          - {type: Succeeded, status: Unknown, reason: PullImageFailed}
  - story: A long run is within its declared timeout.
    files: [pkg/reconciler/pipelinerun/pipelinerun.go]
    expect: quiet
    object:
      apiVersion: tekton.dev/v1
      kind: PipelineRun
      metadata: {generation: 1}
      spec: {pipelineRef: {name: p}, timeouts: {pipeline: 24h0m0s}}
      status:
        startTime: '2026-01-01T06:00:00Z'
        conditions:
          - {type: Succeeded, status: Unknown, reason: Running}
  - story: A run was cancelled.
    files: [pkg/apis/pipeline/v1/pipelinerun_types.go]
    expect: quiet
    object:
      apiVersion: tekton.dev/v1
      kind: PipelineRun
      metadata: {generation: 2}
      spec: {pipelineRef: {name: p}, status: Cancelled}
      status:
        startTime: '2026-01-01T06:00:00Z'
        completionTime: '2026-01-01T07:00:00Z'
        conditions:
          - {type: Succeeded, status: 'False', reason: Cancelled}
  - story: A run could not be cancelled.
    files: [pkg/apis/pipeline/v1/pipelinerun_types.go, pkg/reconciler/pipelinerun/cancel.go]
    expect: stuck
    blame: unknown
    object:
      apiVersion: tekton.dev/v1
      kind: PipelineRun
      metadata: {generation: 2}
      spec: {pipelineRef: {name: p}, status: Cancelled}
      status:
        startTime: '2026-01-01T06:00:00Z'
        conditions:
          - {type: Succeeded, status: Unknown, reason: PipelineRunCouldntCancel}
  - story: A run timed out. The controller itself cancelled its task run.
    files: [pkg/apis/pipeline/v1/taskrun_types.go]
    expect: quiet
    object:
      apiVersion: tekton.dev/v1
      kind: TaskRun
      metadata: {generation: 2}
      spec: {taskRef: {name: t}, status: TaskRunCancelled}
      status:
        startTime: '2026-01-01T06:00:00Z'
        completionTime: '2026-01-01T07:00:00Z'
        conditions:
          - {type: Succeeded, status: 'False', reason: TaskRunCancelled}
  - story: A run succeeded, with some tasks skipped.
    files: [pkg/apis/pipeline/v1/pipelinerun_types.go]
    expect: quiet
    object:
      apiVersion: tekton.dev/v1
      kind: PipelineRun
      metadata: {generation: 1}
      spec: {pipelineRef: {name: p}}
      status:
        startTime: '2026-01-01T06:00:00Z'
        completionTime: '2026-01-01T07:00:00Z'
        conditions:
          - {type: Succeeded, status: 'True', reason: Completed}
