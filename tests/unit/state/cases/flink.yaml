source: apache/flink-kubernetes-operator
generation: These states have it in status.observedGeneration.
cases:
  - story: The job is suspended at a savepoint.
    files:
      - flink-kubernetes-operator-api/src/main/java/org/apache/flink/kubernetes/operator/api/status/CommonStatus.java
    expect: quiet
    object:
      apiVersion: flink.apache.org/v1beta1
      kind: FlinkDeployment
      metadata: {generation: 2}
      status:
        jobManagerDeploymentStatus: READY
        jobStatus:
          jobName: clickstream-enrich
          state: FINISHED
          startTime: '1788249730000'
          updateTime: '1788262200000'
        lifecycleState: SUSPENDED
        observedGeneration: 2
        reconciliationStatus: {state: DEPLOYED, reconciliationTimestamp: 1788262200000}
        taskManager: {replicas: 0}
        conditions:
          - {type: Running, status: 'False', reason: Finished, message: Job status FINISHED}
  - story: A batch job has ended, and its JobManager has since been cleared away.
    files:
      - flink-kubernetes-operator-api/src/main/java/org/apache/flink/kubernetes/operator/api/status/CommonStatus.java
    expect: quiet
    object:
      apiVersion: flink.apache.org/v1beta1
      kind: FlinkDeployment
      metadata: {generation: 1}
      status:
        jobManagerDeploymentStatus: MISSING
        jobStatus: {jobName: orders-backfill, state: FINISHED, startTime: '1788249730000', updateTime: '1788262200000'}
        lifecycleState: STABLE
        observedGeneration: 1
        reconciliationStatus: {state: DEPLOYED, reconciliationTimestamp: 1788249600000}
        taskManager: {replicas: 2}
        conditions:
          - {type: Running, status: 'False', reason: Finished, message: Job status FINISHED}
  - story: A streaming job has failed, and has no restarts left.
    files:
      - flink-kubernetes-operator-api/src/main/java/org/apache/flink/kubernetes/operator/api/status/CommonStatus.java
    expect: stuck
    blame: unknown
    object:
      apiVersion: flink.apache.org/v1beta1
      kind: FlinkDeployment
      metadata: {generation: 1}
      status:
        jobManagerDeploymentStatus: READY
        jobStatus: {jobName: payments-aggregate, state: FAILED, startTime: '1788249730000', updateTime: '1788262200000'}
        lifecycleState: FAILED
        observedGeneration: 1
        reconciliationStatus: {state: DEPLOYED, reconciliationTimestamp: 1788249600000}
        taskManager: {replicas: 2}
        conditions:
          - {type: Running, status: 'False', reason: Failed, message: Job status FAILED}
        error: '{"type": "org.apache.flink.util.SerializedThrowable", "message": "org.apache.flink.runtime.JobException:
          Recovery is suppressed by FixedDelayRestartBackoffTimeStrategy", "additionalMetadata": {}, "throwableList":
          []}'
