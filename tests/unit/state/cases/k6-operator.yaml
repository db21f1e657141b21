source: grafana/k6-operator
generation: These states have none.
cases:
  - story: A load test is over, and every condition is false.
    files: [internal/controller/testrun_controller.go]
    expect: quiet
    object:
      apiVersion: k6.io/v1alpha1
      kind: TestRun
      metadata: {generation: 1}
      status:
        stage: finished
        conditions:
          - {type: CloudTestRun, status: 'False', reason: CloudTestRunFalse}
          - {type: TestRunRunning, status: 'False', reason: TestRunRunningFalse}
          - {type: TeardownExecuted, status: 'False', reason: TeardownExecutedFalse}
          - {type: CloudTestRunAborted, status: 'False', reason: CloudTestRunAbortedFalse}
          - {type: CloudPLZTestRun, status: 'False', reason: CloudPLZTestRunFalse}
  - story: The script cannot be read, so the test does not start.
    files: [internal/controller/k6_initialize.go]
    expect: stuck
    blame: unknown
    object:
      apiVersion: k6.io/v1alpha1
      kind: TestRun
      metadata: {generation: 1}
      status:
        stage: error
        conditions:
          - {type: CloudTestRun, status: Unknown, reason: TestRunTypeUnknown}
          - {type: TestRunRunning, status: Unknown, reason: TestRunPreparation}
          - {type: TeardownExecuted, status: 'False', reason: TeardownExecutedFalse}
          - {type: CloudTestRunAborted, status: 'False', reason: CloudTestRunAbortedFalse}
          - {type: CloudPLZTestRun, status: 'False', reason: CloudPLZTestRunFalse}
