source: crossplane/crossplane, crossplane/crossplane-runtime
generation: In conditions set through the runtime's manager, such as Synced. Providers set Ready themselves, often
  with no stamp. Two conditions count as equal if either has no stamp, so a condition that began unstamped stays
  so until it changes. The kinds under example.org stand for any provider's or user's.
cases:
  - story: A managed resource is paused by an empty list of policies.
    files: [crossplane-runtime/pkg/reconciler/managed/reconciler.go]
    expect: quiet
    object:
      apiVersion: storage.example.org/v1
      kind: Bucket
      metadata: {generation: 2}
      spec: {managementPolicies: []}
      status:
        conditions:
          - {type: Ready, status: 'False', reason: Creating}
          - {type: Synced, status: 'False', reason: ReconcilePaused, observedGeneration: 2}
  - story: A managed resource is paused by annotation.
    files: [crossplane-runtime/pkg/reconciler/managed/reconciler.go]
    expect: quiet
    object:
      apiVersion: storage.example.org/v1
      kind: Bucket
      metadata: {generation: 1, annotations: {crossplane.io/paused: 'true'}}
      spec: {managementPolicies: ['*']}
      status:
        conditions:
          - {type: Ready, status: 'True', reason: Available}
          - {type: Synced, status: 'False', reason: ReconcilePaused, observedGeneration: 1}
  - story: A managed resource exists, and cannot be updated. This one reason covers every error.
    files: [crossplane-runtime/pkg/reconciler/managed/reconciler.go]
    expect: stuck
    blame: unknown
    object:
      apiVersion: storage.example.org/v1
      kind: Bucket
      metadata: {generation: 2}
      spec: {managementPolicies: ['*']}
      status:
        conditions:
          - {type: Ready, status: 'True', reason: Available}
          - {type: Synced, status: 'False', reason: ReconcileError, observedGeneration: 2}
  - story: A resource definition is not activated. Most of a large provider can rest so.
    files: [internal/controller/apiextensions/managed/reconciler.go, apis/apiextensions/v1alpha1/conditions.go]
    expect: quiet
    object:
      apiVersion: apiextensions.crossplane.io/v1alpha1
      kind: ManagedResourceDefinition
      metadata: {generation: 1}
      spec: {state: Inactive}
      status:
        conditions:
          - {type: Established, status: 'False', reason: InactiveManagedResource, observedGeneration: 1}
  - story: An active definition cannot make its CRD. The reason says only Pending.
    files: [internal/controller/apiextensions/managed/reconciler.go, apis/apiextensions/v1alpha1/conditions.go]
    expect: stuck
    blame: unknown
    object:
      apiVersion: apiextensions.crossplane.io/v1alpha1
      kind: ManagedResourceDefinition
      metadata: {generation: 2}
      spec: {state: Active}
      status:
        conditions:
          - {type: Established, status: 'False', reason: PendingManagedResource, observedGeneration: 2}
  - story: A provider's runtime is at zero until one of its kinds is activated.
    files: [internal/controller/pkg/runtime/reconciler.go]
    expect: quiet
    object:
      apiVersion: pkg.crossplane.io/v1
      kind: ProviderRevision
      metadata: {generation: 1}
      spec: {desiredState: Active}
      status:
        conditions:
          - {type: RevisionHealthy, status: 'True', reason: HealthyPackageRevision, observedGeneration: 1}
          - {type: RuntimeHealthy, status: 'True', reason: HealthyPackageRevision, observedGeneration: 1}
          - {type: RuntimeActive, status: 'False', reason: AwaitingActivation, observedGeneration: 1}
  - story: A package's new revision waits for a person to activate it.
    files: [internal/controller/pkg/manager/reconciler.go, apis/pkg/v1/conditions.go]
    expect: quiet
    object:
      apiVersion: pkg.crossplane.io/v1
      kind: Configuration
      metadata: {generation: 2}
      spec: {revisionActivationPolicy: Manual}
      status:
        conditions:
          - {type: Installed, status: 'False', reason: InactivePackageRevision, observedGeneration: 2}
          - {type: Healthy, status: 'True', reason: HealthyPackageRevision, observedGeneration: 2}
  - story: A package cannot be fetched.
    files: [internal/controller/pkg/manager/reconciler.go, apis/pkg/v1/conditions.go]
    expect: stuck
    blame: unknown
    object:
      apiVersion: pkg.crossplane.io/v1
      kind: Provider
      metadata: {generation: 1}
      spec: {revisionActivationPolicy: Automatic}
      status:
        conditions:
          - {type: Installed, status: 'False', reason: UnpackingPackage, observedGeneration: 1}
          - {type: Healthy, status: 'False', reason: UnhealthyPackageRevision, observedGeneration: 1}
  - story: A composite's parts never get ready.
    files: [internal/controller/apiextensions/composite/reconciler.go]
    expect: stuck
    blame: unknown
    object:
      apiVersion: platform.example.org/v1
      kind: Database
      metadata: {generation: 1}
      spec: {size: small}
      status:
        conditions:
          - {type: Synced, status: 'True', reason: ReconcileSuccess, observedGeneration: 1}
          - {type: Ready, status: 'False', reason: Creating, observedGeneration: 1}
          - {type: Responsive, status: 'True', reason: WatchCircuitClosed, observedGeneration: 1}
  - story: A managed resource is in order.
    files: [crossplane-runtime/pkg/reconciler/managed/reconciler.go]
    expect: quiet
    object:
      apiVersion: storage.example.org/v1
      kind: Bucket
      metadata: {generation: 2}
      spec: {managementPolicies: ['*']}
      status:
        conditions:
          - {type: Ready, status: 'True', reason: Available}
          - {type: Synced, status: 'True', reason: ReconcileSuccess, observedGeneration: 2}
  - story: An edit of it is never stamped.
    files: [crossplane-runtime/pkg/reconciler/managed/reconciler.go]
    expect: unanswered
    object:
      apiVersion: storage.example.org/v1
      kind: Bucket
      metadata: {generation: 2}
      spec: {managementPolicies: ['*']}
      status:
        conditions:
          - {type: Ready, status: 'True', reason: Available}
          - {type: Synced, status: 'True', reason: ReconcileSuccess, observedGeneration: 1}
