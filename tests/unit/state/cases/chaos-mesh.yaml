source: chaos-mesh/chaos-mesh
generation: These states have none.
cases:
  - story: The experiment is over, and its target is back to normal.
    files: [controllers/common/condition/controller.go]
    expect: quiet
    object:
      apiVersion: chaos-mesh.org/v1alpha1
      kind: TimeChaos
      metadata: {generation: 8}
      spec: {duration: 10m}
      status:
        conditions:
          - {type: Selected, status: 'True'}
          - {type: AllInjected, status: 'False'}
          - {type: AllRecovered, status: 'True'}
          - {type: Paused, status: 'False'}
        experiment:
          desiredPhase: Stop
          containerRecords:
            - id: shop/cart-6d5f7c9b8-x2k4p/cart
              selectorKey: .
              phase: Not Injected
              injectedCount: 1
              recoveredCount: 1
              events:
                - {type: Succeeded, operation: Apply, timestamp: '2026-09-01T08:00:00Z'}
                - {type: Succeeded, operation: Recover, timestamp: '2026-09-01T08:10:00Z'}
  - story: An annotation pauses the experiment.
    files: [controllers/common/condition/controller.go]
    expect: quiet
    object:
      apiVersion: chaos-mesh.org/v1alpha1
      kind: TimeChaos
      metadata: {generation: 8, annotations: {experiment.chaos-mesh.org/pause: 'true'}}
      status:
        conditions:
          - {type: Selected, status: 'True'}
          - {type: AllInjected, status: 'False'}
          - {type: AllRecovered, status: 'True'}
          - {type: Paused, status: 'True'}
        experiment:
          desiredPhase: Stop
          containerRecords:
            - id: shop/cart-6d5f7c9b8-x2k4p/cart
              selectorKey: .
              phase: Not Injected
              injectedCount: 1
              recoveredCount: 1
              events:
                - {type: Succeeded, operation: Apply, timestamp: '2026-09-01T08:00:00Z'}
                - {type: Succeeded, operation: Recover, timestamp: '2026-09-01T08:10:00Z'}
  - story: Recovery fails again and again, which only a list of events shows.
    files: [controllers/common/condition/controller.go]
    expect: stuck
    blame: unknown
    limit: true
    object:
      apiVersion: chaos-mesh.org/v1alpha1
      kind: TimeChaos
      metadata: {generation: 10}
      spec: {duration: 10m}
      status:
        conditions:
          - {type: Selected, status: 'True'}
          - {type: AllInjected, status: 'True'}
          - {type: AllRecovered, status: 'False'}
          - {type: Paused, status: 'False'}
        experiment:
          desiredPhase: Stop
          containerRecords:
            - id: shop/cart-6d5f7c9b8-x2k4p/cart
              selectorKey: .
              phase: Injected
              injectedCount: 1
              recoveredCount: 0
              events:
                - {type: Succeeded, operation: Apply, timestamp: '2026-09-01T08:00:00Z'}
                - type: Failed
                  operation: Recover
                  timestamp: '2026-09-01T08:10:00Z'
                  message: 'rpc error: code = Unavailable desc = connection error: dial tcp 10.42.3.17:31767:
                    connect: connection refused'
                - type: Failed
                  operation: Recover
                  timestamp: '2026-09-01T08:10:01Z'
                  message: 'rpc error: code = Unavailable desc = connection error: dial tcp 10.42.3.17:31767:
                    connect: connection refused'
                - type: Failed
                  operation: Recover
                  timestamp: '2026-09-01T08:10:02Z'
                  message: 'rpc error: code = Unavailable desc = connection error: dial tcp 10.42.3.17:31767:
                    connect: connection refused'
