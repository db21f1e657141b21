source: medik8s/node-maintenance-operator
generation: These states have none.
cases:
  - story: The node is drained, and lastError is left from an earlier try.
    files: [controllers/nodemaintenance_controller.go]
    expect: quiet
    object:
      apiVersion: nodemaintenance.medik8s.io/v1beta1
      kind: NodeMaintenance
      metadata: {generation: 1}
      status:
        drainProgress: 100
        evictionPods: 20
        lastError: 'error when evicting pods/"kafka-1" -n "data": global timeout reached: 30s'
        lastUpdate: '2026-12-28T10:03:00Z'
        phase: Succeeded
        totalpods: 31
  - story: One Pod cannot be evicted, which only lastError shows.
    files: [controllers/nodemaintenance_controller.go]
    expect: stuck
    blame: unknown
    limit: true
    object:
      apiVersion: nodemaintenance.medik8s.io/v1beta1
      kind: NodeMaintenance
      metadata: {generation: 1}
      status:
        drainProgress: 95
        evictionPods: 20
        lastError: 'error when evicting pods/"postgres-0" -n "data": global timeout reached: 30s'
        lastUpdate: '2026-12-29T05:59:24Z'
        pendingPods: [postgres-0]
        phase: Running
        totalpods: 31
