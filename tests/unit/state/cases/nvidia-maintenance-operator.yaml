source: Mellanox/maintenance-operator
generation: Only on the Ready condition.
cases:
  - story: A maintenance request is queued because the allowed number of nodes is already under maintenance.
    files: [api/v1alpha1/nodemaintenance_types.go, internal/controller/nodemaintenance_controller.go]
    expect: quiet
    limit: true
    columns:
      - {name: Node, jsonPath: .spec.nodeName}
      - {name: Requestor, jsonPath: .spec.requestorID}
      - {name: Ready, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
      - {name: Phase, jsonPath: '.status.conditions[?(@.type=="Ready")].reason'}
      - {name: Failed, jsonPath: '.status.conditions[?(@.type=="Failed")].reason'}
    object:
      apiVersion: maintenance.nvidia.com/v1alpha1
      kind: NodeMaintenance
      metadata: {generation: 1}
      spec:
        nodeName: gpu-17
        requestorID: firmware.example.com
        cordon: true
        drainSpec: {deleteEmptyDir: true, timeoutSeconds: 0}
      status:
        conditions:
          - {type: Ready, status: 'False', reason: Pending, observedGeneration: 1}
  - story: The node is cordoned and, as asked, waits without a timeout for a long training job to end.
    files: [api/v1alpha1/nodemaintenance_types.go, internal/controller/nodemaintenance_controller.go]
    expect: quiet
    limit: true
    columns:
      - {name: Node, jsonPath: .spec.nodeName}
      - {name: Requestor, jsonPath: .spec.requestorID}
      - {name: Ready, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
      - {name: Phase, jsonPath: '.status.conditions[?(@.type=="Ready")].reason'}
      - {name: Failed, jsonPath: '.status.conditions[?(@.type=="Failed")].reason'}
    object:
      apiVersion: maintenance.nvidia.com/v1alpha1
      kind: NodeMaintenance
      metadata: {generation: 1}
      spec:
        waitForPodCompletion: {podSelector: app=training}
        nodeName: gpu-17
        requestorID: firmware.example.com
        cordon: true
        drainSpec: {deleteEmptyDir: true, timeoutSeconds: 0}
      status:
        waitForCompletion: [ml/train-0]
        conditions:
          - {type: Ready, status: 'False', reason: WaitForPodCompletion, observedGeneration: 1}
  - story: The drain has hung for hours on a pod that cannot be evicted.
    files: [api/v1alpha1/nodemaintenance_types.go, internal/controller/nodemaintenance_controller.go]
    expect: stuck
    blame: unknown
    columns:
      - {name: Node, jsonPath: .spec.nodeName}
      - {name: Requestor, jsonPath: .spec.requestorID}
      - {name: Ready, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
      - {name: Phase, jsonPath: '.status.conditions[?(@.type=="Ready")].reason'}
      - {name: Failed, jsonPath: '.status.conditions[?(@.type=="Failed")].reason'}
    object:
      apiVersion: maintenance.nvidia.com/v1alpha1
      kind: NodeMaintenance
      metadata: {generation: 1}
      spec:
        nodeName: gpu-17
        requestorID: firmware.example.com
        cordon: true
        drainSpec: {deleteEmptyDir: true, timeoutSeconds: 0}
      status:
        drain:
          totalPods: 12
          evictionPods: 4
          drainProgress: 75
          waitForEviction: [db/postgres-0]
        conditions:
          - {type: Ready, status: 'False', reason: Draining, observedGeneration: 1}
