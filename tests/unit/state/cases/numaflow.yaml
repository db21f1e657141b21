source: numaproj/numaflow
generation: These states have it in status.observedGeneration.
cases:
  - story: The spec asks for the phase Paused.
    files: [pkg/reconciler/monovertex/controller.go, pkg/reconciler/util.go]
    expect: quiet
    object:
      apiVersion: numaflow.numaproj.io/v1alpha1
      kind: MonoVertex
      metadata: {generation: 6}
      spec: {lifecycle: {desiredPhase: Paused}, replicas: 2}
      status:
        conditions:
          - {reason: Successful, status: 'True', type: DaemonHealthy}
          - {reason: Successful, status: 'True', type: Deployed}
          - {reason: NoPodsFound, status: 'True', type: PodsHealthy}
        desiredReplicas: 0
        lastScaledAt: '2026-12-28T00:00:00Z'
        lastUpdated: '2026-12-29T05:00:00Z'
        observedGeneration: 6
        phase: Paused
        replicas: 0
  - story: With no messages to read, it has scaled to zero.
    files: [pkg/reconciler/monovertex/controller.go, pkg/reconciler/util.go]
    expect: quiet
    object:
      apiVersion: numaflow.numaproj.io/v1alpha1
      kind: MonoVertex
      metadata: {generation: 6}
      spec: {lifecycle: {desiredPhase: Running}, replicas: 0}
      status:
        conditions:
          - {reason: Successful, status: 'True', type: DaemonHealthy}
          - {reason: Successful, status: 'True', type: Deployed}
          - {reason: NoPodsFound, status: 'True', type: PodsHealthy}
        desiredReplicas: 0
        lastScaledAt: '2026-12-28T00:00:00Z'
        lastUpdated: '2026-12-29T05:00:00Z'
        observedGeneration: 6
        phase: Running
        replicas: 0
  - story: Its one Pod keeps crashing under the phase Running.
    files: [pkg/reconciler/monovertex/controller.go, pkg/reconciler/util.go]
    expect: stuck
    blame: unknown
    object:
      apiVersion: numaflow.numaproj.io/v1alpha1
      kind: MonoVertex
      metadata: {generation: 6}
      spec: {lifecycle: {desiredPhase: Running}, replicas: 1}
      status:
        conditions:
          - {message: Successful, reason: Successful, status: 'True', type: DaemonHealthy}
          - {message: Successful, reason: Successful, status: 'True', type: Deployed}
          - message: 'Pod click-events-mv-0-x7k2p: container "udsink" CrashLoopBackOff: back-off 5m0s
              restarting failed container'
            reason: PodCrashLoopBackOff
            status: 'False'
            type: PodsHealthy
        desiredReplicas: 1
        lastScaledAt: '2026-12-28T00:00:00Z'
        lastUpdated: '2026-12-29T05:00:00Z'
        message: 'Degraded: Pod click-events-mv-0-x7k2p: container "udsink" CrashLoopBackOff: back-off
          5m0s restarting failed container'
        observedGeneration: 6
        phase: Running
        reason: ChildResourceUnhealthy
        replicas: 1
        updatedReplicas: 1
