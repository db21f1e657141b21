source: ray-project/kuberay
generation: A RayCluster works it out on each pass but saves only if another field changed, so a harmless edit leaves
  it behind for good; its conditions have none. A RayService stamps its conditions too, which forces the write.
  A RayJob has the field and never sets it.
cases:
  - story: An edit changed no count, so the generation lags for good. An ignored edit looks the same.
    files: [ray-operator/controllers/ray/raycluster_controller.go, ray-operator/controllers/ray/utils/consistency.go]
    expect: quiet
    needs_profile: true
    object:
      apiVersion: ray.io/v1
      kind: RayCluster
      metadata: {generation: 3}
      spec: {workerGroupSpecs: [{groupName: a, replicas: 2}]}
      status:
        observedGeneration: 2
        state: ready
        desiredWorkerReplicas: 2
        readyWorkerReplicas: 2
        availableWorkerReplicas: 2
        conditions:
          - {type: HeadPodReady, status: 'True', reason: HeadPodRunningAndReady}
          - {type: RayClusterProvisioned, status: 'True', reason: AllPodRunningAndReadyFirstTime}
          - {type: RayClusterSuspended, status: 'False', reason: RayClusterSuspended}
          - {type: RayClusterSuspending, status: 'False', reason: RayClusterSuspending}
  - story: An edit asks for five workers, and the status still wants two.
    files: [ray-operator/controllers/ray/raycluster_controller.go, ray-operator/controllers/ray/utils/consistency.go]
    expect: unanswered
    limit: true
    object:
      apiVersion: ray.io/v1
      kind: RayCluster
      metadata: {generation: 3}
      spec: {workerGroupSpecs: [{groupName: a, replicas: 5}]}
      status:
        observedGeneration: 2
        state: ready
        desiredWorkerReplicas: 2
        readyWorkerReplicas: 2
        availableWorkerReplicas: 2
        conditions:
          - {type: HeadPodReady, status: 'True', reason: HeadPodRunningAndReady}
          - {type: RayClusterProvisioned, status: 'True', reason: AllPodRunningAndReadyFirstTime}
          - {type: RayClusterSuspended, status: 'False', reason: RayClusterSuspended}
          - {type: RayClusterSuspending, status: 'False', reason: RayClusterSuspending}
  - story: An idle cluster has no workers, and its zero counts are left out.
    files: [ray-operator/controllers/ray/raycluster_controller.go, ray-operator/controllers/ray/utils/consistency.go]
    expect: quiet
    object:
      apiVersion: ray.io/v1
      kind: RayCluster
      metadata: {generation: 4}
      spec: {enableInTreeAutoscaling: true, workerGroupSpecs: [{groupName: a, replicas: 0}]}
      status:
        observedGeneration: 4
        state: ready
        maxWorkerReplicas: 5
        conditions:
          - {type: HeadPodReady, status: 'True', reason: HeadPodRunningAndReady}
          - {type: RayClusterProvisioned, status: 'True', reason: AllPodRunningAndReadyFirstTime}
          - {type: RayClusterSuspended, status: 'False', reason: RayClusterSuspended}
          - {type: RayClusterSuspending, status: 'False', reason: RayClusterSuspending}
  - story: New workers never start. The state stays ready, and the ready count is left out.
    files: [ray-operator/controllers/ray/raycluster_controller.go, ray-operator/controllers/ray/utils/consistency.go]
    expect: stuck
    blame: unknown
    limit: true
    object:
      apiVersion: ray.io/v1
      kind: RayCluster
      metadata: {generation: 5}
      spec: {workerGroupSpecs: [{groupName: a, replicas: 2}]}
      status:
        observedGeneration: 5
        state: ready
        desiredWorkerReplicas: 2
        maxWorkerReplicas: 5
        conditions:
          - {type: HeadPodReady, status: 'True', reason: HeadPodRunningAndReady}
          - {type: RayClusterProvisioned, status: 'True', reason: AllPodRunningAndReadyFirstTime}
          - {type: RayClusterSuspended, status: 'False', reason: RayClusterSuspended}
          - {type: RayClusterSuspending, status: 'False', reason: RayClusterSuspending}
  - story: A suspended cluster has no head.
    files: [ray-operator/controllers/ray/raycluster_controller.go, ray-operator/controllers/ray/utils/consistency.go]
    expect: quiet
    object:
      apiVersion: ray.io/v1
      kind: RayCluster
      metadata: {generation: 2}
      spec: {workerGroupSpecs: [{groupName: a, replicas: 2}], suspend: true}
      status:
        observedGeneration: 2
        state: suspended
        conditions:
          - {type: HeadPodReady, status: 'False', reason: HeadPodNotFound}
          - {type: RayClusterProvisioned, status: 'False', reason: RayClusterPodsProvisioning}
          - {type: RayClusterSuspended, status: 'True', reason: RayClusterSuspended}
          - {type: RayClusterSuspending, status: 'False', reason: RayClusterSuspending}
  - story: The head is never made.
    files: [ray-operator/controllers/ray/raycluster_controller.go, ray-operator/controllers/ray/utils/consistency.go]
    expect: stuck
    blame: unknown
    object:
      apiVersion: ray.io/v1
      kind: RayCluster
      metadata: {generation: 1}
      spec: {workerGroupSpecs: [{groupName: a, replicas: 2}]}
      status:
        observedGeneration: 1
        desiredWorkerReplicas: 2
        conditions:
          - {type: HeadPodReady, status: 'False', reason: HeadPodNotFound}
          - {type: RayClusterProvisioned, status: 'False', reason: RayClusterPodsProvisioning}
          - {type: RayClusterSuspended, status: 'False', reason: RayClusterSuspended}
          - {type: RayClusterSuspending, status: 'False', reason: RayClusterSuspending}
  - story: An interactive job waits for its user to submit.
    files: [ray-operator/controllers/ray/rayjob_controller.go]
    expect: quiet
    columns:
      - {name: job status, jsonPath: .status.jobStatus}
      - {name: deployment status, jsonPath: .status.jobDeploymentStatus}
    object:
      apiVersion: ray.io/v1
      kind: RayJob
      metadata: {generation: 1}
      spec: {submissionMode: InteractiveMode}
      status:
        jobDeploymentStatus: Waiting
  - story: The cluster of a job never comes up.
    files: [ray-operator/controllers/ray/rayjob_controller.go]
    expect: stuck
    blame: unknown
    columns:
      - {name: job status, jsonPath: .status.jobStatus}
      - {name: deployment status, jsonPath: .status.jobDeploymentStatus}
    object:
      apiVersion: ray.io/v1
      kind: RayJob
      metadata: {generation: 1}
      spec: {submissionMode: K8sJobMode}
      status:
        jobDeploymentStatus: Initializing
  - story: A job ended badly.
    files: [ray-operator/controllers/ray/rayjob_controller.go]
    expect: quiet
    columns:
      - {name: job status, jsonPath: .status.jobStatus}
      - {name: deployment status, jsonPath: .status.jobDeploymentStatus}
    object:
      apiVersion: ray.io/v1
      kind: RayJob
      metadata: {generation: 1}
      spec: {submissionMode: K8sJobMode}
      status:
        jobStatus: FAILED
        jobDeploymentStatus: Failed
        reason: AppFailed
        endTime: '2026-01-01T01:00:00Z'
  - story: An upgrade never ends, under Ready.
    files: [ray-operator/controllers/ray/rayservice_controller.go]
    expect: stuck
    blame: unknown
    object:
      apiVersion: ray.io/v1
      kind: RayService
      metadata: {generation: 2}
      spec: {rayClusterConfig: {}}
      status:
        observedGeneration: 2
        serviceStatus: Running
        numServeEndpoints: 2
        conditions:
          - {type: Ready, status: 'True', reason: NonZeroServeEndpoints, observedGeneration: 2}
          - {type: UpgradeInProgress, status: 'True', reason: BothActivePendingClustersExist, observedGeneration: 2}
