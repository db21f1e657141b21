source: DataDog/extendeddaemonset
generation: These states have none.
cases:
  - story: Updates are paused, and every Pod is current.
    files: [controllers/extendeddaemonset/controller.go]
    expect: quiet
    object:
      apiVersion: datadoghq.com/v1alpha1
      kind: ExtendedDaemonSet
      metadata: {generation: 3, annotations: {extendeddaemonset.datadoghq.com/rolling-update-paused: 'true'}}
      status:
        state: RollingUpdate Paused
        activeReplicaSet: node-agent-5kq8z
        desired: 12
        current: 12
        ready: 12
        available: 12
        upToDate: 12
        ignoredUnresponsiveNodes: 0
  - story: The operator has paused a canary that keeps crashing.
    files: [controllers/extendeddaemonset/controller.go]
    expect: stuck
    blame: unknown
    object:
      apiVersion: datadoghq.com/v1alpha1
      kind: ExtendedDaemonSet
      metadata: {generation: 3}
      status:
        state: Canary Paused
        reason: CrashLoopBackOff
        activeReplicaSet: log-agent-2hv6c
        canary: {replicaSet: log-agent-t9w4n, nodes: [worker-7]}
        desired: 12
        current: 12
        ready: 11
        available: 11
        upToDate: 1
        ignoredUnresponsiveNodes: 0
        conditions:
          - type: Canary-Paused
            status: 'True'
            reason: CrashLoopBackOff
            message: 'canary paused with ers: log-agent-t9w4n'
