source: openkruise/kruise
generation: These states have it in status.observedGeneration.
cases:
  - story: A partition holds the update at two Pods of ten.
    files: [pkg/controller/cloneset/cloneset_status.go]
    expect: quiet
    object:
      apiVersion: apps.kruise.io/v1beta1
      kind: CloneSet
      metadata: {generation: 5}
      spec: {replicas: 10, updateStrategy: {rollingUpdate: {partition: 8}, type: RollingUpdate}}
      status:
        availableReplicas: 10
        collisionCount: 0
        conditions:
          - {reason: ProgressPartitionAvailable, status: 'True', type: Progressing}
        expectedUpdatedReplicas: 2
        observedGeneration: 5
        readyReplicas: 10
        replicas: 10
        updatedAvailableReplicas: 2
        updatedReadyReplicas: 2
        updatedReplicas: 2
  - story: Its owner has paused an update half-way.
    files: [pkg/controller/cloneset/cloneset_status.go]
    expect: quiet
    object:
      apiVersion: apps.kruise.io/v1beta1
      kind: CloneSet
      metadata: {generation: 5}
      spec: {replicas: 10, updateStrategy: {rollingUpdate: {paused: true}, type: RollingUpdate}}
      status:
        availableReplicas: 10
        collisionCount: 0
        conditions:
          - {reason: CloneSetPaused, status: 'True', type: Progressing}
        expectedUpdatedReplicas: 10
        observedGeneration: 5
        readyReplicas: 10
        replicas: 10
        updatedAvailableReplicas: 4
        updatedReadyReplicas: 4
        updatedReplicas: 4
  - story: The new Pods are still unready at the deadline.
    files: [pkg/controller/cloneset/cloneset_status.go]
    expect: stuck
    blame: unknown
    object:
      apiVersion: apps.kruise.io/v1beta1
      kind: CloneSet
      metadata: {generation: 5}
      spec: {replicas: 10, updateStrategy: {rollingUpdate: {partition: 8}, type: RollingUpdate}}
      status:
        availableReplicas: 8
        collisionCount: 0
        conditions:
          - message: CloneSet revision checkout-7c5b64d8f9 has timed out progressing
            reason: ProgressDeadlineExceeded
            status: 'False'
            type: Progressing
        expectedUpdatedReplicas: 2
        observedGeneration: 5
        readyReplicas: 8
        replicas: 10
        updatedReadyReplicas: 0
        updatedReplicas: 2
