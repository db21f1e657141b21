source: volcano-sh/volcano
generation: These states have none.
cases:
  - story: The queue is closed and empty.
    files: [pkg/controllers/queue/queue_controller_action.go]
    expect: quiet
    object:
      apiVersion: scheduling.volcano.sh/v1beta1
      kind: Queue
      metadata: {generation: 2}
      status:
        allocated: {cpu: '0', memory: '0'}
        reservation: {}
        state: Closed
