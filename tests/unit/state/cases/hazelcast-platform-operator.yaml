source: hazelcast/hazelcast-platform-operator
generation: There is no observedGeneration.
cases:
  - story: The owner suspended the job.
    files: [api/v1alpha1/jetjob_types.go, internal/controller/hazelcast/jetjob_controller.go]
    expect: quiet
    columns:
      - {name: Status, jsonPath: .status.phase}
      - {name: Id, jsonPath: .status.id}
      - {name: SubmissionTime, jsonPath: .status.submissionTime}
      - {name: CompletionTime, jsonPath: .status.completionTime}
    object:
      apiVersion: hazelcast.com/v1alpha1
      kind: JetJob
      metadata: {generation: 2}
      spec: {hazelcastResourceName: hz, jarName: etl.jar, state: Suspended}
      status: {id: 741632319877545985, submissionTime: '2025-12-20T08:00:00Z', phase: Suspended, suspensionCause: Requested
          by user}
  - story: The owner cancelled the job, which the engine reports as a failed execution.
    files: [api/v1alpha1/jetjob_types.go, internal/controller/hazelcast/jetjob_controller.go]
    expect: quiet
    columns:
      - {name: Status, jsonPath: .status.phase}
      - {name: Id, jsonPath: .status.id}
      - {name: SubmissionTime, jsonPath: .status.submissionTime}
      - {name: CompletionTime, jsonPath: .status.completionTime}
    object:
      apiVersion: hazelcast.com/v1alpha1
      kind: JetJob
      metadata: {generation: 2}
      spec: {hazelcastResourceName: hz, jarName: etl.jar, state: Canceled}
      status: {id: 741632319877545985, submissionTime: '2025-12-20T08:00:00Z', phase: ExecutionFailed, completionTime: '2025-12-31T09:00:00Z',
        failureText: java.util.concurrent.CancellationException}
  - story: The job should run but the engine suspended it after a failure.
    files: [api/v1alpha1/jetjob_types.go, internal/controller/hazelcast/jetjob_controller.go]
    expect: stuck
    limit: true
    columns:
      - {name: Status, jsonPath: .status.phase}
      - {name: Id, jsonPath: .status.id}
      - {name: SubmissionTime, jsonPath: .status.submissionTime}
      - {name: CompletionTime, jsonPath: .status.completionTime}
    object:
      apiVersion: hazelcast.com/v1alpha1
      kind: JetJob
      metadata: {generation: 1}
      spec: {hazelcastResourceName: hz, jarName: etl.jar, state: Running}
      status: {id: 741632319877545985, submissionTime: '2025-12-20T08:00:00Z', phase: Suspended, suspensionCause: 'Execution
          failure: com.hazelcast.jet.JetException: Exception in ProcessorTasklet: java.lang.NullPointerException'}
