source: kubeflow/spark-operator
generation: Neither kind reports one, and neither has conditions.
cases:
  - story: A stream runs for weeks, and has lost an executor on the way.
    files: [internal/controller/sparkapplication/controller.go, pkg/util/sparkapplication.go]
    expect: quiet
    columns:
      - {name: Status, jsonPath: .status.applicationState.state}
      - {name: Finish, jsonPath: .status.terminationTime}
    object:
      apiVersion: sparkoperator.k8s.io/v1beta2
      kind: SparkApplication
      metadata: {generation: 1}
      spec: {restartPolicy: {type: Always}}
      status:
        applicationState: {state: RUNNING}
        executorState: {e1: FAILED, e2: RUNNING, e3: PENDING}
        terminationTime: null
  - story: The driver is never scheduled.
    files: [internal/controller/sparkapplication/controller.go, pkg/util/sparkapplication.go]
    expect: stuck
    blame: unknown
    columns:
      - {name: Status, jsonPath: .status.applicationState.state}
      - {name: Finish, jsonPath: .status.terminationTime}
    object:
      apiVersion: sparkoperator.k8s.io/v1beta2
      kind: SparkApplication
      metadata: {generation: 1}
      spec: {restartPolicy: {type: Never}}
      status:
        applicationState: {state: SUBMITTED}
        submissionAttempts: 1
        terminationTime: null
  - story: A run ended badly, in a kind whose name does not say that it runs once.
    files: [internal/controller/sparkapplication/controller.go, pkg/util/sparkapplication.go]
    expect: quiet
    columns:
      - {name: Status, jsonPath: .status.applicationState.state}
      - {name: Finish, jsonPath: .status.terminationTime}
    object:
      apiVersion: sparkoperator.k8s.io/v1beta2
      kind: SparkApplication
      metadata: {generation: 1}
      spec: {restartPolicy: {type: Never}}
      status:
        applicationState: {state: FAILED, errorMessage: the driver exited with 1}
        terminationTime: '2026-01-01T01:00:00Z'
  - story: Submission fails and is retried for ever.
    files: [internal/controller/sparkapplication/controller.go, pkg/util/sparkapplication.go]
    expect: stuck
    blame: unknown
    columns:
      - {name: Status, jsonPath: .status.applicationState.state}
      - {name: Finish, jsonPath: .status.terminationTime}
    object:
      apiVersion: sparkoperator.k8s.io/v1beta2
      kind: SparkApplication
      metadata: {generation: 1}
      spec: {restartPolicy: {type: Always}}
      status:
        applicationState: {state: SUBMISSION_FAILED, errorMessage: could not submit}
        submissionAttempts: 40
        terminationTime: null
  - story: A run is suspended, by its user or by a queue.
    files: [internal/controller/sparkapplication/controller.go, pkg/util/sparkapplication.go]
    expect: quiet
    columns:
      - {name: Status, jsonPath: .status.applicationState.state}
      - {name: Finish, jsonPath: .status.terminationTime}
    object:
      apiVersion: sparkoperator.k8s.io/v1beta2
      kind: SparkApplication
      metadata: {generation: 1}
      spec: {restartPolicy: {type: Never}, suspend: true}
      status:
        applicationState: {state: SUSPENDED}
  - story: A run ended well.
    files: [internal/controller/sparkapplication/controller.go, pkg/util/sparkapplication.go]
    expect: quiet
    columns:
      - {name: Status, jsonPath: .status.applicationState.state}
      - {name: Finish, jsonPath: .status.terminationTime}
    object:
      apiVersion: sparkoperator.k8s.io/v1beta2
      kind: SparkApplication
      metadata: {generation: 1}
      spec: {restartPolicy: {type: Never}}
      status:
        applicationState: {state: COMPLETED}
        executorState: {e1: FAILED, e2: COMPLETED}
        terminationTime: '2026-01-01T01:00:00Z'
  - story: A schedule waits for its next run, after a failed one.
    files: [internal/controller/scheduledsparkapplication/controller.go]
    expect: quiet
    object:
      apiVersion: sparkoperator.k8s.io/v1beta2
      kind: ScheduledSparkApplication
      metadata: {generation: 1}
      spec: {schedule: '@monthly'}
      status:
        scheduleState: Scheduled
        nextRun: '2099-01-01T00:00:00Z'
        pastFailedRunNames: [a-1]
  - story: Overlap is forbidden and the last run goes on, so nextRun stays in the past.
    files: [internal/controller/scheduledsparkapplication/controller.go]
    expect: quiet
    object:
      apiVersion: sparkoperator.k8s.io/v1beta2
      kind: ScheduledSparkApplication
      metadata: {generation: 1}
      spec: {schedule: '@hourly', concurrencyPolicy: Forbid}
      status:
        scheduleState: Scheduled
        lastRunName: a-1
        lastRun: '2026-01-01T00:00:00Z'
        nextRun: '2026-01-01T01:00:00Z'
  - story: A schedule cannot be parsed.
    files: [internal/controller/scheduledsparkapplication/controller.go]
    expect: stuck
    blame: object
    object:
      apiVersion: sparkoperator.k8s.io/v1beta2
      kind: ScheduledSparkApplication
      metadata: {generation: 1}
      spec: {schedule: never}
      status:
        scheduleState: FailedValidation
        reason: expected five fields
