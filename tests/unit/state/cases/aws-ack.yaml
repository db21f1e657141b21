source: aws-controllers-k8s/runtime
generation: There is none, in status or in conditions. Reasons are often whole error texts. The kind below stands
  for any kind built on this runtime.
cases:
  - story: A healthy resource.
    files: [pkg/runtime/reconciler.go, pkg/condition/condition.go, apis/core/v1alpha1/conditions.go]
    expect: quiet
    object:
      apiVersion: s3.services.k8s.aws/v1alpha1
      kind: Bucket
      metadata: {generation: 2}
      spec: {name: a}
      status:
        conditions:
          - {type: ACK.ResourceSynced, status: 'True', message: synced}
          - {type: Ready, status: 'True', message: synced}
  - story: A healthy resource carries advice.
    files: [pkg/runtime/cross_namespace.go]
    expect: quiet
    object:
      apiVersion: s3.services.k8s.aws/v1alpha1
      kind: Bucket
      metadata: {generation: 2}
      spec: {name: a}
      status:
        conditions:
          - {type: ACK.Advisory, status: 'True', message: a reference crosses namespaces}
          - {type: ACK.ReferencesResolved, status: 'True'}
          - {type: ACK.ResourceSynced, status: 'True'}
          - {type: Ready, status: 'True'}
  - story: The resource exists in AWS and was not adopted, which is final until an edit.
    files: [pkg/runtime/reconciler.go, pkg/condition/condition.go, apis/core/v1alpha1/conditions.go]
    expect: stuck
    blame: object
    object:
      apiVersion: s3.services.k8s.aws/v1alpha1
      kind: Bucket
      metadata: {generation: 1}
      spec: {name: a}
      status:
        conditions:
          - {type: ACK.Terminal, status: 'True', reason: it exists and is not managed here}
          - {type: ACK.ResourceSynced, status: 'False', reason: resource is in terminal condition}
          - {type: Ready, status: 'False', reason: ACK.Terminal}
  - story: A call to AWS fails and is retried.
    files: [pkg/runtime/reconciler.go, pkg/condition/condition.go, apis/core/v1alpha1/conditions.go]
    expect: stuck
    blame: unknown
    object:
      apiVersion: s3.services.k8s.aws/v1alpha1
      kind: Bucket
      metadata: {generation: 1}
      spec: {name: a}
      status:
        conditions:
          - {type: ACK.Recoverable, status: 'True', message: request throttled}
          - {type: ACK.ResourceSynced, status: Unknown, reason: request throttled}
          - {type: Ready, status: 'False', reason: ACK.Recoverable}
  - story: A reference does not resolve, and nothing is False.
    files: [pkg/runtime/reconciler.go, pkg/condition/condition.go, apis/core/v1alpha1/conditions.go]
    expect: stuck
    blame: object
    object:
      apiVersion: s3.services.k8s.aws/v1alpha1
      kind: Bucket
      metadata: {generation: 1}
      spec: {name: a}
      status:
        conditions:
          - {type: ACK.ReferencesResolved, status: Unknown, reason: the referenced object was not found}
          - {type: ACK.ResourceSynced, status: Unknown, reason: the referenced object was not found}
          - {type: Ready, status: Unknown, reason: the referenced object was not found}
  - story: The resource never reaches a synced state, and there is no error.
    files: [pkg/runtime/reconciler.go, pkg/condition/condition.go, apis/core/v1alpha1/conditions.go]
    expect: stuck
    blame: unknown
    object:
      apiVersion: s3.services.k8s.aws/v1alpha1
      kind: Bucket
      metadata: {generation: 1}
      spec: {name: a}
      status:
        conditions:
          - {type: ACK.ResourceSynced, status: 'False', message: not synced}
          - {type: Ready, status: 'False', message: not synced}
