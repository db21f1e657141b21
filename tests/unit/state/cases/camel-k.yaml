source: apache/camel-k
generation: status.observedGeneration is set on each status update.
cases:
  - story: A pipe was built with the do-not-run annotation and waits for someone to deploy it.
    files: [pkg/controller/pipe/monitor.go, pkg/apis/camel/v1/pipe_types.go]
    expect: quiet
    limit: true
    columns:
      - {name: Phase, jsonPath: .status.phase}
      - {name: Replicas, jsonPath: .status.replicas}
    object:
      apiVersion: camel.apache.org/v1
      kind: Pipe
      metadata:
        generation: 1
        annotations: {camel.apache.org/dont-run-after-build: 'true'}
      spec:
        source: {uri: 'timer:tick'}
        sink: {uri: 'log:info'}
      status:
        observedGeneration: 1
        phase: Build Complete
        conditions:
          - {type: Ready, status: 'False', reason: BuildComplete, message: Integration "feed" build completed successfully}
  - story: A nightly integration runs as a CronJob, so it has no Deployment and no pods by day.
    files: [pkg/controller/integration/monitor_cronjob.go, pkg/trait/cron.go, pkg/trait/deployment.go]
    expect: quiet
    columns:
      - {name: Phase, jsonPath: .status.phase}
      - {name: Ready, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
      - {name: Kit, jsonPath: .status.integrationKit.name}
      - {name: Replicas, jsonPath: .status.replicas}
    object:
      apiVersion: camel.apache.org/v1
      kind: Integration
      metadata: {generation: 1}
      spec:
        traits:
          cron: {schedule: 0 2 * * *}
      status:
        observedGeneration: 1
        phase: Running
        replicas: 0
        integrationKit: {name: kit-d4k1}
        conditions:
          - {type: IntegrationPlatformAvailable, status: 'True', reason: IntegrationPlatformAvailable, message: camel-k/camel-k}
          - {type: IntegrationKitAvailable, status: 'True', reason: IntegrationKitAvailable, message: kit-d4k1}
          - {type: CronJobAvailable, status: 'True', reason: CronJobAvailableReason, message: CronJob name is nightly}
          - {type: DeploymentAvailable, status: 'False', reason: DeploymentAvailable, message: 'controller strategy:
              cron-job'}
          - {type: Ready, status: 'True', reason: LastJobSucceeded, message: last job nightly-29453880 completed
              successfully}
  - story: Last night's job failed.
    files: [pkg/controller/integration/monitor_cronjob.go, pkg/trait/cron.go, pkg/trait/deployment.go]
    expect: stuck
    blame: unknown
    columns:
      - {name: Phase, jsonPath: .status.phase}
      - {name: Ready, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
      - {name: Kit, jsonPath: .status.integrationKit.name}
      - {name: Replicas, jsonPath: .status.replicas}
    object:
      apiVersion: camel.apache.org/v1
      kind: Integration
      metadata: {generation: 1}
      spec:
        traits:
          cron: {schedule: 0 2 * * *}
      status:
        observedGeneration: 1
        phase: Error
        replicas: 0
        integrationKit: {name: kit-d4k1}
        conditions:
          - {type: IntegrationPlatformAvailable, status: 'True', reason: IntegrationPlatformAvailable, message: camel-k/camel-k}
          - {type: IntegrationKitAvailable, status: 'True', reason: IntegrationKitAvailable, message: kit-d4k1}
          - {type: CronJobAvailable, status: 'True', reason: CronJobAvailableReason, message: CronJob name is nightly}
          - {type: DeploymentAvailable, status: 'False', reason: DeploymentAvailable, message: 'controller strategy:
              cron-job'}
          - {type: Ready, status: 'False', reason: LastJobFailed, message: 'last job nightly-29453880 failed: Job
              has reached the specified backoff limit'}
