source: kubeflow/katib
generation: These states have none.
cases:
  - story: The search has used up its trials. One of them failed, which is allowed.
    files: [pkg/controller.v1beta1/experiment/util/status_util.go]
    expect: quiet
    object:
      apiVersion: kubeflow.org/v1beta1
      kind: Experiment
      metadata: {generation: 1}
      status:
        startTime: '2026-09-01T08:00:00Z'
        completionTime: '2026-09-01T11:30:00Z'
        conditions:
          - {type: Created, status: 'True', reason: ExperimentCreated}
          - {type: Running, status: 'False', reason: ExperimentRunning, message: Experiment is running}
          - {type: Succeeded, status: 'True', reason: ExperimentMaxTrialsReached}
        trials: 6
        trialsSucceeded: 5
        trialsFailed: 1
  - story: Its experiment is over, and its Deployment is gone for that reason.
    files: [pkg/apis/controller/suggestions/v1beta1/util.go]
    expect: quiet
    object:
      apiVersion: kubeflow.org/v1beta1
      kind: Suggestion
      metadata: {generation: 2}
      status:
        startTime: '2026-09-01T08:00:00Z'
        suggestionCount: 2
        conditions:
          - {type: Created, status: 'True', reason: SuggestionCreated}
          - {type: Running, status: 'False', reason: Suggestion is succeeded, message: Suggestion is not running}
          - {type: DeploymentReady, status: 'False', reason: Suggestion is succeeded, message: Deployment is not ready}
          - {type: Succeeded, status: 'True', reason: Experiment is succeeded}
  - story: Too many trials failed, and the search has ended.
    files: [pkg/controller.v1beta1/experiment/util/status_util.go]
    expect: quiet
    object:
      apiVersion: kubeflow.org/v1beta1
      kind: Experiment
      metadata: {generation: 1}
      status:
        startTime: '2026-09-01T08:00:00Z'
        completionTime: '2026-09-01T11:30:00Z'
        conditions:
          - {type: Created, status: 'True', reason: ExperimentCreated, message: Experiment is created}
          - {type: Running, status: 'False', reason: ExperimentRunning, message: Experiment is running}
          - type: Failed
            status: 'True'
            reason: ExperimentFailed
            message: Experiment has failed because max failed count has reached
        trials: 4
        trialsSucceeded: 1
        trialsFailed: 3
