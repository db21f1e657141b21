source: kubernetes-sigs/kueue
generation: 'Only in conditions. A Workload''s condition is stamped when Kueue sets it, so old ones lag for good
  (Preempted gets no stamp when set true, and a finished Workload is not reconciled again). A ClusterQueue''s Active
  is restamped at every edit. Before 0.19 the reasons were coarser: Pending for any wait, and Inadmissible both
  for a held queue and for a missing one.'
cases:
  - story: A workload waits in its queue for quota.
    files: [pkg/scheduler/scheduler.go, pkg/workload/admissionchecks.go]
    expect: quiet
    columns:
      - {name: Admitted, jsonPath: '.status.conditions[?(@.type=="Admitted")].status'}
      - {name: Finished, jsonPath: '.status.conditions[?(@.type=="Finished")].status'}
    object:
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: Workload
      metadata: {generation: 1}
      spec: {queueName: a, active: true}
      status:
        conditions:
          - {type: QuotaReserved, status: 'False', reason: WaitingForQuota, observedGeneration: 1}
          - {type: Admitted, status: 'False', reason: NoReservation, observedGeneration: 1}
  - story: The same wait before 0.19.
    files: [pkg/scheduler/scheduler.go]
    expect: quiet
    columns:
      - {name: Admitted, jsonPath: '.status.conditions[?(@.type=="Admitted")].status'}
      - {name: Finished, jsonPath: '.status.conditions[?(@.type=="Finished")].status'}
    object:
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: Workload
      metadata: {generation: 1}
      spec: {queueName: a, active: true}
      status:
        conditions:
          - {type: QuotaReserved, status: 'False', reason: Pending, observedGeneration: 1}
  - story: A workload asks for more than its queue could ever give.
    files: [pkg/scheduler/scheduler.go, apis/kueue/v1beta2/workload_types.go]
    expect: stuck
    blame: object
    columns:
      - {name: Admitted, jsonPath: '.status.conditions[?(@.type=="Admitted")].status'}
      - {name: Finished, jsonPath: '.status.conditions[?(@.type=="Finished")].status'}
    object:
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: Workload
      metadata: {generation: 1}
      spec: {queueName: a, active: true}
      status:
        conditions:
          - {type: QuotaReserved, status: 'False', reason: ExceedsMaxQuota, observedGeneration: 1}
          - {type: Admitted, status: 'False', reason: NoReservation, observedGeneration: 1}
  - story: Its queue is held by an administrator.
    files: [pkg/controller/core/workload_controller.go]
    expect: quiet
    object:
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: Workload
      metadata: {generation: 1}
      spec: {queueName: a, active: true}
      status:
        conditions:
          - {type: QuotaReserved, status: 'False', reason: Suspended, observedGeneration: 1}
          - {type: Admitted, status: 'False', reason: NoReservation, observedGeneration: 1}
  - story: Its queue does not exist.
    files: [pkg/controller/core/workload_controller.go]
    expect: stuck
    blame: object
    object:
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: Workload
      metadata: {generation: 1}
      spec: {queueName: typo, active: true}
      status:
        conditions:
          - {type: QuotaReserved, status: 'False', reason: Misconfigured, observedGeneration: 1}
          - {type: Admitted, status: 'False', reason: NoReservation, observedGeneration: 1}
  - story: Its StatefulSet was scaled to zero, so it gave its quota back.
    files: [pkg/controller/jobs/statefulset/statefulset_reconciler.go]
    expect: quiet
    object:
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: Workload
      metadata: {generation: 1}
      spec: {queueName: a, active: true}
      status:
        conditions:
          - {type: QuotaReserved, status: 'False', reason: OnHold, observedGeneration: 1}
          - {type: Admitted, status: 'False', reason: NoReservation, observedGeneration: 1}
  - story: It was preempted, and is back in the queue.
    files: [pkg/controller/jobframework/reconciler.go, pkg/workload/evict/evict.go, pkg/scheduler/scheduler.go]
    expect: quiet
    object:
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: Workload
      metadata: {generation: 1}
      spec: {queueName: a, active: true}
      status:
        conditions:
          - {type: QuotaReserved, status: 'False', reason: WaitingForQuota, observedGeneration: 1}
          - {type: Admitted, status: 'False', reason: NoReservation, observedGeneration: 1}
          - {type: Evicted, status: 'True', reason: Preempted, observedGeneration: 1}
          - {type: Preempted, status: 'True', reason: InClusterQueue}
          - {type: Requeued, status: 'True', reason: Preempted, observedGeneration: 1}
  - story: Its user deactivated it while it ran.
    files: [pkg/controller/core/workload_controller.go, pkg/controller/jobframework/reconciler.go]
    expect: quiet
    object:
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: Workload
      metadata: {generation: 2}
      spec: {queueName: a, active: false}
      status:
        conditions:
          - {type: QuotaReserved, status: 'False', reason: Deactivated, observedGeneration: 2}
          - {type: Admitted, status: 'False', reason: NoReservation, observedGeneration: 2}
          - {type: Evicted, status: 'True', reason: Deactivated, observedGeneration: 2}
          - {type: Requeued, status: 'False', reason: Deactivated, observedGeneration: 2}
  - story: It has quota, and waits for an admission check, such as for new nodes.
    files: [pkg/workload/admissionchecks.go]
    expect: quiet
    object:
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: Workload
      metadata: {generation: 1}
      spec: {queueName: a, active: true}
      status:
        admission: {clusterQueue: main}
        admissionChecks: [{name: capacity, state: Pending}]
        conditions:
          - {type: QuotaReserved, status: 'True', reason: QuotaReserved, observedGeneration: 1}
          - {type: Admitted, status: 'False', reason: UnsatisfiedAdmissionChecks, observedGeneration: 1}
  - story: Its job failed. There is no completion time, and the name of the kind does not say that it runs once.
    files: [pkg/workload/finish/finish.go, pkg/controller/core/workload_controller.go]
    expect: quiet
    columns:
      - {name: Admitted, jsonPath: '.status.conditions[?(@.type=="Admitted")].status'}
      - {name: Finished, jsonPath: '.status.conditions[?(@.type=="Finished")].status'}
    object:
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: Workload
      metadata: {generation: 1}
      spec: {queueName: a, active: true}
      status:
        admission: {clusterQueue: main}
        conditions:
          - {type: QuotaReserved, status: 'True', reason: QuotaReserved, observedGeneration: 1}
          - {type: Admitted, status: 'True', reason: Admitted, observedGeneration: 1}
          - {type: Finished, status: 'True', reason: Failed, observedGeneration: 1}
  - story: It runs, after an earlier preemption.
    files: [pkg/workload/workload.go]
    expect: quiet
    columns:
      - {name: Admitted, jsonPath: '.status.conditions[?(@.type=="Admitted")].status'}
      - {name: Finished, jsonPath: '.status.conditions[?(@.type=="Finished")].status'}
    object:
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: Workload
      metadata: {generation: 1}
      spec: {queueName: a, active: true}
      status:
        admission: {clusterQueue: main}
        conditions:
          - {type: QuotaReserved, status: 'True', reason: QuotaReserved, observedGeneration: 1}
          - {type: Admitted, status: 'True', reason: Admitted, observedGeneration: 1}
          - {type: Evicted, status: 'False', reason: QuotaReserved, observedGeneration: 1}
          - {type: Preempted, status: 'False', reason: QuotaReserved, observedGeneration: 1}
          - {type: Requeued, status: 'True', reason: Preempted, observedGeneration: 1}
  - story: A cluster queue is held, with work waiting.
    files: [pkg/controller/core/clusterqueue_controller.go, apis/kueue/v1beta2/clusterqueue_types.go]
    expect: quiet
    object:
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ClusterQueue
      metadata: {generation: 2}
      spec: {stopPolicy: Hold}
      status:
        pendingWorkloads: 40
        admittedWorkloads: 0
        conditions:
          - {type: Active, status: 'False', reason: Stopped, observedGeneration: 2}
  - story: A cluster queue names a flavor that does not exist.
    files: [pkg/controller/core/clusterqueue_controller.go, apis/kueue/v1beta2/clusterqueue_types.go]
    expect: stuck
    blame: object
    object:
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ClusterQueue
      metadata: {generation: 2}
      spec: {stopPolicy: None}
      status:
        pendingWorkloads: 40
        admittedWorkloads: 0
        conditions:
          - {type: Active, status: 'False', reason: FlavorNotFound, observedGeneration: 2}
  - story: An edit of a cluster queue is never stamped.
    files: [pkg/controller/core/clusterqueue_controller.go]
    expect: unanswered
    object:
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ClusterQueue
      metadata: {generation: 2}
      spec: {stopPolicy: None}
      status:
        pendingWorkloads: 0
        conditions:
          - {type: Active, status: 'True', reason: Ready, observedGeneration: 1}
