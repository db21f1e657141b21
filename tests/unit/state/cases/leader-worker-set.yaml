source: kubernetes-sigs/lws
generation: These states have it in status.observedGeneration and in conditions.
cases:
  - story: A partition holds the update at one group of four.
    files: [pkg/controllers/leaderworkerset_controller.go]
    expect: quiet
    object:
      apiVersion: leaderworkerset.x-k8s.io/v1
      kind: LeaderWorkerSet
      metadata: {generation: 3}
      spec:
        replicas: 4
        rolloutStrategy:
          rollingUpdateConfiguration: {maxSurge: 0, maxUnavailable: 1, partition: 3}
          type: RollingUpdate
      status:
        conditions:
          - message: Replicas are progressing
            observedGeneration: 3
            reason: GroupsProgressing
            status: 'False'
            type: Progressing
          - {observedGeneration: 3, reason: AllGroupsReady, status: 'True', type: Available}
          - message: Rolling Upgrade is in progress
            observedGeneration: 3
            reason: GroupsUpdating
            status: 'False'
            type: UpdateInProgress
        observedGeneration: 3
        readyReplicas: 4
        replicas: 4
        updatedReplicas: 1
  - story: It is asked to have no replicas.
    files: [pkg/controllers/leaderworkerset_controller.go]
    expect: quiet
    object:
      apiVersion: leaderworkerset.x-k8s.io/v1
      kind: LeaderWorkerSet
      metadata: {generation: 3}
      spec:
        replicas: 0
        rolloutStrategy:
          rollingUpdateConfiguration: {maxSurge: 0, maxUnavailable: 1, partition: 0}
          type: RollingUpdate
      status:
        conditions:
          - message: Replicas are progressing
            observedGeneration: 3
            reason: GroupsProgressing
            status: 'False'
            type: Progressing
          - {observedGeneration: 3, reason: AllGroupsReady, status: 'True', type: Available}
        observedGeneration: 3
  - story: One group of four is ready.
    files: [pkg/controllers/leaderworkerset_controller.go]
    expect: stuck
    blame: unknown
    object:
      apiVersion: leaderworkerset.x-k8s.io/v1
      kind: LeaderWorkerSet
      metadata: {generation: 3}
      spec:
        replicas: 4
        rolloutStrategy:
          rollingUpdateConfiguration: {maxSurge: 0, maxUnavailable: 1, partition: 0}
          type: RollingUpdate
      status:
        conditions:
          - message: Replicas are progressing
            observedGeneration: 3
            reason: GroupsProgressing
            status: 'True'
            type: Progressing
          - message: All replicas are ready
            observedGeneration: 3
            reason: AllGroupsReady
            status: 'False'
            type: Available
        observedGeneration: 3
        readyReplicas: 1
        replicas: 4
        updatedReplicas: 4
