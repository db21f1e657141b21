source: kubernetes-sigs/agent-sandbox
generation: Only on each condition.
cases:
  - story: A sandbox reached its planned shutdown time and its record is kept by policy.
    files: [controllers/sandbox_controller.go, api/v1beta1/sandbox_types.go]
    expect: quiet
    columns:
      - {name: Ready, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
      - {name: Reason, jsonPath: '.status.conditions[?(@.type=="Ready")].reason'}
      - {name: Age, jsonPath: .metadata.creationTimestamp}
    object:
      apiVersion: agents.x-k8s.io/v1beta1
      kind: Sandbox
      metadata: {generation: 1}
      spec:
        operatingMode: Running
        shutdownPolicy: Retain
        shutdownTime: '2026-01-01T06:00:00Z'
        podTemplate:
          spec:
            restartPolicy: Never
            containers:
              - {name: agent, image: 'example/agent:1'}
      status:
        conditions:
          - {type: Suspended, status: 'False', reason: NotSuspended, message: Sandbox is not suspended, observedGeneration: 1}
          - {type: Ready, status: 'False', reason: SandboxExpired, message: Sandbox has expired, observedGeneration: 1}
  - story: The pod of a sandbox ran to a successful end.
    files: [controllers/sandbox_controller.go, api/v1beta1/sandbox_types.go]
    expect: quiet
    columns:
      - {name: Ready, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
      - {name: Reason, jsonPath: '.status.conditions[?(@.type=="Ready")].reason'}
      - {name: Age, jsonPath: .metadata.creationTimestamp}
    object:
      apiVersion: agents.x-k8s.io/v1beta1
      kind: Sandbox
      metadata: {generation: 1}
      spec:
        operatingMode: Running
        podTemplate:
          spec:
            restartPolicy: Never
            containers:
              - {name: agent, image: 'example/agent:1'}
      status:
        nodeName: node-3
        podIPs: [10.4.1.7]
        selector: agents.x-k8s.io/sandbox-name-hash=ab179450
        conditions:
          - {type: Suspended, status: 'False', reason: NotSuspended, message: Sandbox is not suspended, observedGeneration: 1}
          - {type: PodScheduled, status: 'True', reason: PodScheduled, observedGeneration: 1}
          - {type: Ready, status: 'False', reason: PodSucceeded, message: Pod completed successfully, observedGeneration: 1}
          - {type: Finished, status: 'True', reason: PodSucceeded, message: Pod completed successfully, observedGeneration: 1}
