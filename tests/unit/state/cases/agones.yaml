source: googleforgames/agones
generation: These states have none.
cases:
  - story: Players have the server.
    files: [pkg/apis/agones/v1/gameserver.go]
    expect: quiet
    object:
      apiVersion: agones.dev/v1
      kind: GameServer
      metadata: {generation: 7}
      status:
        state: Allocated
        address: 203.0.113.24
        nodeName: game-node-3
        ports: [{name: default, port: 7312}]
        eviction: {safe: Never}
  - story: The fleet is at its least size.
    files: [pkg/fleetautoscalers/controller.go]
    expect: quiet
    object:
      apiVersion: autoscaling.agones.dev/v1
      kind: FleetAutoscaler
      metadata: {generation: 1}
      status:
        ableToScale: true
        scalingLimited: true
        currentReplicas: 10
        desiredReplicas: 10
        lastScaleTime: '2026-09-01T11:30:00Z'
        lastAppliedPolicy: Buffer
  - story: Its webhook does not answer, which only ableToScale shows.
    files: [pkg/fleetautoscalers/controller.go]
    expect: stuck
    blame: unknown
    limit: true
    object:
      apiVersion: autoscaling.agones.dev/v1
      kind: FleetAutoscaler
      metadata: {generation: 1}
      status:
        ableToScale: false
        scalingLimited: false
        currentReplicas: 0
        desiredReplicas: 0
        lastScaleTime: '2026-09-01T08:02:10Z'
