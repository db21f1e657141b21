source: NVIDIA/gpu-operator
generation: These states have none.
cases:
  - story: There are no GPU nodes at present.
    files: [controllers/clusterpolicy_controller.go, internal/conditions/clusterpolicy.go]
    expect: quiet
    object:
      apiVersion: nvidia.com/v1
      kind: ClusterPolicy
      metadata: {generation: 1}
      status:
        conditions:
          - {reason: NoGPUNodes, status: 'True', type: Ready}
          - {reason: Ready, status: 'False', type: Error}
        namespace: gpu-operator
        state: ready
  - story: The driver does not get ready.
    files: [controllers/clusterpolicy_controller.go, internal/conditions/clusterpolicy.go]
    expect: stuck
    blame: unknown
    object:
      apiVersion: nvidia.com/v1
      kind: ClusterPolicy
      metadata: {generation: 2}
      status:
        conditions:
          - {reason: Error, status: 'False', type: Ready}
          - message: 'ClusterPolicy is not ready, states not ready: [state-driver state-container-toolkit
              state-operator-validation state-device-plugin]'
            reason: OperandNotReady
            status: 'True'
            type: Error
        namespace: gpu-operator
        state: notReady
