source: pulumi/pulumi-kubernetes-operator
generation: These states have it in status.observedGeneration and in conditions.
cases:
  - story: The update has ended well.
    files: [operator/internal/controller/auto/update_controller.go]
    expect: quiet
    object:
      apiVersion: auto.pulumi.com/v1alpha1
      kind: Update
      metadata: {generation: 1}
      status:
        conditions:
          - {observedGeneration: 1, reason: Complete, status: 'False', type: Progressing}
          - {observedGeneration: 1, reason: succeeded, status: 'False', type: Failed}
          - {observedGeneration: 1, reason: Updated, status: 'True', type: Complete}
        endTime: '2026-12-28T18:03:00Z'
        observedGeneration: 1
        outputs: network-19b6a41c2f0-stack-outputs
        startTime: '2026-12-28T18:00:00Z'
  - story: The update is complete and has failed.
    files: [operator/internal/controller/auto/update_controller.go]
    expect: stuck
    blame: unknown
    object:
      apiVersion: auto.pulumi.com/v1alpha1
      kind: Update
      metadata: {generation: 1}
      status:
        conditions:
          - {observedGeneration: 1, reason: Complete, status: 'False', type: Progressing}
          - message: 'up failed: error: creating EKS node group: AccessDeniedException'
            observedGeneration: 1
            reason: Unknown
            status: 'True'
            type: Failed
          - {observedGeneration: 1, reason: Complete, status: 'True', type: Complete}
        message: 'up failed: error: creating EKS node group: AccessDeniedException'
        observedGeneration: 1
