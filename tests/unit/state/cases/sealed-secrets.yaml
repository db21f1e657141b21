source: bitnami-labs/sealed-secrets
generation: status.observedGeneration is written after each attempt, failed or not, if it or the status of Synced
  changed. The condition has no reason and no generation. With --update-status=false nothing is written.
cases:
  - story: A healthy secret.
    files: [pkg/controller/controller.go]
    expect: quiet
    object:
      apiVersion: bitnami.com/v1alpha1
      kind: SealedSecret
      metadata: {generation: 2}
      spec: {encryptedData: {a: AgA=}}
      status:
        observedGeneration: 2
        conditions:
          - {type: Synced, status: 'True'}
  - story: It was sealed for another key or name. Only the message says so.
    files: [pkg/controller/controller.go]
    expect: stuck
    blame: object
    object:
      apiVersion: bitnami.com/v1alpha1
      kind: SealedSecret
      metadata: {generation: 1}
      spec: {encryptedData: {a: AgA=}}
      status:
        observedGeneration: 1
        conditions:
          - {type: Synced, status: 'False', message: no key could decrypt it}
  - story: The controller may not write the Secret.
    files: [pkg/controller/controller.go]
    expect: stuck
    blame: unknown
    object:
      apiVersion: bitnami.com/v1alpha1
      kind: SealedSecret
      metadata: {generation: 1}
      spec: {encryptedData: {a: AgA=}}
      status:
        observedGeneration: 1
        conditions:
          - {type: Synced, status: 'False', message: creating secrets is forbidden}
  - story: An edit is not seen.
    files: [pkg/controller/controller.go]
    expect: unanswered
    object:
      apiVersion: bitnami.com/v1alpha1
      kind: SealedSecret
      metadata: {generation: 3}
      spec: {encryptedData: {a: AgA=}}
      status:
        observedGeneration: 2
        conditions:
          - {type: Synced, status: 'True'}
