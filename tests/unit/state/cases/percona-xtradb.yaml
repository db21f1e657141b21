source: percona/percona-xtradb-cluster-operator
generation: These states have it in status.observedGeneration.
cases:
  - story: It is paused, with no Pods.
    files: [pkg/controller/pxc/status.go]
    expect: quiet
    object:
      apiVersion: pxc.percona.com/v1
      kind: PerconaXtraDBCluster
      metadata: {generation: 4}
      spec: {pause: true}
      status:
        conditions:
          - {status: enabled, type: tls}
          - {status: 'True', type: initializing}
          - {status: 'True', type: ready}
          - {status: 'True', type: stopping}
          - {status: 'True', type: paused}
        haproxy: {size: 2, status: paused}
        host: staging-pxc-haproxy.db
        logcollector: {}
        observedGeneration: 4
        pmm: {}
        proxysql: {}
        pxc: {size: 3, status: paused, version: 8.0.42-33.1}
        ready: 0
        size: 5
        state: paused
  - story: It is ready, with an old error in its list of conditions.
    files: [pkg/controller/pxc/status.go]
    expect: quiet
    object:
      apiVersion: pxc.percona.com/v1
      kind: PerconaXtraDBCluster
      metadata: {generation: 4}
      spec: {pause: false}
      status:
        conditions:
          - {lastTransitionTime: '2026-10-06T22:00:00Z', status: enabled, type: tls}
          - {lastTransitionTime: '2026-10-06T22:00:00Z', status: 'True', type: initializing}
          - {lastTransitionTime: '2026-10-06T22:06:00Z', status: 'True', type: ready}
          - {lastTransitionTime: '2026-12-16T18:00:00Z', reason: ErrorReconcile, status: 'True', type: error}
          - {lastTransitionTime: '2026-12-16T18:01:12Z', status: 'True', type: initializing}
          - {lastTransitionTime: '2026-12-16T18:06:00Z', status: 'True', type: ready}
        haproxy: {ready: 2, size: 2, status: ready}
        host: billing-pxc-haproxy.db
        logcollector: {}
        observedGeneration: 4
        pmm: {}
        proxysql: {}
        pxc: {ready: 3, size: 3, status: ready, version: 8.0.42-33.1}
        ready: 5
        size: 5
        state: ready
  - story: One Pod keeps crashing, after an earlier ready in the list.
    files: [pkg/controller/pxc/status.go]
    expect: stuck
    blame: unknown
    object:
      apiVersion: pxc.percona.com/v1
      kind: PerconaXtraDBCluster
      metadata: {generation: 4}
      spec: {pause: false}
      status:
        conditions:
          - {lastTransitionTime: '2026-10-06T22:00:00Z', status: enabled, type: tls}
          - {lastTransitionTime: '2026-10-06T22:00:00Z', status: 'True', type: initializing}
          - {lastTransitionTime: '2026-10-06T22:06:00Z', status: 'True', type: ready}
          - {lastTransitionTime: '2026-12-28T00:00:00Z', status: 'True', type: initializing}
        haproxy: {ready: 2, size: 2, status: ready}
        host: crm-pxc-haproxy.db
        logcollector: {}
        message: ['pxc: pxc: back-off 5m0s restarting failed container=pxc pod=crm-pxc-pxc-2; ']
        observedGeneration: 4
        pmm: {}
        proxysql: {}
        pxc:
          message: 'pxc: back-off 5m0s restarting failed container=pxc pod=crm-pxc-pxc-2; '
          ready: 2
          size: 3
          status: initializing
          version: 8.0.42-33.1
        ready: 4
        size: 5
        state: initializing
